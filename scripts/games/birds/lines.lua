-- The lines of an output of Birds, for `simrepl check`. See ../lines.d.lua.

---@type Lines
return {
  patterns = {
    {role = "ending", label = "pigs", list = "remaining", words = {"pigs win|pigs won|pigs have won"}},
    {role = "ending", label = "birds", nobody_left = true, words = {"birds win|birds won|birds have won"}},
    {role = "ending", label = "pigs", list = "remaining", words = {"no more birds|no birds|out of birds"}},
    {role = "ending", label = "birds", nobody_left = true, words = {"all pigs|all the pigs|no more pigs", "pop|more"}},

    {role = "event", kind = "pop", words = {"pop"}, names = 2, numbers = 2},
    {role = "event", kind = "stop", words = {"stop"}, names = 1, numbers = 2},
    {role = "event", kind = "leave", words = {"left|leav|exit|out of|outside"}, names = 1, numbers = 2},
    {role = "event", kind = "start", words = {"start|launch|begin"}, names = 1, numbers = 2},
    {role = "detail", kind = "pop", label = "speed", words = {"dx|velocity|new speed"}, numbers = 2},

    {role = "heading", list = "remaining", inline = true, words = {"remain|surviv"}},

    {role = "count", label = "bird", words = {"num|there", "bird"}},
    {role = "count", label = "pig", words = {"num|there", "pig"}},
    {role = "place", label = "body"},
  },
  detail_rules = {pop = "deflect"},
  rule_texts = {deflect = "multiplies dx by $pop_dx_factor and dy by $pop_dy_factor"},
}
