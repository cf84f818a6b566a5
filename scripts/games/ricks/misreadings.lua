-- Ways to misread the Ricks handout, in the order of its clauses. A pair is applied in this order too.
-- To watch one: require("misreadings.ricks").clash_on_same_board.apply(w)

---@type table<string, Misreading>
local M = {}

for _, part in ipairs{"travel", "clashes"} do
  for name, misreading in pairs(require("games.ricks.misreadings." .. part)) do M[name] = misreading end
end

return M
