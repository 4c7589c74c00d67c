-- Opens for a player, who may need a key. It takes the messages `open`, `close` and `toggle`, whatever it needs.
--[[ keys
solid = true
on = { one_of = ["touch", "use", "message"], default = "touch", help = "What opens it" }
needs = { type = "expression", help = "It is locked unless this holds, as in `key` or `coins >= 5`" }
locked = { type = "template", default = "It is locked.", help = "The line that shows if it is" }
by = { type = "vector", help = "How far it slides. Without this it rises by its height; on the canvas it takes its pose `open`, or else vanishes" }
seconds = { default = 0.8, min = 0, help = "How long it slides for" }
closes = { type = "number", min = 0, help = "The seconds after which it closes by itself" }
sound = { type = "sound", help = "Plays as it opens or closes" }
actions = { type = "actions", help = "Run when a player opens it" }
]]
local door = {}

local function set_open(self: Behaviour, is_open: boolean)
	if self.is_open ~= is_open then
		game.sound(self.sound, self.center)
	end
	self.is_open = is_open
	self.prompt = if self.on == "use" and not is_open then "Open" else false
	if is_open and self.closes then
		self:after(self.seconds + self.closes, "close")
	end
end

local function try(self: Behaviour, other: Entity)
	if self.is_open or not other.is_player then
		return
	end
	if game.holds(self.needs, self, other) then
		set_open(self, true)
		self:run(self.actions, other)
	else
		game.say(game.format(self.locked, self, other))
	end
end

-- On the canvas, a door with nowhere to slide is either there or not.
local function swap(self: Behaviour)
	for _, other in self:touching() do
		if other.is_player and not self.is_open then
			return
		end
	end
	self.openness = if self.is_open then 1 else 0
	self.solid = not self.is_open
	self.visible = self:play(if self.is_open then "open" else nil) or not self.is_open
end

function door.init(self: Behaviour)
	if self.mass then
		self:set_body({ kinematic = true })
	end
	self.is_open, self.openness = false, 0
	set_open(self, false)
end

function door.step(self: Behaviour, dt: number)
	local left = (if self.is_open then 1 else 0) - self.openness
	if left == 0 then
		return
	elseif game.is_flat and not self.by then
		swap(self)
		return
	end
	local most = dt / math.max(self.seconds, dt)
	local change = math.clamp(left, -most, most)
	local whole: vector = self.by or game.up * self.size.y * 0.96
	if not self:would_crush(whole * change) then
		self.at += whole * change
		self.openness = if change == left then math.round(self.openness + left) else self.openness + change
	end
end

function door.touch(self: Behaviour, other: Entity)
	if self.on == "touch" then
		try(self, other)
	end
end

door.use = try

function door.open(self: Behaviour)
	set_open(self, true)
end

function door.close(self: Behaviour)
	set_open(self, false)
end

function door.toggle(self: Behaviour)
	set_open(self, not self.is_open)
end

return door
