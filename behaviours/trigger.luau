-- Runs actions when something happens.
--[[ keys
on = { one_of = ["enter", "leave", "touch", "use", "start", "timer"], default = "enter", help = "What sets it off" }
when = { type = "expression", help = "It fires only if this holds" }
actions = { type = "actions", required = true, help = "What it does" }
]]
local trigger = {}
return trigger
