-- Shoots, is hit, and comes back after each frag. Players and bots both have it.
--[[ keys
most = { default = 3, min = 1, help = "The hits that it takes" }
every = { default = 0.35, min = 0, help = "The least seconds from one shot to the next" }
range = { default = 45, min = 0, help = "How far a shot goes" }
]]
local fighter = {}

local BOLT_SPEED = 50
local SAFE_SECONDS = 1.5

local function flash(self: Behaviour, state: string, seconds: number)
	self:set_state(state)
	self:after(seconds, "recover")
end

-- The pad whose nearest fighter is farthest away.
local function quietest_pad(self: Behaviour): vector
	local best, most_room = self.at, -1
	for _, pad in game.all("start") do
		local room = 100 + math.random()
		for _, others in { game.players(), game.all("bot") } do
			for _, other in others do
				room = math.min(room, other:distance_to(pad) + math.random())
			end
		end
		if room > most_room then
			best, most_room = pad.at, room
		end
	end
	return best
end

function fighter.init(self: Behaviour)
	self.points, self.ready = self.most, 0
	-- The match gives a bot its name, and everyone a colour.
	self.title = game.name_of(self) or "You"
	-- Bots leave a player who has just come alone, to read the keys.
	self.is_new, self.pad = self.is_player, self.at
end

function fighter.respawn(self: Behaviour)
	self.points, self.is_safe = self.most, true
	local pad, middle = quietest_pad(self), game.find("middle")
	self.pad = pad
	self:teleport(pad, if middle then middle.at - pad else nil)
	flash(self, "safe", SAFE_SECONDS)
end

function fighter.recover(self: Behaviour)
	self.is_safe = nil
	self:set_state(self.color)
end

-- `input` is that of the player whose behaviour this is.
function fighter.step(self: Behaviour)
	local fires = self.is_player and input.held("fire")
	self.is_new = self.is_new and not fires and self:distance_to(self.pad) < 2
	if fires then
		fighter.shoot(self, self.aim)
	end
end

function fighter.shoot(self: Behaviour, direction: vector)
	if game.time() < self.ready then
		return
	end
	self.ready = game.time() + self.every
	local eye = self.at + game.up * 1.5
	local goal = eye + direction * self.range
	-- The others are where this player saw them, however slow the link is.
	for _, hit in game.hitscan(self, eye, direction * self.range) do
		local other = hit.entity
		if not other or other.solid or other:send("hurt", 1, self.entity) then
			goal = hit.point
			break
		end
	end
	local bolt = game.spawn("bolt", eye + direction - game.up * 0.45)
	local seconds = vector.magnitude(goal - eye) / BOLT_SPEED
	bolt:run({
		{ ["do"] = "move", to = goal - direction * 0.2 - game.up * 0.1, seconds = seconds } :: any,
		{ ["do"] = "wait", seconds = seconds + 0.1 },
		{ ["do"] = "remove" },
	})
	self:play("shoot", 0.2)
	game.sound("zap", eye)
end

function fighter.hurt(self: Behaviour, amount: number?, source: Entity?)
	if self.is_safe then
		return
	end
	self.points -= amount or 1
	if self.is_player then
		camera.shake(0.2, 2)
	end
	if self.points > 0 then
		flash(self, "hurt", 0.15)
		game.sound("hit", self.center)
		return
	end
	game.sound("frag", self.center)
	game.spawn("burst", self.at):run({ { ["do"] = "wait", seconds = 0.5 } :: any, { ["do"] = "remove" } })
	local shooter = source and source:get("fighter")
	game.send("fragged", { by = if shooter then shooter.title else self.title, whom = self.title })
	fighter.respawn(self)
end

function fighter.repair(self: Behaviour)
	self.points = self.most
	game.sound("repair", self.center)
end

return fighter
