-- Talks, a line at a time, and may end with a question. Give a list of them, each with its `when`, to say different things.
--[[ keys
lines = { type = "template", list = true, required = true, help = "What it says" }
speaker = { type = "text", help = "Who says it" }
on = { one_of = ["use", "touch", "start"], default = "use", help = "What starts it" }
when = { type = "expression", help = "It starts only if this holds" }
once = { default = false, help = "Whether it is said only once" }
prompt = { default = "Talk", help = "What the use key is said to do" }
sound = { type = "sound", help = "Plays at each line" }
actions = { type = "actions", help = "Run when it is over" }

[choices]
list = true
help = "Answers to the last line"
fields.text = { type = "template", required = true, help = "What the player says" }
fields.when = { type = "expression", help = "It is offered only if this holds" }
fields.reply = { type = "template", help = "A line in return" }
fields.actions = { type = "actions", help = "Run if it is chosen" }
]]
local dialogue = {}

local function say(self: Behaviour, line: string, choices: { string }?)
	game.sound(self.sound)
	self:ask(game.format(line, self, self.listener) or "", choices, self.speaker)
end

local function say_next(self: Behaviour)
	self.line += 1
	self.offered = {}
	if self.line > #self.lines then
		self:run(self.actions, self.listener)
		return
	end
	local texts: { string } = {}
	local choices: { any } = self.line == #self.lines and self.choices or {}
	for _, choice in choices do
		if game.holds(choice.when, self, self.listener) then
			table.insert(self.offered, choice)
			table.insert(texts, game.format(choice.text, self, self.listener) or "")
		end
	end
	say(self, self.lines[self.line], texts)
end

local function start(self: Behaviour, other: Entity?)
	if self.is_spent or not game.holds(self.when, self, other) then
		return
	end
	if self.once then
		self.is_spent, self.prompt = true, false
	end
	self.line, self.listener = 0, other
	say_next(self)
end

function dialogue.init(self: Behaviour)
	if self.on ~= "use" then
		self.prompt = false
	end
	if self.on == "start" then
		self:after(0, "talk")
	end
end

function dialogue.talk(self: Behaviour)
	start(self, player)
end

function dialogue.touch(self: Behaviour, other: Entity)
	if self.on == "touch" and other.is_player then
		start(self, other)
	end
end

dialogue.use = start

function dialogue.answer(self: Behaviour, index: number)
	local choice = self.offered[index]
	self.offered = {}
	if not choice then
		say_next(self)
		return
	end
	self:run(choice.actions, self.listener)
	-- So that the reply can tell of what they did.
	self.reply, self.is_answered = choice.reply, true
	self:run({ { ["do"] = "send", message = "give_reply" } })
end

function dialogue.give_reply(self: Behaviour)
	if self.reply then
		say(self, self.reply, nil)
	elseif self.is_answered then
		say_next(self)
	end
	self.reply, self.is_answered = nil, nil
end

return dialogue
