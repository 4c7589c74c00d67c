-- Makes a sound when a rigid body hits something or is hit, louder the harder that is; and can break it.
--[[ keys
sound = { type = "sound", help = "Plays where the hit is" }
breaks_at = { type = "number", help = "The speed of a hit that removes it, in metres a second" }
actions = { type = "actions", help = "Run as it breaks" }
]]
local impact = {}

-- A hit at this many metres a second is as loud as the sound was made.
local LOUDEST = 6
-- A tumble is many hits, and would be a buzz.
local PAUSE = 0.08

function impact.collide(self: Behaviour, contact: Contact)
	local speed = contact.speed / game.unit
	if game.time() >= (self.quiet_until or 0) then
		self.quiet_until = game.time() + PAUSE
		game.sound(self.sound, contact.point, math.min(speed / LOUDEST, 1))
	end
	if self.breaks_at and speed >= self.breaks_at and not self.is_broken then
		self.is_broken = true
		self:run(self.actions, contact.entity)
		self:remove()
	end
end

return impact
