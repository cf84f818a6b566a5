-- The lines of an output of Asteroids, for `simrepl check`. See ../lines.d.lua.

---@type Lines
return {
  patterns = {
    {role = "ending", words = {"simulation", "end|over|finish|done|complet"}},
    {role = "event", kind = "collide", words = {"collid|collision|hit|crash"}, names = 2, numbers = 4},
    {role = "count", label = "asteroid", words = {"num|there", "asteroid"}},
    {role = "place", label = "body"},
    -- The wording has no such list, but a count of what remains must not be taken for one of collisions.
    {role = "heading", list = "remaining", inline = true, words = {"remain|surviv"}},
  },
  zero = "no collision",
}
