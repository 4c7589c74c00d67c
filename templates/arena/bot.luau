-- Plays a fighter: roams from pad to pad, and circles whoever it sees while it shoots.
--[[ keys
speed = { default = 3.4, min = 0, help = "In a second" }
spread = { default = 0.14, min = 0, help = "How far a shot may stray, for each metre that it goes" }
reaction = { default = 0.7, min = 0, help = "The seconds from seeing someone to the first shot" }
]]
local bot = {}

local SIGHT = 18
local CLOSE_ENOUGH = 7

local function nearest_in_sight(self: Behaviour): Entity?
	local nearest: Entity?, least = nil, SIGHT
	for _, others in { game.players(), game.all("bot") } do
		for _, other in others do
			local is_fair = other ~= self.entity and not (other:get("fighter") :: Behaviour).is_new
			if is_fair and self:distance_to(other) < least and self:sees(other, SIGHT, 220) then
				nearest, least = other, self:distance_to(other)
			end
		end
	end
	return nearest
end

function bot.init(self: Behaviour)
	self.side = 1
	self:after(math.random() * 0.3, "look")
end

function bot.look(self: Behaviour)
	self:after(0.3, "look")
	local target = nearest_in_sight(self)
	if target ~= self.target then
		self.target, self.aimed_at = target, game.time() + self.reaction
	end
	if math.random() < 0.15 then
		self.side = -self.side
	end
end

local function roam(self: Behaviour, dt: number)
	local pads = game.all("start")
	if #pads > 0 and (not self.goal or self:walk_to(self.goal, self.speed * dt) ~= "moving") then
		self.goal = pads[math.random(#pads)].at
	end
end

function bot.step(self: Behaviour, dt: number)
	local target: Entity? = self.target
	if not target or not target.exists or target.at == self.at then
		roam(self, dt)
		return
	end
	local ahead = vector.normalize(target.at - self.at)
	local aside = vector.cross(ahead, game.up)
	local approach = if self:distance_to(target) > CLOSE_ENOUGH then ahead else vector.zero
	self:move((approach * 0.7 + aside * self.side * 0.6) * self.speed * dt)
	self.facing = ahead
	if game.time() >= self.aimed_at then
		self:send("shoot", vector.normalize(ahead + aside * (math.random() * 2 - 1) * self.spread))
	end
end

return bot
