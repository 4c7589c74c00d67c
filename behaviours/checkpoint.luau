-- A player who has touched it tries again from here, with all as it then was; and with `health`, comes back here from a fall. It takes its pose `on`, if it has one.
--[[ keys
say = { type = "template", default = "Checkpoint.", help = "A line to show" }
sound = { type = "sound", help = "Plays as it is reached" }
actions = { type = "actions", help = "Run as it is reached" }
]]
local checkpoint = {}

function checkpoint.touch(self: Behaviour, other: Entity)
	if other.is_player and not self.is_reached then
		self.is_reached = true
		self:play("on")
		game.sound(self.sound)
		game.say(game.format(self.say))
		self:run(self.actions, other)
		other:send("reached", self.at)
		game.checkpoint()
	end
end

return checkpoint
