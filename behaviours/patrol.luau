-- Walks to and fro, or round a path. It gives way to `chase`.
--[[ keys
path = { type = "vector", list = true, help = "Places to visit, each from where it starts. Without them it walks straight, and turns at walls and ledges" }
speed = { type = "number", min = 0, help = "In a second. By default, 1 metre" }
wait = { default = 0, min = 0, help = "The seconds that it rests at each place or turn" }
]]
local patrol = {}

local function has_floor_at(self: Behaviour, point: vector): boolean
	local reach = game.up * game.unit * 0.4
	return game.ray(point + reach, reach * -2, self) ~= nil
end

-- Says whether it has turned.
local function pace(self: Behaviour, distance: number): boolean
	local ahead = self.facing
	local is_at_ledge = game.has_gravity
		and has_floor_at(self, self.at)
		and not has_floor_at(self, self.at + ahead * (self.size.x / 2 + distance))
	if not is_at_ledge then
		local before = self.at
		self:move(ahead * distance)
		if vector.dot(self.at - before, ahead) >= distance / 2 then
			return false
		end
	end
	self.facing = -ahead
	return true
end

function patrol.init(self: Behaviour)
	self.home, self.next, self.resting = self.at, 1, 0
end

function patrol.step(self: Behaviour, dt: number)
	local chase = self:get("chase")
	if chase and chase.goal then
		return
	elseif self.resting > 0 then
		self.resting -= dt
		return
	end
	local distance = (self.speed or game.unit) * dt
	if not self.path then
		self.resting = if pace(self, distance) then self.wait else 0
	elseif self:walk_to(self.home + (self.path[self.next] or vector.zero), distance) ~= "moving" then
		self.next, self.resting = self.next % (#self.path + 1) + 1, self.wait
	end
end

return patrol
