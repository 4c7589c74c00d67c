-- Is taken by a player who touches it.
--[[ keys
add = { type = "variable", help = "The variable that it adds to. One that is false becomes true" }
amount = { default = 1, help = "How much it adds" }
most = { type = "number", help = "It adds no more than up to this, and is left lying while the variable is there" }
when = { type = "expression", help = "It can be taken only while this holds" }
sound = { type = "sound", help = "Plays as it is taken" }
say = { type = "template", help = "A line to show" }
actions = { type = "actions", help = "Run as it is taken" }
]]
local pickup = {}

function pickup.touch(self: Behaviour, other: Entity)
	if not other.is_player then
		return
	end
	-- A player who cannot take it yet may still be standing on it when they can.
	self:after(0.1, "offer")
	if not game.holds(self.when, self, other) then
		return
	end
	if self.add then
		local value = vars[self.add]
		if type(value) == "boolean" then
			vars[self.add] = true
		elseif self.most and value >= self.most then
			return
		else
			vars[self.add] = math.min(value + self.amount, self.most or math.huge)
		end
	end
	game.sound(self.sound)
	game.say(game.format(self.say))
	self:run(self.actions, other)
	self:remove()
end

function pickup.offer(self: Behaviour)
	for _, other in self:touching() do
		if self.exists then
			pickup.touch(self, other)
		end
	end
end

return pickup
