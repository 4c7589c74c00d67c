-- A lever or a button, which a player turns on and off. It takes the poses `on` and `off`, if it has them.
--[[ keys
on = { one_of = ["use", "touch"], default = "use", help = "What a player does to flip it" }
target = { type = "name", help = "Is sent `toggle`, as a door, a lift or a train can be" }
var = { type = "variable", help = "A boolean that is true while it is on. If it starts true, so does the switch" }
once = { default = false, help = "Whether it stays on" }
when = { type = "expression", help = "It can be flipped only while this holds" }
prompt = { default = "Switch", help = "What the use key is said to do" }
sound = { type = "sound", help = "Plays as it is flipped" }
actions = { type = "actions", help = "Run when it goes on" }
off_actions = { type = "actions", help = "Run when it goes off" }
]]
local switch = {}

local function flip(self: Behaviour, other: Entity)
	if self.once and self.is_on or not game.holds(self.when, self, other) then
		return
	end
	self.is_on = not self.is_on
	self:play(if self.is_on then "on" else "off")
	game.sound(self.sound, self.center)
	if self.once then
		self.prompt = false
	end
	if self.var then
		vars[self.var] = self.is_on
	end
	local name: string? = self.target
	local target = if name then game.find(name) else nil
	if target then
		target:send("toggle")
	end
	self:run(if self.is_on then self.actions else self.off_actions, other)
end

function switch.init(self: Behaviour)
	if self.var and type(vars[self.var] or false) ~= "boolean" then
		error(`the switch of a {self.kind} sets the variable {self.var}, so that has to be true or false`, 0)
	end
	self.is_on = self.var ~= nil and vars[self.var] == true
	self:play(if self.is_on then "on" else "off")
	if self.on ~= "use" then
		self.prompt = false
	end
end

function switch.touch(self: Behaviour, other: Entity)
	if self.on == "touch" and other.is_player then
		flip(self, other)
	end
end

switch.use = flip

return switch
