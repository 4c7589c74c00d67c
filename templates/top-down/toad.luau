-- A boss. Once it is sent `wake`, it crouches, leaps at the player, and spits all round as it lands.
--[[ keys
spits = { type = "kind", required = true, help = "What it spits" }
leap = { default = 20, min = 0, help = "How far it leaps" }
rest = { default = 1.8, min = 0, help = "The seconds for which it sits between leaps" }
angry = { type = "expression", default = "false", help = "While this holds, it spits twice as much" }
sound = { type = "sound", help = "Plays as it lands" }
]]
local toad = {}

local CROUCH_SECONDS = 0.6
local LEAP_SECONDS = 0.6

-- A message calls the function of its name. Here each one sets a timer for the next.
function toad.wake(self: Behaviour)
	-- It picks the spot now, so that the player has time to leave it.
	self.goal = game.move_toward(self.at, player.at, self.leap)
	self:play("crouch")
	self:after(CROUCH_SECONDS, "jump")
end

function toad.jump(self: Behaviour)
	self.velocity = (self.goal - self.at) / LEAP_SECONDS
	self:play("leap")
	self:after(LEAP_SECONDS, "land")
end

function toad.land(self: Behaviour)
	self.velocity = vector.zero
	self:play(nil)
	game.sound(self.sound)
	camera.shake(0.2)
	local count = if game.holds(self.angry, self) then 8 else 4
	for index = 1, count do
		local angle = math.pi / 4 + 2 * math.pi * index / count
		local direction = vector.create(math.cos(angle), math.sin(angle), 0)
		game.spawn(self.spits, self.center):send("launch", direction, self.entity)
	end
	self:after(self.rest, "wake")
end

function toad.step(self: Behaviour, dt: number)
	self:move(self.velocity * dt)
end

return toad
