-- Runs actions when something happens.
--[[ keys
on = { one_of = ["enter", "leave", "touch", "use", "start", "timer", "message", "condition"], default = "enter", help = "What sets it off. `touch` fires again and again while it lasts; `condition` fires each time that `when` comes to hold" }
when = { type = "expression", help = "It fires only if this holds" }
once = { default = false, help = "Whether it fires only the first time" }
every = { default = 1, min = 0, help = "The seconds from one `timer` or `touch` to the next" }
of_kind = { type = "kind", help = "For `enter`, `leave` and `touch`: the kind of entity that sets it off, in place of players" }
message = { type = "text", help = "The one that it waits for" }
prompt = { default = "Use", help = "What the use key is said to do" }
actions = { type = "actions", required = true, help = "What it does, in order" }
otherwise = { type = "actions", help = "What it does instead if `when` does not hold" }
]]
local trigger = {}

local function fire(self: Behaviour, other: Entity?)
	if self.is_spent then
		return
	elseif not game.holds(self.when, self, other) then
		self:run(self.otherwise, other)
		return
	end
	if self.once then
		self.is_spent, self.prompt = true, false
	end
	self:run(self.actions, other)
end

local function feels(self: Behaviour, other: Entity): boolean
	return other.exists and (if self.of_kind then other.kind == self.of_kind else other.is_player)
end

function trigger.init(self: Behaviour)
	if self.on ~= "use" then
		self.prompt = false
	end
	if self.on == "timer" then
		self:after(self.every, "tick")
	elseif self.on == "start" or self.on == "condition" then
		self:after(0, "tick")
	end
end

function trigger.tick(self: Behaviour)
	if self.on == "condition" then
		local did_hold = self.holds
		self.holds = game.holds(self.when, self, player)
		if self.holds ~= (did_hold or false) then
			fire(self, player)
		end
		self:after(0, "tick")
	elseif self.on == "touch" then
		for _, other in self:touching() do
			if feels(self, other) then
				fire(self, other)
				self:after(self.every, "tick")
			end
		end
	else
		fire(self, player)
		if self.on == "timer" then
			self:after(self.every, "tick")
		end
	end
end

function trigger.touch(self: Behaviour, other: Entity)
	if (self.on == "enter" or self.on == "touch") and feels(self, other) then
		fire(self, other)
		if self.on == "touch" then
			self:after(self.every, "tick")
		end
	end
end

function trigger.leave(self: Behaviour, other: Entity)
	if self.on == "leave" and feels(self, other) then
		fire(self, other)
	end
end

trigger.use = fire

function trigger.receive(self: Behaviour, message: string): boolean
	local is_awaited = self.on == "message" and message == self.message
	if is_awaited then
		fire(self, player)
	end
	return is_awaited
end

return trigger
