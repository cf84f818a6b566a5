-- Gravity changes and a new board appears while the Ricks are travelling.

w = sim.ricks.sample()
w.wording.portal = "Time {time}: Rick of {rick} leaves {from} by the {edge} edge for {to}"
w.wording.tremor = "Time {time}: *** gravity in {board} is now {gravity} ***"
w.wording.rift = "Time {time}: *** {board} opens to the left of {beside} ***"

-- The changes are made by a handler, so they happen again after a rewind and in a fork.
---@type table<integer, fun(world: RicksWorld)>
local plot = {
  [20] = function(world)
    local meadow = world:board("meadow")
    meadow.gravity = 4
    world:emit{ kind = "tremor", board = meadow, gravity = meadow.gravity }
  end,
  [40] = function(world)
    local garage = world:board("garage")
    local void = world:add_board{
      name = "void", gravity = 0.5, portal = { 850, 500 }, obstacles = { { 400, 150 } },
      left = "citadel", right = garage,
    }
    garage.left = void
    world:add_rick{ home = void, x = 100, y = 700, length = 10, dx = 25, dy = -10 }
    world:emit{ kind = "rift", board = void, beside = garage }
  end,
}

w.on.step = function(e, world)
  if plot[e.time] then plot[e.time](world) end
end

w:run()
