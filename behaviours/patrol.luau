-- Walks to and fro, or round a path. It gives way to `chase`.
--[[ keys
path = { type = ["vector", "curve"], list = true, help = "Places to visit, each from where it starts; or a curve, whose shape it follows from there. Without them it walks straight, and turns at walls and ledges" }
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

-- It goes round a closed curve, and to and fro along an open one. After a chase, it finds its way back to where it left.
local function follow(self: Behaviour, curve: string, distance: number)
	local length, is_closed = game.curve_length(curve)
	local function way_to(gone: number): vector
		local point = game.curve_at(curve, if self.is_returning then length - gone else gone)
		local way: vector = self.home + point - game.curve_at(curve, 0) - self.at
		return if game.has_gravity then way - game.up * vector.dot(way, game.up) else way
	end
	local astray = way_to(self.gone or 0)
	if vector.magnitude(astray) > game.unit / 2 and self:walk_to(self.at + astray, distance) == "moving" then
		return
	end
	self.gone = math.min((self.gone or 0) + distance, length)
	local way = game.move_toward(vector.zero, way_to(self.gone), 1.5 * distance)
	if way ~= vector.zero then
		self:move(way)
		self.facing = way
	end
	if self.gone == length then
		self.gone, self.resting, self.is_returning = 0, self.wait, not is_closed and not self.is_returning
	end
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
	elseif type(self.path[1]) == "string" then
		follow(self, self.path[1], distance)
	elseif self:walk_to(self.home + (self.path[self.next] or vector.zero), distance) ~= "moving" then
		self.next, self.resting = self.next % (#self.path + 1) + 1, self.wait
	end
end

return patrol
