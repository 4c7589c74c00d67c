-- Goes after a player whom it sees or hears, round walls.
--[[ keys
speed = { type = "number", min = 0, help = "In a second. By default, 2 metres" }
sight = { type = "number", min = 0, help = "How far it sees. By default, 10 metres" }
fov = { default = 360, min = 0, max = 360, help = "The degrees of its field of view" }
hearing = { default = 0, min = 0, help = "How far it hears a player who is moving" }
memory = { default = 3, min = 0, help = "The seconds for which it follows one whom it has lost" }
keep = { default = 0, min = 0, help = "It comes no nearer than this" }
flies = { default = false, help = "Whether it goes straight for them, through the air" }
when = { type = "expression", help = "It notices nobody unless this holds" }
sound = { type = "sound", help = "Plays as it notices someone" }
]]
local chase = {}

local SECONDS_BETWEEN_LOOKS = 0.2

local function notices(self: Behaviour, other: Entity): boolean
	return self:sees(other, self.sight or 10 * game.unit, self.fov)
		or self.hearing > 0 and other.velocity ~= vector.zero and self:hears(other, self.hearing)
end

function chase.init(self: Behaviour)
	-- So that a crowd does not look all in one step.
	self:after(math.random() * SECONDS_BETWEEN_LOOKS, "look")
end

function chase.look(self: Behaviour)
	self:after(SECONDS_BETWEEN_LOOKS, "look")
	for _, other in game.players() do
		if notices(self, other) and game.holds(self.when, self, other) then
			if not self.goal then
				game.sound(self.sound, self.center)
			end
			self.goal = other
			self:after(self.memory + 2 * SECONDS_BETWEEN_LOOKS, "forget")
			return
		end
	end
end

function chase.forget(self: Behaviour)
	self.goal = nil
end

function chase.step(self: Behaviour, dt: number)
	local goal: Entity? = self.goal
	if not goal or not goal.exists then
		return
	end
	local offset = goal.at - self.at
	-- It stops short, so that in first person it is still in view.
	if vector.magnitude(offset) <= math.max(self.keep, (self.size.x + goal.size.x) * 0.45) then
		self.facing = offset
		return
	end
	local distance = (self.speed or 2 * game.unit) * dt
	if self.flies then
		self.facing = offset
		self:move(vector.normalize(offset) * distance)
	else
		self:walk_to(goal.at, distance)
	end
end

return chase
