//go:build linux

package peers

import (
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"simrepl/sim/testenv"
)

var seed = flag.Int64("seed", time.Now().Unix(), "of the workloads; fresh by default")

func run(b *testing.B, args ...string) string {
	b.Helper()
	command := exec.Command(args[0], args[1:]...)
	command.Dir = testenv.Root()
	out, err := command.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

func build(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "simrepl")
	b.Setenv("CGO_ENABLED", "0") // as the README installs it
	run(b, "go", "build", "-o", binary, "./cmd/simrepl")
	return binary
}

func write(b *testing.B, name, text string) string {
	path := filepath.Join(b.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}

// seconds times a whole command, whose output goes to the null device.
func seconds(b *testing.B, args ...string) float64 {
	start := time.Now()
	if err := exec.Command(args[0], args[1:]...).Run(); err != nil {
		b.Fatalf("%v: %v", args, err)
	}
	return time.Since(start).Seconds()
}

// peakMiB asks GNU time, since a child's own figure starts from the size of this process.
func peakMiB(b *testing.B, args ...string) float64 {
	report := filepath.Join(b.TempDir(), "peak")
	seconds(b, append([]string{testenv.Program(b, "time"), "-f", "%M", "-o", report}, args...)...)
	text, _ := os.ReadFile(report)
	return number(b, string(text)) / 1024
}

func number(b *testing.B, text string) float64 {
	x, err := strconv.ParseFloat(strings.Fields(text)[0], 64)
	if err != nil {
		b.Fatal(err)
	}
	return x
}

// race measures ours and theirs by turns, and reports the best of each and their ratio.
func race(b *testing.B, unit string, ours, theirs func() float64) {
	best := [2]float64{math.Inf(1), math.Inf(1)}
	for b.Loop() {
		best[0], best[1] = min(best[0], ours()), min(best[1], theirs())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(best[0], "our-"+unit)
	b.ReportMetric(best[1], "peer-"+unit)
	b.ReportMetric(best[1]/best[0], "times-better")
}

func raceCommands(b *testing.B, ours, theirs []string) {
	race(b, "ms",
		func() float64 { return 1e3 * seconds(b, ours...) },
		func() float64 { return 1e3 * seconds(b, theirs...) })
}

func gamesLua(b *testing.B, interpreter string, w testenv.Workload) []string {
	return append([]string{testenv.Program(b, interpreter), testenv.Shared(b, "peers/games.lua")}, w.Args...)
}

type size struct {
	game string
	n    int
}

func eachSize(b *testing.B, sizes []size, measure func(*testing.B, testenv.Workload)) {
	for _, s := range sizes {
		b.Run(fmt.Sprint(s.game, "=", s.n), func(b *testing.B) {
			measure(b, testenv.NewWorkload(b, s.game, s.n, *seed))
		})
	}
}

// The goal is 6 times better on each.
func BenchmarkTranscriptBesideLuaJIT(b *testing.B) {
	simrepl := build(b)
	sizes := []size{{"birds", 100_000}, {"ricks", 10_000}, {"asteroids", 10_000}}
	eachSize(b, sizes, func(b *testing.B, w testenv.Workload) {
		raceCommands(b, append([]string{simrepl}, w.Args...), gamesLua(b, "luajit", w))
	})
}

// The goal is no worse on each.
func BenchmarkMemoryBesideLuaJIT(b *testing.B) {
	simrepl := build(b)
	sizes := []size{{"birds", 100_000}, {"ricks", 10_000}, {"asteroids", 100_000}}
	eachSize(b, sizes, func(b *testing.B, w testenv.Workload) {
		race(b, "MiB",
			func() float64 { return peakMiB(b, append([]string{simrepl}, w.Args...)...) },
			func() float64 { return peakMiB(b, gamesLua(b, "luajit", w)...) })
	})
}

// The goals are 15, 25 and 25 times better. Each side times its stepping alone, once, in a new process.
func BenchmarkRunBesideChipmunk(b *testing.B) {
	simrepl, chipmunk := build(b), filepath.Join(b.TempDir(), "chipmunk")
	run(b, testenv.Program(b, "cc"), "-O2", testenv.Shared(b, "peers/chipmunk.c"), "-o", chipmunk, "-lchipmunk", "-lm")
	sizes := []size{{"asteroids", 1000}, {"asteroids", 10_000}, {"asteroids", 100_000}}
	eachSize(b, sizes, func(b *testing.B, w testenv.Workload) {
		script := write(b, "run.lua", w.Lua()+`w.quiet = true
			local start = os.clock()
			w:run()
			print(1e9 * (os.clock() - start) / #w.asteroids / w.time)`)
		race(b, "ns/body-step",
			func() float64 { return number(b, run(b, simrepl, "--allow", filepath.Dir(w.Files[0]), script)) },
			func() float64 {
				_, figure, _ := strings.Cut(run(b, chipmunk, w.Files[0]), "pair-steps")
				return number(b, figure)
			})
	})
}

// The goal is 2 times better.
func BenchmarkLuaRuleBesideLua51(b *testing.B) {
	simrepl := build(b)
	rules := write(b, "move.lua", "w.rules.move = function(a) a.x, a.y = a.x + a.dx, a.y + a.dy end")
	eachSize(b, []size{{"asteroids", 10_000}}, func(b *testing.B, w testenv.Workload) {
		raceCommands(b, append(append([]string{simrepl}, w.Args...), "--rules", rules), gamesLua(b, "lua5.1", w))
	})
}

// The goal is 4 times better than a Python solution. The peer here is Python
// doing no more than start up and read the files, which any solution exceeds.
func BenchmarkHomeworkBesidePython(b *testing.B) {
	simrepl := build(b)
	files := []string{
		testenv.Shared(b, "course/birds-2014/birds4.txt"),
		testenv.Shared(b, "course/birds-2014/pigs4.txt"),
	}
	// This is the interpreter itself, past any shim.
	python := strings.TrimSpace(run(b, testenv.Program(b, "python3"), "-c", "import sys; print(sys.executable)"))
	reader := write(b, "read.py",
		"import math, sys\nfor path in sys.argv[1:]: print([line.split('|') for line in open(path)])")
	raceCommands(b, append([]string{simrepl, "birds"}, files...), append([]string{python, reader}, files...))
}

// This shows what everything that is linked in, the web server too, adds to start-up.
func BenchmarkHomeworkBesideAnEmptyGoProgram(b *testing.B) {
	simrepl, empty := build(b), filepath.Join(b.TempDir(), "empty")
	run(b, "go", "build", "-o", empty, write(b, "empty.go", "package main\nfunc main() {}"))
	raceCommands(b, []string{simrepl, "birds", "--sample"}, []string{empty})
}

// There is no goal here: it shows what plain Lua costs beside the interpreter written in C.
func BenchmarkPlainLuaBesideLua51(b *testing.B) {
	script := write(b, "plain.lua", `
		local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
		local squares, sum = {}, fib(27)
		for i = 1, 1000000 do squares[i % 1000 + 1] = i * i; sum = sum + squares[i % 1000 + 1] / 3 end
		for i = 1, 100000 do sum = sum + #("%d pigs"):format(i):upper() end`)
	raceCommands(b, []string{build(b), script}, []string{testenv.Program(b, "lua5.1"), script})
}
