-- Keeps the scores, makes up the numbers with bots, and passes on what players say.
--[[ keys
fighters = { default = 4, min = 0, max = 8, help = "While there are fewer players than this, bots join" }
frags = { default = 10, min = 1, help = "The score that wins a round" }
]]
local match = {}

local COLORS = { "cyan", "orange", "green", "pink", "yellow", "violet", "red", "blue" }
local BOT_NAMES = { "Rivet", "Sprocket", "Gasket", "Piston", "Widget", "Flange", "Gimbal", "Dynamo" }

local function fighters(): { Behaviour }
	local all: { Behaviour } = {}
	for _, entities in { game.players(), game.all("bot") } do
		for _, entity in entities do
			table.insert(all, entity:get("fighter") :: Behaviour)
		end
	end
	return all
end

-- The first of some values that no fighter has in this field.
local function unused(field: string, values: { string }): string
	local taken: { [any]: boolean } = {}
	for _, fighter in fighters() do
		taken[fighter[field] or ""] = true
	end
	for _, value in values do
		if not taken[value] then
			return value
		end
	end
	return values[math.random(#values)]
end

local function show_scores(self: Behaviour)
	local all, lines = fighters(), {}
	local function score(fighter: Behaviour): number
		return self.scores[fighter.title] or 0
	end
	table.sort(all, function(a: Behaviour, b: Behaviour): boolean
		return if score(a) == score(b) then a.title < b.title else score(a) > score(b)
	end)
	for place = 1, math.min(#all, 8) do
		table.insert(lines, string.format("%-8s %2d", all[place].title, score(all[place])))
	end
	vars.board = table.concat(lines, "\n")
end

function match.init(self: Behaviour)
	-- They go by names, so a player who comes back has theirs again.
	self.scores = {}
	self:after(0, "line_up")
end

function match.line_up(self: Behaviour)
	local bots, wanted = game.all("bot"), math.max(self.fighters - #game.players(), 0)
	for index = wanted + 1, #bots do
		bots[index]:remove()
	end
	for _ = #bots + 1, wanted do
		local title = unused("title", BOT_NAMES)
		local fighter = game.spawn("bot", player.at):get("fighter") :: Behaviour
		fighter.title = title
	end
	for index, fighter in fighters() do
		if not fighter.color then
			fighter.color = unused("color", COLORS)
			-- The first player keeps the level's start.
			fighter:send(if index == 1 then "recover" else "respawn")
		end
	end
	show_scores(self)
end

-- One who leaves is still there during the message, so the count waits for the timer.
function match.player_joined(self: Behaviour)
	self:after(0, "line_up")
end

match.player_left = match.player_joined

function match.player_said(_self: Behaviour, speaker: Entity, text: string)
	game.say(`{game.name_of(speaker)}: {text}`)
	game.sound("chat")
end

function match.fragged(self: Behaviour, frag: { by: string, whom: string })
	local score: number = (self.scores[frag.by] or 0) + 1
	self.scores[frag.by] = score
	game.say(`{frag.by} fragged {if frag.whom == "You" then "you" else frag.whom}.`)
	if score >= self.frags then
		game.say(`{frag.by} won the round!`)
		game.sound("win")
		self.scores = {}
		for _, fighter in fighters() do
			fighter:send("respawn")
		end
	end
	show_scores(self)
end

return match
