-- Is taken by a player who touches it.
--[[ keys
add = { type = "variable", help = "The variable that it adds to" }
amount = { default = 1, help = "How much it adds" }
sound = { type = "sound", help = "Plays as it is taken" }
]]
local pickup = {}
return pickup
