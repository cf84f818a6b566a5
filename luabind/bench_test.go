package luabind

import (
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
)

// worlds builds seeded worlds of n bodies, each spread over a square of the given side.
const worlds = `
function birds(side)
  w = sim.birds.new{ width = side, height = side }
  for i = 1, n do w:add_pig{ name = "Pig " .. i, x = side * math.random(), y = side * math.random(), radius = 20 } end
  for _ = 1, n / 50 + 3 do
    w:add_bird{ x = side * math.random(), y = side * math.random(), radius = 1, speed = 10, angle = math.random(360) }
  end
  w.quiet = true
end
function ricks(side, board)
  w = sim.ricks.new{ width = side, height = side, max_steps = 20 }
  local function next_board() return "b" .. (board or math.random(n)) end
  for i = 1, n do
    w:add_board{ name = "b" .. i, portal = { 500, 500 }, left = next_board(), right = next_board(), obstacles = { { 300, 300 } } }
    w:add_rick{ home = "b" .. i, board = board and next_board(), x = math.random(side), y = math.random(side), length = 2,
      dx = math.random(-60, 60), dy = 50 }
  end
  w.quiet = true
end
function asteroids(side, speed)
  w = sim.asteroids.new{ stop_on_collision = false, max_steps = 20 }
  for _ = 1, n do
    w:add_asteroid{ vertices = { { 0, 0 }, { 7, 1 }, { 6, 6 }, { 1, 5 } }, x = side * math.random(), y = side * math.random(),
      speed = speed or 1, angle = math.random(360) }
  end
  w.quiet = true
end
function ring(radius, corners)
  local points = {}
  for i = 1, corners do points[i] = { radius * math.cos(2 * math.pi * i / corners), radius * math.sin(2 * math.pi * i / corners) } end
  return points
end
root = math.sqrt(n)
`

