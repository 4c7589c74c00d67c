-- Sends one dummy after another out of the tower, and takes away those that have fallen out of sight.
local stunts = {}

local KINDS = { "dummy", "red_dummy", "green_dummy" }
-- The seconds from one to the next, and for which one that is stuck lies there.
local GAP, PATIENCE = 0.9, 20

function stunts.init(self: Behaviour)
	self.count = 0
	stunts.send_one(self)
end

function stunts.send_one(self: Behaviour)
	for _, kind in KINDS do
		for _, dummy in game.all(kind) do
			if dummy.at.y < -7 then
				dummy:remove()
			end
		end
	end
	local dummy = game.spawn(KINDS[self.count % #KINDS + 1], vector.create(-5.7, 2.8, math.random() * 1.2 - 0.6))
	dummy:run({ { ["do"] = "wait", seconds = PATIENCE } :: any, { ["do"] = "remove", target = "self" } })
	self.count += 1
	self:after(GAP, "send_one")
end

return stunts
