-- Flies the way that it faces until it hits something, which it harms. `shoots` sends it `launch`, with a direction and an owner.
--[[ keys
speed = { type = "number", min = 0, help = "In a second. By default, 10 metres" }
by = { default = 1, min = 0, help = "How much it harms" }
seconds = { default = 3, min = 0, help = "How long it lasts" }
gravity = { default = 0, help = "How much faster it falls in each second" }
sound = { type = "sound", help = "Plays as it hits" }
actions = { type = "actions", help = "Run as it hits" }
]]
local projectile = {}

local function burst(self: Behaviour, other: Entity?)
	game.sound(self.sound, self.center)
	self:run(self.actions, other)
	self:remove()
end

-- Says whether it was something that can be hurt.
local function strike(self: Behaviour, other: Entity): boolean
	if other:send("hurt", self.by, self.owner) then
		return true
	elseif other.is_player then
		vars.health = math.max(vars.health - self.by, 0)
		camera.shake(0.25)
	end
	return other.is_player
end

-- A guest's shot is late, so it is flown on at once, past things as they were at each moment.
local function catch_up(self: Behaviour, owner: Entity)
	local dt = 1 / 60
	for ago = game.lag(owner), dt / 2, -dt do
		self.velocity -= game.up * self.gravity * dt
		for _, hit in game.hitscan(owner, self.center, self.velocity * dt, ago) do
			local other = hit.entity
			local has_struck = other and (other.solid or not other.is_player) and strike(self, other)
			if has_struck or not other or other.solid then
				burst(self, other)
				return
			end
		end
		self.at += self.velocity * dt
	end
end

function projectile.launch(self: Behaviour, direction: vector, owner: Entity?)
	self.facing, self.owner = direction, owner
	self.is_friendly = owner and owner.is_player
	self.velocity = vector.normalize(direction) * (self.speed or 10 * game.unit)
	if owner then
		catch_up(self, owner)
	end
end

function projectile.init(self: Behaviour)
	projectile.launch(self, self.facing, nil)
	self:after(self.seconds, "expire")
end

function projectile.expire(self: Behaviour)
	self:remove()
end

function projectile.step(self: Behaviour, dt: number)
	self.velocity -= game.up * self.gravity * dt
	local hit = game.ray(self.center, self.velocity * dt, self, self.owner)
	if hit then
		if hit.entity then
			strike(self, hit.entity)
		end
		burst(self, hit.entity)
	else
		self.at += self.velocity * dt
	end
end

-- Shots pass through their owner's side: players, or all others.
function projectile.touch(self: Behaviour, other: Entity)
	if other.is_player ~= self.is_friendly and strike(self, other) then
		burst(self, other)
	end
end

return projectile