// BenchmarkScaling times what users call with n = 10, 1,000 and 100,000. The
// figure is nanoseconds for each of the n, so one that rises steeply with n is a fault.
func BenchmarkScaling(b *testing.B) {
	const birds, ricks, asteroids = "birds(100 * root)", "ricks(1000)", "asteroids(30 * root)"
	const longFlight = "w = sim.birds.sample(); w.quiet = true; w.rules = { width = 1e9, max_flight = 1e9, min_speed = 0 }; w.birds[1].dy = 0"
	for _, c := range []struct{ name, setup, timed string }{
		{"build birds", "", birds},
		{"build ricks", "", ricks},
		{"build asteroids", "", asteroids},
		{"read fields", birds, "for _, p in ipairs(w.pigs) do local _ = p.x + p.y end"},
		{"write fields", birds + "; w:step()", "for _, p in ipairs(w.pigs) do p.x = p.x + 1 end; w:step()"},
		{"find", birds, `for i = 1, n do w:find("Pig " .. i) end`},
		{"remove", birds, "for _, p in ipairs(w.pigs) do p:remove() end"},
		{"remove boards", ricks + "; for _, r in ipairs(w.ricks) do r:remove() end; for _, b in ipairs(w.boards) do b.left, b.right = nil, nil end",
			"for _, b in ipairs(w.boards) do b:remove() end"},
		{"step in a loop", longFlight, "for _ = 1, n do w:step() end"},
		{"step and edit in a large world", birds, "for i = 1, n do w.pigs[i].radius = 21; w:step() end"},
		{"step handler", longFlight + "; w.on.step = function() end", "w:step(n)"},
		{"move rule", longFlight + "; w.rules.move = function(b) b.x = b.x + b.dx end", "w:step(n)"},
		{"pop handler", birds + "; w.on.pop = function(e) e.pig.data.time = e.time end", "w:run()"},
		{"bounce handler", asteroids + "; w.on.collide = function(e) e.a.dx = -e.a.dx; e.a:move(-e.nx, -e.ny) end", "w:run()"},
		{"data of bodies", birds, "for i, p in ipairs(w.pigs) do p.data.score = i end"},
		{"data that grows", longFlight + "; w.on.step = function(e) table.insert(w.data, e.time) end", "w:step(n)"},
		{"data as a queue", birds + "; for i = 1, n do w.data[i] = i end", "for _ = 1, n do table.remove(w.data, 1) end"},
		{"data sort", birds + "; for i = 1, n do w.data[i] = math.random() end", "table.sort(w.data)"},
		{"emit", longFlight + "; w:step()", `for i = 1, n do w:emit{ kind = "tick", n = i } end`},
		{"read events", birds + "; w:run()", "for _, e in ipairs(w.events) do local _ = e.kind, e.x end"},
		{"transcript", ricks + "; w.wording = 'course'; w:run()", "w:transcript()"},
		{"fork and run a sample", "w = sim.birds.sample(); w.quiet = true", "for i = 1, n do local v = w:fork(); v.birds[1].angle = i; v:run() end"},
		{"100 forks", birds, "for i = 1, 100 do local v = w:fork(); v.birds[1].angle = i; v:step(100) end"},
		{"rewind by ones", longFlight + "; w:step(n)", "for _ = 1, n do w:rewind() end"},
		{"compare", ricks + "; w:run(); v = w:fork()", "sim.compare(w, v)"},
		{"complete", birds, `complete('w:find("Pig ')`},
		{"print a world", asteroids, "format(w); format(w.asteroids)"},
		{"save", asteroids, `w:save("a.txt")`},
		{"show", asteroids + "; w:run()", "w:show()"},
		{"export svg", asteroids + "; w:run()", `w:export("a.svg")`},
		{"export png", asteroids + "; w:run()", `w:export("a.png")`},
		{"export gif", asteroids + "; w:run()", `w:export("a.gif")`},
		{"export html", asteroids + "; w:run()", `w:export("a.html")`},
		{"export csv", asteroids + "; w:run()", `w:export("a.csv")`},
		{"export json trace", asteroids + "; w:run()", `w:export("a.json", { trace = true })`},
		{"one huge pig", birds + "; w:add_pig{ x = -1e9, y = 0, radius = 1e9 - 50 }", "w:run()"},
		{"one huge bird", birds + "; w.rules = { min_speed = -1, width = 1e9, height = 1e9 }; local b = w.birds[1]; b.x, b.y, b.radius = 1e7, 1e7, 9e6; for _, p in ipairs(w.pigs) do p.x, p.y = p.x + 1e7, p.y + 1e7 end", "w:run()"},
		{"pigs in one corner", "birds(50); w.rules.width = 1e4", "w:run()"},
		{"very fast birds", birds + "; for _, b in ipairs(w.birds) do b.speed = 2000 end", "w:run()"},
		{"ricks on one board", "ricks(1000 + math.floor(30 * root), 1)", "w:run()"},
		{"ricks on one portal", "ricks(1000, 1); for _, r in ipairs(w.ricks) do r.x = -100 end", "w:run()"},
		{"n obstacles", ricks + "; w.boards[1].obstacles = ring(700, n); for _, r in ipairs(w.ricks) do r.board = 'b1' end", "w:run()"},
		{"obstacles one by one", ricks, "for i = 1, n do table.insert(w.boards[1].obstacles, { i, 5 }); if i == 99999 then break end end"},
		{"one huge asteroid", asteroids + "; w:add_asteroid{ vertices = ring(20 * root, 10000) }", "w:run()"},
		{"very fast asteroids", "asteroids(30 * root, 1000)", "w:run()"},
		{"asteroids far apart", "asteroids(1e14)", "w:run()"},
	} {
		for _, n := range []int{10, 1000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				best := math.Inf(1)
				for b.Loop() {
					best = min(best, timeScript(b, fmt.Sprintf("n = %d %s %s", n, worlds, c.setup), c.timed))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1e9*best/float64(n), "ns/n")
			})
		}
	}
}

func timeScript(b *testing.B, setup, timed string) (seconds float64) {
	r := newRig(b, "", sandbox.Limits{Timeout: 20 * time.Second})
	r.diverted = io.Discard
	r.L.SetGlobal("complete", r.L.NewFunction(func(L *lua.LState) int { r.Complete(L.ToString(1)); return 0 }))
	r.L.SetGlobal("format", r.L.NewFunction(func(L *lua.LState) int { r.format(L, L.Get(1)); return 0 }))
	r.must(b, setup)
	start := time.Now()
	r.must(b, timed)
	return time.Since(start).Seconds()
}

// BenchmarkMoveRule is the inside of the race with lua5.1, for profiling.
func BenchmarkMoveRule(b *testing.B) {
	for b.Loop() {
		seconds := timeScript(b, "n = 10000 "+worlds+`asteroids(3000); w.rules.max_steps = 100
			w.rules.move = function(a) a.x, a.y = a.x + a.dx, a.y + a.dy end`, "w:run()")
		b.ReportMetric(1e3*seconds, "ns/body-step")
	}
}
