-- The lines of an output of Ricks, for `simrepl check`. See ../lines.d.lua.

---@type Lines
return {
  patterns = {
    {role = "ending", words = {"simulation", "end|over|finish|done|complet"}},
    {role = "listing", words = {"free|all ricks"}},

    {role = "event", kind = "crash", words = {"crash|object|obstacle"}, names = 1, numbers = 2},
    {role = "event", kind = "clash", words = {"collid|clash"}, names = 2},
    {role = "event", kind = "portal", words = {"move|went|travel", "from"}, names = 3},
    {role = "event", kind = "capture", words = {"stop|magnitude|caught|captur"}, names = 1, numbers = 2},
    {role = "detail", kind = "portal", label = "past", words = {"past|previous|old"}, numbers = 2},
    {role = "detail", kind = "portal", label = "current", words = {"current|new loc"}, numbers = 2},
    {role = "detail", kind = "crash", label = "speed", words = {"new", "speed|velocity"}, numbers = 2},
    {
      role = "status", kind = "clash", label = "rick", list = "alive",
      words = {"rick"}, without = "gravity", names = 1, numbers = 2,
    },

    {role = "nobody", list = "caught", words = {"no rick|none|nobody", "caught|captur"}},
    {role = "nobody", list = "alive", words = {"no rick|none|nobody", "alive|left|surviv|remain"}},
    {role = "heading", list = "caught", names_only = true, words = {"caught|captur"}},
    {role = "heading", list = "alive", words = {"alive|surviv|remain"}},

    {role = "entry", label = "board", words = {"gravity"}, names = 1, numbers = 3},
    {role = "entry", of = "board", label = "obstacles", words = {"obstacle"}, all_numbers = true},
    {role = "entry", of = "board", label = "exits", words = {"right", "down"}, names = 4},
  },
  whereabouts = "Rick of $name is in $board board at $position with speed $velocity",
  title = "rick of",
  detail_rules = {crash = "bounce", clash = "send_home", portal = "move"},
}
