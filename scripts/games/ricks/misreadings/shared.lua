-- What both parts of the catalogue use.

local tweak = require "misreadings.tweak"

local shared = {}

--- Reports whether a Rick had a part in an event of this step.
---@param rick Rick
---@param kind string
---@return boolean
function shared.just_had(rick, kind)
  return tweak.this_step(rick.world, kind, function(event)
    return event.rick == rick or event.a == rick or event.b == rick
  end) ~= nil
end

--- Returns an `apply` that multiplies the speed that a rule leaves a Rick with.
---@param rule string
---@param along_x number
---@param along_y number
function shared.scaling_after(rule, along_x, along_y)
  return tweak.wrapping(rule, function(old, rick, point)
    old(rick, point)
    rick.dx, rick.dy = rick.dx * along_x, rick.dy * along_y
  end)
end

return shared
