-- A platform that goes between two places. It takes the message `toggle`, which sends it to the other.
--[[ keys
solid = true
by = { type = ["vector", "curve"], required = true, help = "From where it starts to the other end; or a curve, whose shape it follows from there" }
on = { one_of = ["touch", "always", "message"], default = "touch", help = "With `touch` it goes when a player stands on it, and comes back when they have left" }
speed = { type = "number", min = 0, help = "In a second. By default, 2 metres" }
wait = { default = 1, min = 0, help = "The seconds that it rests at each end" }
sound = { type = "sound", help = "Plays as it sets off" }
]]
local lift = {}

local function has_rider(self: Behaviour): boolean
	for _, other in self:touching() do
		if other.is_player and vector.dot(other.at - self.center, game.up) > 0 then
			return true
		end
	end
	return false
end

function lift.init(self: Behaviour)
	if self.mass then
		self:set_body({ kinematic = true })
	end
	self.home, self.is_out, self.rested = self.at, false, self.wait
end

function lift.toggle(self: Behaviour)
	self.is_out, self.rested = not self.is_out, 0
	game.sound(self.sound, self.center)
end

-- Each of these says whether it had any way to go.
local function slide(self: Behaviour, distance: number): boolean
	local goal: vector = if self.is_out then self.home + self.by else self.home
	if self.at == goal then
		return false
	end
	local to = game.move_toward(self.at, goal, distance)
	if not self:would_crush(to - self.at) then
		self.at = to
	end
	return true
end

local function follow(self: Behaviour, distance: number): boolean
	local before: number = self.along or 0
	local length = game.curve_length(self.by)
	local along = math.clamp(before + (if self.is_out then distance else -distance), 0, length)
	if along == before then
		return false
	end
	local to: vector = self.home + game.curve_at(self.by, along) - game.curve_at(self.by, 0)
	if not self:would_crush(to - self.at) then
		self.at, self.along = to, along
	end
	return true
end

function lift.step(self: Behaviour, dt: number)
	local go: (Behaviour, number) -> boolean = if type(self.by) == "string" then follow else slide
	if go(self, (self.speed or 2 * game.unit) * dt) then
		return
	end
	self.rested += dt
	if self.rested >= self.wait and (self.on == "always" or self.on == "touch" and has_rider(self) ~= self.is_out) then
		lift.toggle(self)
	end
end

return lift
