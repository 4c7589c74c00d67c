-- Runs before any script: guards for the library, and the metatables of entities.
type Function = (...any) -> ...any

-- Luau cannot be interrupted inside these four, and each can be made to run for minutes.
local MOST_COMPARED = 1e9
local MOST_MOVED = 2 ^ 24

local function guard(string: any, table: any)
	local find: Function, split: Function, sort: Function, move: Function =
		string.find, string.split, table.sort, table.move

	local function check_search(text: any, wanted: any)
		if type(text) == "string" and type(wanted) == "string" and #text * #wanted > MOST_COMPARED then
			error("these strings are too long to search", 3)
		end
	end
	local function is_less(a: any, b: any): boolean
		return a < b
	end

	function string.find(text: any, wanted: any, ...: any): ...any
		check_search(text, wanted)
		return find(text, wanted, ...)
	end
	function string.split(text: any, separator: any): any
		check_search(text, separator)
		return split(text, separator)
	end
	function table.sort(list: any, comes_first: any)
		local compare: Function = comes_first or is_less
		sort(list, function(a: any, b: any): any
			return compare(a, b)
		end)
	end
	function table.move(from: any, first: any, last: any, ...: any): any
		if last - first > MOST_MOVED then
			error("these are too many to move", 2)
		end
		return move(from, first, last, ...)
	end
end

-- Gives the metatable of every entity, and a function that makes one for a behaviour's `self`.
local function bind(methods: { [any]: Function }, getters: { [any]: Function }, setters: { [any]: Function }): (any, any)
	local function refuse(key: any)
		local cause = if getters[key] then "cannot be set" else "is not a field of an entity; `get` finds a behaviour's"
		error(`\`{key}\` {cause}`, 3)
	end

	local of_entity = {
		__metatable = false,
		__index = function(entity: any, key: any): any
			local get = getters[key]
			return if get then get(entity) else methods[key] or refuse(key)
		end,
		__newindex = function(entity: any, key: any, value: any)
			local set = setters[key]
			if set then
				set(entity, value)
			else
				refuse(key)
			end
		end,
	}

	-- `fields` holds the behaviour's keys and functions. What a script assigns goes in `self`, and is saved.
	local function of_behaviour(fields: { [any]: any }): any
		return {
			__metatable = false,
			__index = function(self: any, key: any): any
				local value = fields[key]
				if value ~= nil then
					return value
				end
				local get = getters[key]
				return if get then get(rawget(self, "entity")) else methods[key]
			end,
			__newindex = function(self: any, key: any, value: any)
				if not getters[key] or fields[key] ~= nil then
					rawset(self, key, value)
				elseif setters[key] then
					setters[key](rawget(self, "entity"), value)
				else
					refuse(key)
				end
			end,
		}
	end

	return of_entity, of_behaviour
end

return { guard = guard, bind = bind }
