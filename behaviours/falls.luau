-- Falls until it lands. A player does so anyway.
--[[ keys
gravity = { type = "number", help = "How much faster it falls in each second. By default, 20 metres" }
]]
local falls = {}

function falls.step(self: Behaviour, dt: number)
	self.velocity -= game.up * (self.gravity or 20 * game.unit) * dt
	local is_on_ground = self:move(self.velocity * dt)
	if is_on_ground then
		self.velocity = vector.zero
	elseif vector.magnitude(self.velocity) > 200 * game.unit then
		-- It has fallen out of the level.
		self:remove()
	end
end

return falls
