-- Goes round a path for ever, and carries what stands on it. It takes the messages `start`, `stop` and `toggle`.
--[[ keys
solid = true
path = { type = ["vector", "curve"], list = true, required = true, help = "Its stops, each from where it starts. After the last it goes back to the start. Or a curve, whose shape it follows from there" }
loop = { default = true, help = "`false` ends its journey at the last stop" }
speed = { type = "number", min = 0, help = "In a second. By default, 2 metres" }
wait = { default = 0, min = 0, help = "The seconds that it rests at each stop" }
turns = { default = false, help = "Whether it turns to face along its curve" }
running = { default = true, help = "Whether it moves from the first" }
]]
local train = {}

function train.init(self: Behaviour)
	if self.mass then
		self:set_body({ kinematic = true })
	end
	self.home, self.next, self.resting = self.at, 1, 0
end

-- It goes round a closed curve, and to and fro along an open one. The ends are its stops.
local function follow(self: Behaviour, curve: string, distance: number)
	local length, is_closed = game.curve_length(curve)
	local gone: number = math.min((self.gone or 0) + distance, length)
	local point, direction = game.curve_at(curve, if self.is_returning then length - gone else gone)
	local to: vector = self.home + point - game.curve_at(curve, 0)
	if self:would_crush(to - self.at) then
		return
	end
	self.at, self.gone = to, gone
	if self.turns then
		self.facing = direction
	end
	if gone == length and self.loop then
		self.gone, self.resting, self.is_returning = 0, self.wait, not is_closed and not self.is_returning
	end
end

function train.step(self: Behaviour, dt: number)
	if not self.running or self.next > #self.path and not self.loop then
		return
	elseif self.resting > 0 then
		self.resting -= dt
		return
	elseif type(self.path[1]) == "string" then
		follow(self, self.path[1], (self.speed or 2 * game.unit) * dt)
		return
	end
	local goal: vector = self.home + (self.path[self.next] or vector.zero)
	local to = game.move_toward(self.at, goal, (self.speed or 2 * game.unit) * dt)
	if self:would_crush(to - self.at) then
		return
	end
	self.at = to
	if to == goal then
		self.next, self.resting = self.next % (#self.path + 1) + 1, self.wait
	end
end

function train.start(self: Behaviour)
	self.running = true
end

function train.stop(self: Behaviour)
	self.running = false
end

function train.toggle(self: Behaviour)
	self.running = not self.running
end

return train
