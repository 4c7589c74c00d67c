-- Harms what touches it. A player with no `health` behaviour loses from the variable `health`.
--[[ keys
by = { default = 1, min = 0, help = "How much" }
every = { default = 1, min = 0, help = "The seconds from one hit to the next" }
who = { one_of = ["players", "others", "all"], default = "players", help = "What it harms" }
push = { default = 0, min = 0, help = "The speed at which it throws them back" }
stomp = { default = false, help = "Whether a player who lands on it hurts it instead, and bounces off" }
when = { type = "expression", help = "It harms only while this holds" }
sound = { type = "sound", help = "Plays at each hit" }
]]
local hurts = {}

local function is_landing(self: Behaviour, other: Entity): boolean
	return vector.dot(other.velocity, game.up) < 0 and vector.dot(other.at - self.at, game.up) > self.size.y / 4
end

local function bounce(self: Behaviour, other: Entity)
	local falling = vector.dot(other.velocity, game.up)
	other.velocity += game.up * (math.max(-0.8 * falling, 10 * game.unit) - falling)
	self.ready = game.time() + 0.25
	self:send("hurt", 1, other)
end

local function hit(self: Behaviour, other: Entity)
	if not other:send("hurt", self.by, self.entity) then
		if not other.is_player then
			return
		end
		vars.health = math.max(vars.health - self.by, 0)
		camera.shake(0.25)
	end
	self.ready = game.time() + self.every
	game.sound(self.sound, other.center)
	local away = other.center - self.center
	if self.push > 0 and away ~= vector.zero then
		local lift = if game.has_gravity then game.up * 0.6 else vector.zero
		other.velocity = vector.normalize(vector.normalize(away) + lift) * self.push
	end
end

function hurts.step(self: Behaviour)
	if not self.is_touched then
		return
	end
	local others = self:touching()
	local is_ready = game.time() >= (self.ready or 0)
	self.is_touched = #others > 0
	for _, other in others do
		if self.stomp and other.is_player and is_landing(self, other) then
			bounce(self, other)
		elseif is_ready and (self.who == "all" or other.is_player == (self.who == "players")) then
			if game.holds(self.when, self, other) then
				hit(self, other)
			end
		end
	end
end

function hurts.touch(self: Behaviour)
	self.is_touched = true
end

return hurts
