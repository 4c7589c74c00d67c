-- Throws a player who is in it, as a spring or a wind does; and a rigid body, or anything that `falls`.
--[[ keys
velocity = { type = "vector", required = true, help = "The way and the speed" }
once = { default = false, help = "Whether it is removed when it has thrown something" }
sound = { type = "sound", help = "Plays as something comes in" }
]]
local push = {}

local function is_pushed(other: Entity): boolean
	return other.is_player or other.mass ~= nil or other:get("falls") ~= nil
end

function push.touch(self: Behaviour, other: Entity)
	if is_pushed(other) then
		other.velocity = self.velocity
		game.sound(self.sound, other.center)
		self:play("push", 0.3)
		if self.once then
			self:remove()
		end
	end
end

function push.step(self: Behaviour)
	for _, other in self:touching() do
		if is_pushed(other) then
			other.velocity = self.velocity
		end
	end
end

return push
