-- Random choices for the inventors of test worlds. They draw on math.random, which `simrepl cases` seeds.

local fraction, fmod, modf = math.random, math.fmod, math.modf
local FRACTIONS = 2 ^ 53 -- that math.random can give

local random = {}

--- Returns a whole number from low to high, or low if there is none.
---@param low integer
---@param high integer
---@return integer
function random.between(low, high)
  -- Teachers keep their seeds, and math.random(low, high) would turn the same bits into other cases.
  return low + fmod(fraction() * FRACTIONS, high > low and high - low + 1 or 1)
end

--- Returns a multiple of unit from about low to about high: both are rounded toward zero.
---@param unit number
---@param low number
---@param high number
---@return number
function random.multiple(unit, low, high)
  local first = modf(low / unit)
  local last = modf(high / unit)
  return unit * random.between(first, last)
end

---@param n integer
---@return boolean
function random.one_in(n)
  return random.between(1, n) == 1
end

---@generic T
---@param choices T[]
---@return T
function random.pick(choices)
  return choices[random.between(1, #choices)]
end

--- Returns x or -x.
---@param x number
---@return number
function random.signed(x)
  return random.between(1, 2) == 1 and 0 - x or x -- -x would turn 0 into -0
end

---@param list any[]
function random.shuffle(list)
  for i = 1, #list do
    local j = random.between(1, i)
    list[i], list[j] = list[j], list[i]
  end
end

return random
