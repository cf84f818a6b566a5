-- Ways to bend a world's present rules, so that misreadings stack on one another and on a teacher's rules.

---@class Misreading
---@field says string one sentence for the student
---@field apply fun(w: World) makes the world behave as the faulty program does

local tweak = {}

--- Enough to break an exact tie, and too little to change anything else.
tweak.hair = 1e-9

--- Makes a test pass only if a second one does too.
---@param w World
---@param rule string
---@param test fun(a: any, b: any, old: function): any
function tweak.narrow(w, rule, test)
  local old = w.rules[rule]
  w.rules[rule] = function(a, b)
    return old(a, b) and test(a, b, old) or nil
  end
end

--- Returns an `apply` that makes a body reach an edge only if it still does from further in.
---@param rule string
---@param margin fun(body: Body): number
function tweak.margin(rule, margin)
  return tweak.narrowing(rule, function(body, _, old)
    local x, y = body.x, body.y
    local by = margin(body)
    local rules = body.world.rules
    body.x = x < rules.width / 2 and x + by or x - by
    body.y = y < rules.height / 2 and y + by or y - by
    local reached = old(body)
    body.x, body.y = x, y
    return reached
  end)
end

--- Replaces a rule by a function that is given the old one first.
---@param w World
---@param rule string
---@param new fun(old: function, a: any, b: any): any
function tweak.wrap(w, rule, new)
  local old = w.rules[rule]
  w.rules[rule] = function(a, b)
    return new(old, a, b)
  end
end

--- Adds a handler after the one that a kind of event has.
---@param w World
---@param kind string
---@param handler fun(event: Event, world: World)
function tweak.on(w, kind, handler)
  local old = w.on[kind]
  w.on[kind] = function(event, world)
    if old then old(event, world) end
    handler(event, world)
  end
end

---@param change fun(w: World, name: string, by: function)
---@return fun(name: string, by: function): fun(w: World)
local function awaiting_world(change)
  return function(name, by)
    return function(w) change(w, name, by) end
  end
end

-- These return the whole `apply` of a misreading that needs only one of the above.
tweak.narrowing = awaiting_world(tweak.narrow)
tweak.wrapping = awaiting_world(tweak.wrap)
tweak.handling = awaiting_world(tweak.on)

--- Returns rule(a, b) as it is while one field of a body has another value.
---@param body Body
---@param field string
---@param value any
---@param rule function
---@param a any
---@param b any
---@return any
function tweak.pretend(body, field, value, rule, a, b)
  local real = body[field]
  body[field] = value
  local result = rule(a, b)
  body[field] = real
  return result
end

--- Returns the latest event of a kind in this step, or nil.
---@param world World
---@param kind string
---@param test (fun(event: Event): any)? passes over the events for which it is false
---@return Event?
function tweak.this_step(world, kind, test)
  local events = world.events
  local now = world.time
  for i = #events, 1, -1 do
    local event = events[i]
    if event.time < now then return nil end
    if event.kind == kind and (not test or test(event)) then return event end
  end
end

--- Makes the ending state another time than the one at which it came.
---@param w World
---@param stated fun(event: Event): integer
function tweak.misdate_ending(w, stated)
  local old = w.wording.finish
  if not old then return end
  w.wording.finish = function(event, world)
    local text
    if type(old) == "string" then
      text = old:gsub("{time}", event.time):gsub("{outcome}", event.outcome)
    else
      text = old(event, world)
    end
    return text and (text:gsub(tostring(event.time), stated(event), 1))
  end
end

--- Every event comes a step later, in any game.
---@type Misreading
tweak.clock_ahead = {
  says = "Your clock is one ahead: the first move happens at time 1, not at time 2.",
  apply = tweak.wrapping("move", function(move, body)
    if body.world.time > 1 then move(body) end
  end),
}

--- Every event comes a step sooner, in any game.
---@type Misreading
tweak.clock_behind = {
  says = "Your clock is one behind: add 1 to the time before the move, not after the checks.",
  apply = tweak.wrapping("move", function(move, body)
    if body.world.time == 1 then move(body) end
    move(body)
  end),
}

--- For a game with max_steps.
---@type Misreading
tweak.one_step_short = {
  says = "You stop one step too soon; the last step is simulated too.",
  apply = function(w) w.rules.max_steps = math.max(w.rules.max_steps - 1, 1) end,
}

---@type Misreading
tweak.ending_time_late = {
  says = "You add 1 to the time before you print the ending; it has the time of the last step.",
  apply = function(w) tweak.misdate_ending(w, function(event) return event.time + 1 end) end,
}

--- Rounds toward zero, as Python's int does.
---@param x number
---@return number
function tweak.trunc(x)
  return (x < 0 and math.ceil(x) or math.floor(x)) + 0 -- adding 0 turns -0 into 0
end

--- Rounds to the nearest whole number, halves away from zero.
---@param x number
---@return number
function tweak.round(x)
  return tweak.trunc(x < 0 and x - 0.5 or x + 0.5)
end

--- Cuts the fraction off each body's speed, as reading it into an integer does.
---@param bodies Body[]
function tweak.whole_speeds(bodies)
  for _, body in ipairs(bodies) do
    body.dx, body.dy = tweak.trunc(body.dx), tweak.trunc(body.dy)
  end
end

return tweak
