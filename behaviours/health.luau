-- Can be hurt, and dies at 0. It takes the messages `hurt` and `heal`, each with an amount.
--[[ keys
points = { default = 1, min = 0, help = "How much it can take. A player, or one with a `var`, starts from `[vars]` instead" }
var = { type = "variable", help = "The number that holds its points. For a player it is `health` by default" }
grace = { type = "number", min = 0, help = "The seconds for which it is safe after a hit. By default 1 for a player, and else 0.1" }
state = { default = "hurt", help = "The colour effect that it has meanwhile, if `[states]` has it" }
sound = { type = "sound", help = "Plays as it is hurt" }
death_sound = { type = "sound", help = "Plays in place of that as it dies" }
death = { type = "actions", help = "Run as it dies. It is then removed, unless it is a player" }
ragdoll_seconds = { type = "number", min = 0, help = "It then leaves a [ragdoll](ragdolls.md), for so many seconds. Its model needs a skin" }
]]
local health = {}

local function add(self: Behaviour, amount: number): number
	local variable: string? = self.var or (if self.is_player then "health" else nil)
	if variable and type(vars[variable]) ~= "number" then
		error(`the health of a {self.kind} is the variable {variable}, so that has to be a number`, 0)
	end
	local points = math.max((if variable then vars[variable] else self.points) + amount, 0)
	if variable then
		vars[variable] = points
	else
		self.points = points
	end
	return points
end

function health.hurt(self: Behaviour, amount: number?, source: Entity?)
	if self.is_safe or add(self, 0) == 0 then
		return
	end
	self.is_safe = true
	self:set_state(self.state)
	self:after(self.grace or (if self.is_player then 1 else 0.1), "recover")
	if self.is_player then
		camera.shake(0.25)
	end
	if add(self, -(amount or 1)) > 0 then
		game.sound(self.sound, self.center)
		return
	end
	game.sound(self.death_sound or self.sound, self.center)
	self:run(self.death, source)
	if self.is_player then
		return
	end
	self:remove()
	if self.ragdoll_seconds then
		local ragdoll = self:spawn_ragdoll()
		ragdoll:run({ { ["do"] = "wait", seconds = self.ragdoll_seconds } :: any, { ["do"] = "remove", target = "self" } })
		-- It falls away from the blow.
		local away = if source and source.exists then self.center - source.center else vector.zero
		away -= game.up * vector.dot(away, game.up)
		if vector.magnitude(away) > 0 then
			ragdoll.velocity += vector.normalize(away) * 2 * game.unit
		end
	end
end

function health.heal(self: Behaviour, amount: number?)
	add(self, amount or 1)
end

function health.recover(self: Behaviour)
	self.is_safe = nil
	self:set_state(nil)
end

-- From a checkpoint.
function health.reached(self: Behaviour, at: vector?)
	self.checkpoint = at
end

-- Off the bottom of the level, which has put it back at the start.
function health.fell(self: Behaviour)
	if self.checkpoint then
		self:teleport(self.checkpoint)
	end
	health.hurt(self, 1, nil)
end

return health
