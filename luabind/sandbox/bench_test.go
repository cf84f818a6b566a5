package sandbox_test

import (
	"context"
	"math"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
)

var workloads = []struct{ name, source string }{
	{"arithmetic", `local x = 0 for i = 1, 100000 do x = (x + i * 2 - 1) / 3 if i % 7 == 0 then x = math.floor(x) end end`},
	{"calls", `local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end fib(23)`},
	{"tables", `local t, sum = {}, 0
		for i = 1, 20000 do t[#t + 1] = {x = i * 7919 % 1000, y = i} end
		for _, p in ipairs(t) do for _, v in pairs(p) do sum = sum + v end end
		for i = 1, #t do sum = sum + t[i].x end
		while t[2001] do table.remove(t) end
		table.sort(t, function(a, b) return a.x < b.x end)`},
	{"strings", `local parts = {}
		for i = 1, 1000 do parts[i] = "bird " .. i .. string.format(" at %.1f", i / 3) end
		local text, n = table.concat(parts, "\n"), 0
		for _ = 1, 3 do for word in text:gmatch("%a+") do n = n + #word:upper():sub(2) end end
		for i = 1, 1000 do n = n + tonumber(parts[i]:match("%d+")) + #parts[i]:gsub("%s", "_") end`},
	{"length", `local t = {} for i = 1, 50000 do t[#t + 1] = i end`},
	{"appending", `local s = "" for _ = 1, 5000 do s = s .. "ab" end`},
	{"pcall", `local function f(i) if i % 20 == 0 then error("x") end return i end for i = 1, 30000 do pcall(f, i) end`},
	{"coroutines", `local f = coroutine.wrap(function() for i = 1, 20000 do coroutine.yield(i) end end) for _ = 1, 20000 do f() end`},
}

// BenchmarkPlainLua runs each workload here and on stock gopher-lua with a
// context, in turn, and reports the ratio of their best times. Below 1 is faster.
func BenchmarkPlainLua(b *testing.B) {
	for _, workload := range workloads {
		b.Run(workload.name, func(b *testing.B) {
			r := plain(b)
			ours, err := r.Load(workload.source, workload.name)
			if err != nil {
				b.Fatal(err)
			}
			stock := lua.NewState()
			defer stock.Close()
			ctx, cancel := context.WithCancel(b.Context())
			defer cancel()
			stock.SetContext(ctx)
			theirs, err := stock.LoadString(workload.source)
			if err != nil {
				b.Fatal(err)
			}
			best := [2]time.Duration{math.MaxInt64, math.MaxInt64}
			for b.Loop() {
				for i, run := range []func() error{
					func() error { _, err := r.Call(ours); return err },
					func() error { return stock.CallByParam(lua.P{Fn: theirs, Protect: true}) },
				} {
					start := time.Now()
					if err := run(); err != nil {
						b.Fatal(err)
					}
					best[i] = min(best[i], time.Since(start))
				}
			}
			b.ReportMetric(float64(best[0]), "ns/op")
			b.ReportMetric(float64(best[0])/float64(best[1]), "x-stock")
		})
	}
}

func BenchmarkNew(b *testing.B) {
	meter := sandbox.NewMeter(sandbox.Limits{})
	defer meter.Close()
	for b.Loop() {
		sandbox.New(sandbox.Options{Meter: meter}).Close()
	}
}

func BenchmarkTry(b *testing.B) {
	r := plain(b)
	for b.Loop() {
		if err := r.Try(r.L, func(*lua.LState) {}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSpend(b *testing.B) {
	meter := sandbox.NewMeter(sandbox.Limits{})
	defer meter.Close()
	for b.Loop() {
		if err := meter.Spend(1); err != nil {
			b.Fatal(err)
		}
	}
}
