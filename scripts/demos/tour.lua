-- Five guided minutes at the prompt: step, ask why, rewind, change a rule, compare.
--
-- A demo that returns a list of lessons is a guided one. The prompt shows each
-- `say` and types each `try`; with no terminal it plays them through.

---@type {say: string?, try: string?}[]
local lessons = {
  {
    say = [[
Welcome! This is the real prompt. The tour types each line for you: press Enter
to run it, or change it first. Ctrl-D leaves.

1/8  A world is one run of a game. Here birds fly, one at a time, at pigs.]],
    try = "w = sim.birds.sample()",
  },
  { try = "w.birds" },
  {
    say = [[
2/8  Run it until something happens. These are the lines that the homework
     program has to print.]],
    try = 'w:run_until("pop")',
  },
  {
    say = "3/8  Why did that pig pop? The world knows the rule, and the numbers it compared.",
    try = "w:why()",
  },
  { say = "It can draw itself, too.", try = "w:show()" },
  {
    say = [[
4/8  Time runs both ways. Lines that start with a colon are shorthand for what
     you do most: this one is w:rewind(20).]],
    try = ":back 20",
  },
  { try = "w.bird" },
  {
    say = "5/8  What if things were different? Fork the world, and look at its rules.",
    try = "v = w:fork()",
  },
  { try = "v.rules" },
  {
    say = [[
6/8  Every rule can be changed in mid-flight. Some are numbers, and the rest are
     functions. In v, let a bird turn left when it pops a pig.]],
    try = "v.rules.deflect = function(bird) bird.dx, bird.dy = -bird.dy, bird.dx end",
  },
  { try = "v:run()" },
  {
    say = "7/8  Let the original finish quietly, and see where the two futures part.",
    try = "w.quiet = true; w:run(); w.quiet = false",
  },
  { try = "sim.compare(w, v)" },
  {
    say = "8/8  There are two more games, ricks and asteroids. They work the same way.",
    try = ":load asteroids",
  },
  { try = ":run" },
  {
    say = [[
That is the tour, and the prompt is yours. From here:

  :load birds birds.txt pigs.txt   your own homework files
  sim.view(w)                      the world in your browser, live
  :watch rules.lua                 run a file each time you save it
  :save lecture.lua                keep all this, to come back to
  :help                            everything else; Tab completes names]],
  },
}

return lessons
