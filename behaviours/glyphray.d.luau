-- What glyphray gives to scripts. `glyphray new` writes this file for text editors, and the game never reads it.

export type Hit = { entity: Entity?, point: vector, normal: vector, distance: number }

--- A hit of a rigid body. `entity` is the other one, unless that is scenery, and `normal` points away from it.
export type Contact = { entity: Entity?, point: vector, normal: vector, impulse: number, speed: number }

export type Entity = {
	--- The middle of its base. Setting it moves it through anything, with what stands on it.
	at: vector,
	--- The middle of its body.
	center: vector,
	--- That of its body.
	size: vector,
	--- The way that it faces.
	facing: vector,
	--- Where a player in first person looks, and else its `facing`.
	aim: vector,
	--- That of a player, a rigid body or a ragdoll; set it to throw them. For anything else it is only kept, for behaviours to share.
	velocity: vector,
	--- The share of it that is in [a liquid](liquids.md), from 0 to 1.
	submerged: number,
	--- The rigid body that a player is carrying.
	carried: Entity?,
	--- Whether it stood on something after its last `move`.
	is_on_ground: boolean,
	--- One that is hidden gives no light, touches nothing and cannot be used.
	visible: boolean,
	--- Whether it blocks things.
	solid: boolean,
	--- Its class.
	kind: string,
	--- As the level gives it.
	name: string?,
	--- Whether it is one.
	is_player: boolean,
	--- False once it has been removed. To use it in a later step is then an error.
	exists: boolean,
	--- Moves as far as it can, sliding along solids. Says whether it is then on the ground, and what was in the way.
	move: (self: any, by: vector) -> (boolean, Hit?),
	--- Goes up to `distance` along [a way](paths.md) round walls and shut doors.
	walk_to: (self: any, goal: Entity | vector, distance: number) -> "moving" | "arrived" | "blocked",
	--- Jumps there, and leaves behind what stands on it. It then faces `toward`, and a player looks that way.
	teleport: (self: any, to: vector, toward: vector?) -> (),
	--- Whether moving so would press a player against something.
	would_crush: (self: any, by: vector) -> boolean,
	--- Plays a pose of its figure or an animation of its model, if it has that one. With none, it is posed by what it does.
	play: (self: any, pose: string?, seconds: number?) -> boolean,
	--- Gives its pixel art a colour effect, if `[states]` has that one; or none.
	set_state: (self: any, state: string?) -> boolean,
	--- Whether its model is [a ragdoll](ragdolls.md). To make one of a model that has no skin is an error.
	is_ragdoll: boolean,
	--- A ragdoll's rigid bodies, from its root outward.
	bones: { Entity },
	--- Adds a ragdoll that looks and moves as it does, and has no behaviours.
	spawn_ragdoll: (self: any) -> Entity,
	--- Whether no wall or shut door hides it. By default it sees all round, however far.
	sees: (self: any, other: Entity | vector, range: number?, fov: number?) -> boolean,
	--- Whether it is within range, which is 10 metres by default and which each wall between them halves.
	hears: (self: any, other: Entity | vector, range: number?) -> boolean,
	--- From its `at`.
	distance_to: (self: any, other: Entity | vector) -> number,
	--- What its body touches. It is worked out once in a step.
	touching: (self: any) -> { Entity },
	--- Calls the function of that name in each of its behaviours, at once. Says whether any took it.
	send: (self: any, message: string, ...any) -> boolean,
	--- The `self` of one of its behaviours, with that one's keys and state.
	get: (self: any, behaviour: string) -> Behaviour?,
	--- Runs a list of [actions](kinds.md#actions) at the end of this step, with this entity as their `self`.
	run: (self: any, actions: { any }?, other: Entity?) -> (),
	--- Takes it out of the world when this step is over. It gets no more hooks.
	remove: (self: any) -> (),
	--- Lets go of one of its [cloth's](cloth.md#pins) pins, counted from 1; or of them all.
	unpin: (self: any, pin: number?) -> (),
	--- Makes it [a rigid body](physics.md), or changes the keys of the one that it is. `false` ends that.
	set_body: (self: any, keys: { [string]: any } | boolean) -> (),
	--- In kilograms, if it is a rigid body that can be pushed.
	mass: number?,
	--- A rigid body's axis of turning, times the degrees that it turns in a second.
	angular_velocity: vector,
	--- Strikes a rigid body, by default at its centre of mass. Its velocity changes by `impulse` over its `mass`. With no `mass`, nothing happens.
	apply_impulse: (self: any, impulse: vector, at: vector?) -> (),
	--- That of a hinge's or a slider's motor. With `nil`, the joint moves freely.
	motor_speed: number?,
}

--- The `self` of a hook: an entity, with the behaviour's keys and whatever the script keeps there.
export type Behaviour = {
	--- The middle of its base. Setting it moves it through anything, with what stands on it.
	at: vector,
	--- The middle of its body.
	center: vector,
	--- That of its body.
	size: vector,
	--- The way that it faces.
	facing: vector,
	--- Where a player in first person looks, and else its `facing`.
	aim: vector,
	--- That of a player, a rigid body or a ragdoll; set it to throw them. For anything else it is only kept, for behaviours to share.
	velocity: vector,
	--- The share of it that is in [a liquid](liquids.md), from 0 to 1.
	submerged: number,
	--- The rigid body that a player is carrying.
	carried: Entity?,
	--- Whether it stood on something after its last `move`.
	is_on_ground: boolean,
	--- One that is hidden gives no light, touches nothing and cannot be used.
	visible: boolean,
	--- Whether it blocks things.
	solid: boolean,
	--- Its class.
	kind: string,
	--- As the level gives it.
	name: string?,
	--- Whether it is one.
	is_player: boolean,
	--- False once it has been removed. To use it in a later step is then an error.
	exists: boolean,
	--- Moves as far as it can, sliding along solids. Says whether it is then on the ground, and what was in the way.
	move: (self: any, by: vector) -> (boolean, Hit?),
	--- Goes up to `distance` along [a way](paths.md) round walls and shut doors.
	walk_to: (self: any, goal: Entity | vector, distance: number) -> "moving" | "arrived" | "blocked",
	--- Jumps there, and leaves behind what stands on it. It then faces `toward`, and a player looks that way.
	teleport: (self: any, to: vector, toward: vector?) -> (),
	--- Whether moving so would press a player against something.
	would_crush: (self: any, by: vector) -> boolean,
	--- Plays a pose of its figure or an animation of its model, if it has that one. With none, it is posed by what it does.
	play: (self: any, pose: string?, seconds: number?) -> boolean,
	--- Gives its pixel art a colour effect, if `[states]` has that one; or none.
	set_state: (self: any, state: string?) -> boolean,
	--- Whether its model is [a ragdoll](ragdolls.md). To make one of a model that has no skin is an error.
	is_ragdoll: boolean,
	--- A ragdoll's rigid bodies, from its root outward.
	bones: { Entity },
	--- Adds a ragdoll that looks and moves as it does, and has no behaviours.
	spawn_ragdoll: (self: any) -> Entity,
	--- Whether no wall or shut door hides it. By default it sees all round, however far.
	sees: (self: any, other: Entity | vector, range: number?, fov: number?) -> boolean,
	--- Whether it is within range, which is 10 metres by default and which each wall between them halves.
	hears: (self: any, other: Entity | vector, range: number?) -> boolean,
	--- From its `at`.
	distance_to: (self: any, other: Entity | vector) -> number,
	--- What its body touches. It is worked out once in a step.
	touching: (self: any) -> { Entity },
	--- Calls the function of that name in each of its behaviours, at once. Says whether any took it.
	send: (self: any, message: string, ...any) -> boolean,
	--- The `self` of one of its behaviours, with that one's keys and state.
	get: (self: any, behaviour: string) -> Behaviour?,
	--- Runs a list of [actions](kinds.md#actions) at the end of this step, with this entity as their `self`.
	run: (self: any, actions: { any }?, other: Entity?) -> (),
	--- Takes it out of the world when this step is over. It gets no more hooks.
	remove: (self: any) -> (),
	--- Lets go of one of its [cloth's](cloth.md#pins) pins, counted from 1; or of them all.
	unpin: (self: any, pin: number?) -> (),
	--- Makes it [a rigid body](physics.md), or changes the keys of the one that it is. `false` ends that.
	set_body: (self: any, keys: { [string]: any } | boolean) -> (),
	--- In kilograms, if it is a rigid body that can be pushed.
	mass: number?,
	--- A rigid body's axis of turning, times the degrees that it turns in a second.
	angular_velocity: vector,
	--- Strikes a rigid body, by default at its centre of mass. Its velocity changes by `impulse` over its `mass`. With no `mass`, nothing happens.
	apply_impulse: (self: any, impulse: vector, at: vector?) -> (),
	--- That of a hinge's or a slider's motor. With `nil`, the joint moves freely.
	motor_speed: number?,
	--- The entity alone, to compare with others and to keep.
	entity: Entity,
	--- Sends itself a message later, in place of any such timer. With 0, that is as soon as timers are next looked at.
	after: (self: any, seconds: number, message: string) -> (),
	--- Stops a timer.
	cancel: (self: any, message: string) -> (),
	--- Shows a dialogue, under which a game for one waits. Its `answer` hook then gets the number of the choice.
	ask: (self: any, text: string, choices: { string }?, speaker: string?) -> (),
	[string]: any,
}

declare game: {
	--- Whether the level is on the canvas.
	is_flat: boolean,
	--- False in a flat game that is seen from above.
	has_gravity: boolean,
	--- +Y; on the canvas, -Y.
	up: vector,
	--- What stands for a metre: the player's height over 1.6, or on the canvas a map's cell.
	unit: number,
	--- The seconds for which the level has been played.
	time: () -> number,
	--- The point that is `distance` along the way, or the goal itself if that is nearer.
	move_toward: (from: vector, goal: vector, distance: number) -> vector,
	--- The point that is `distance` along a [curve](building.md#curves), and its direction there.
	curve_at: (curve: string, distance: number) -> (vector, vector),
	--- Its length, and whether it is closed.
	curve_length: (curve: string) -> (number, boolean),
	--- Adds an entity, and runs its `init` hooks.
	spawn: (kind: string, at: vector) -> Entity,
	--- The entity of this name.
	find: (name: string) -> Entity?,
	--- Every entity of a kind.
	all: (kind: string) -> { Entity },
	--- In the order in which they joined. The global `player` is the first, or [the one who acts](multiplayer.md#who-acts).
	players: () -> { Entity },
	--- The first solid on the way, but for those given.
	ray: (from: vector, by: vector, ...Entity?) -> Hit?,
	--- The entities whose bodies reach into a box.
	overlap: (center: vector, size: vector, kind: string?) -> { Entity },
	--- Those that reach into a ball, the nearest first.
	near: (at: vector, radius: number, kind: string?) -> { Entity },
	--- The [liquid](liquids.md) at a point.
	liquid_at: (at: vector) -> { density: number, drag: number, current: vector }?,
	--- Whether a box is in a solid.
	is_blocked: (center: vector, size: vector) -> boolean,
	--- What a player of a [hosted game](multiplayer.md) is called. No two have the same name. In a game for one, it is nil.
	name_of: (player: Entity) -> string?,
	--- [A player's own values](multiplayer.md#what-each-player-has) of the variables, which go with them from level to level.
	vars_of: (player: Entity) -> { [string]: any },
	--- The seconds by which what a guest sees is behind, up to 0.5. For anything else it is 0.
	lag: (player: Entity) -> number,
	--- Each body on the way up to the first solid, the nearest first. They are where they were `ago`, which by default is the shooter's lag.
	hitscan: (shooter: Entity, from: vector, by: vector, ago: number?) -> { Hit },
	--- Sends a message to every behaviour, in the next step.
	send: (message: string, value: any?) -> (),
	--- Shows a line, to one player or else to all.
	say: (text: string?, to: Entity?) -> (),
	--- Plays one of `[sounds]`, at a place or everywhere. A `pitch` of 2 is an octave higher.
	sound: (name: string?, at: vector?, volume: number?, pitch: number?) -> (),
	--- Plays a sound in a loop, in place of the last; or none.
	music: (name: string?) -> (),
	--- Shows a [screen](interface.md), such as `won` or `lost`, to one player or else to all.
	screen: (name: string, to: Entity?) -> (),
	--- Keeps the game as it is after this step, to try again from.
	checkpoint: () -> (),
	--- Goes back to the last checkpoint, or else to the level's start.
	restart: () -> (),
	--- Goes to a level, whose path counts from this one's folder. With none, the game is won.
	exit: (level: string?) -> (),
	--- The value of a key that is an expression.
	evaluate: (expression: any, self: Entity?, other: Entity?) -> any,
	--- Whether such a key is true, or is left out. 0 and empty text are false.
	holds: (condition: any, self: Entity?, other: Entity?) -> boolean,
	--- A key that is a template, filled in.
	format: (template: string?, self: Entity?, other: Entity?) -> string?,
	--- The [wind's](cloth.md#wind) velocity and gusts.
	wind: () -> (vector, number),
	--- Changes the wind. Its gusts, from 0 to 1, stay as they are unless they are given.
	set_wind: (velocity: vector, gusts: number?) -> (),
	--- Adds [a joint](physics.md#joints), whose `body` and `to` are entities. Remove it to let go.
	add_joint: (keys: { [string]: any }) -> Entity,
}

declare input: {
	--- Whether a key of one of the [controls](interface.md) went down in this step.
	pressed: (control: string) -> boolean,
	--- Whether one is down. Where a terminal reports no releases, a tap counts for a tenth of a second.
	held: (control: string) -> boolean,
	--- From -1 to 1. A tap goes a short way, and a hold never stops.
	axis: (negative: string, positive: string) -> number,
}

declare camera: {
	--- Looks at a point, from `eye` or else from where it is; on the canvas, centres it. With none, it is the player's again.
	look: (at: vector?, eye: vector?) -> (),
	--- Shakes the view. The usual strength is 1.
	shake: (seconds: number, strength: number?) -> (),
}

declare player: Entity
declare vars: { [string]: any }
declare host: { [string]: (...any) -> any }
