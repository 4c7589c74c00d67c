-- Spawns projectiles: a player when a key is held, and anything else at a player whom it sees.
--[[ keys
kind = { type = "kind", required = true, help = "What it shoots" }
every = { default = 0.4, min = 0, help = "The least seconds from one shot to the next" }
control = { default = "fire", help = "The player's key, by its name in `[controls]`" }
sight = { type = "number", min = 0, help = "How far anything else sees. By default, 10 metres" }
when = { type = "expression", help = "It shoots only while this holds, as in `arrows > 0`" }
sound = { type = "sound", help = "Plays at each shot" }
actions = { type = "actions", help = "Run at each shot" }
]]
local shoots = {}

local function aim(self: Behaviour): vector?
	if self.is_player then
		return if input.held(self.control) then self.aim else nil
	end
	for _, other in game.players() do
		if self:sees(other, self.sight or 10 * game.unit) and other.center ~= self.center then
			return other.center - self.center
		end
	end
	self.ready = game.time() + 0.2
	return nil
end

function shoots.step(self: Behaviour)
	if game.time() < (self.ready or 0) then
		return
	end
	local direction = aim(self)
	if not direction or not game.holds(self.when, self) then
		return
	end
	self.ready = game.time() + self.every
	local muzzle = self.center + vector.normalize(direction) * self.size.x / 2
	local shot = game.spawn(self.kind, muzzle)
	shot.at += muzzle - shot.center + (if game.is_flat then vector.zero else game.up * self.size.y / 4)
	shot:send("launch", direction, self.entity)
	self:play("shoot", 0.2)
	game.sound(self.sound, muzzle)
	self:run(self.actions, shot)
end

return shoots
