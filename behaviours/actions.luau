-- Runs lists of actions, for `Entity:run`. It is one behaviour of the game, so that a list outlives what started it.
type Run = { actions: { any }, next: number, due: number, entity: Entity, other: Entity?, player: Entity?, at: vector }
type Move = { target: Entity, to: vector, seconds: number }

local actions = {}

local function find(run: Run, name: string?): Entity?
	local found: Entity? = if name == nil or name == "self"
		then run.entity
		elseif name == "other" then run.other
		elseif name == "player" then (if run.player and run.player.exists then run.player else player)
		else game.find(name)
	return if found and found.exists then found else nil
end

-- Of two moves of one thing, the later wins.
local function stop_moving(self: Behaviour, target: Entity)
	for index, move: Move in self.moves do
		if move.target == target then
			table.remove(self.moves, index)
			return
		end
	end
end

local function act_on(self: Behaviour, target: Entity, action: any, run: Run)
	local verb: string = action["do"]
	if verb == "show" then
		target.visible, target.solid = true, target.solid or self.were_solid[target] == true
		self.were_solid[target] = nil
	elseif verb == "hide" then
		self.were_solid[target] = target.solid or self.were_solid[target]
		target.visible, target.solid = false, false
	elseif verb == "remove" and not target.is_player then
		self.were_solid[target] = nil
		target:remove()
	elseif verb == "send" then
		target:send(action.message)
	elseif verb == "move" then
		stop_moving(self, target)
		table.insert(self.moves, { target = target, to = action.to or target.at + action.by, seconds = action.seconds })
	elseif verb == "teleport" then
		local place = if type(action.to) == "string" then find(run, action.to) else nil
		if place or type(action.to) ~= "string" then
			stop_moving(self, target)
			target:teleport(if place then place.at else action.to)
		end
	end
end

local function act(self: Behaviour, action: any, run: Run)
	local verb: string, target = action["do"], find(run, action.target)
	if verb == "set" then
		vars[action.var] = game.evaluate(action.to, run.entity, run.other)
	elseif verb == "add" then
		vars[action.var] += game.evaluate(action.amount, run.entity, run.other)
	elseif verb == "spawn" then
		game.spawn(action.kind, action.at or (if target then target.at else run.at))
	elseif verb == "wait" then
		run.due = game.time() + action.seconds
	elseif verb == "sound" then
		game.sound(action.name, nil, action.volume)
	elseif verb == "music" then
		game.music(action.name)
	elseif verb == "say" then
		game.say(game.format(action.text, run.entity, run.other))
	elseif verb == "screen" then
		game.screen(action.name)
	elseif verb == "shake" then
		camera.shake(action.seconds, action.strength)
	elseif verb == "checkpoint" then
		game.checkpoint()
	elseif verb == "restart" then
		game.restart()
	elseif verb == "exit" then
		game.exit(action.to)
	elseif target then
		act_on(self, target, action, run)
	end
end

-- Says whether the move goes on.
local function glide(move: Move, dt: number): boolean
	local target = move.target
	if not target.exists then
		return false
	end
	-- A rigid body would fall ever faster on the way.
	if target.mass and not target.is_ragdoll then
		target.velocity, target.angular_velocity = vector.zero, vector.zero
	end
	local by = (move.to - target.at) * (dt / math.max(move.seconds, dt))
	if not target:would_crush(by) then
		target.at += by
		move.seconds -= dt
	end
	return move.seconds > 1e-6
end

function actions.init(self: Behaviour)
	self.runs, self.moves, self.were_solid = {}, {}, {}
end

function actions.enqueue(self: Behaviour, list: { any }, entity: Entity, other: Entity?)
	local run: Run = { actions = list, next = 1, due = 0, entity = entity, other = other, at = entity.at }
	-- Of several players, it is about the one who set it off.
	run.player = if player and game.name_of(player) then player else nil
	table.insert(self.runs, run)
end

-- It comes after every other hook of a step, so all the conditions of one event see the same variables.
function actions.advance(self: Behaviour, dt: number)
	local runs: { Run }, unfinished: { Run } = self.runs, {}
	if #runs == 0 and #self.moves == 0 then
		return
	end
	-- A list that one of these starts waits for the next step, so that two which start each other cannot hang.
	local count = #runs
	for index, run in runs do
		while index <= count and run.next <= #run.actions and game.time() >= run.due - 1e-6 do
			local action = run.actions[run.next]
			run.next += 1
			if game.holds(action.when, run.entity, run.other) then
				act(self, action, run)
			end
		end
		if run.next <= #run.actions then
			table.insert(unfinished, run)
		end
	end
	self.runs = unfinished
	for index = #self.moves, 1, -1 do
		if dt > 0 and not glide(self.moves[index], dt) then
			table.remove(self.moves, index)
		end
	end
end

return actions
