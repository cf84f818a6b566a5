package sandbox_test

import (
	"bufio"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox"
)

func expectStop(t *testing.T, source string, err error, reason any) {
	t.Helper()
	if stop, ok := errors.AsType[*sandbox.Stop](err); !ok || stop.Reason != reason {
		t.Errorf("%s\n got %s\nwant a stop for reason %v", source, report(err), reason)
	}
}

// Each of these would run for hours.
var endless = []string{
	"while true do end",
	"while true do pcall(function() while true do end end) end",
	"return pcall(function() while true do end end)",
	"xpcall(function() while true do end end, function() while true do end end)",
	"xpcall(error, function() while true do end end)",
	"return coroutine.resume(coroutine.create(function() while true do end end))",
	"while true do pcall(coroutine.wrap(function() while true do end end)) end",
	"return load(function() while true do end end)",
	"local function f() return f() end f()",
	"pcall(string.find, ('a'):rep(200), '.-.-.-.-.-.-.-b')",
	"('('):rep(3e5):gsub('%b()', '')",
	"table.sort({1, 2}, function() while true do end end)",
	"table.insert({}, -1e15, 1)",
	"error(setmetatable({}, {__tostring = function() while true do end end}))",
}

func TestEveryLimitStopsEveryLoop(t *testing.T) {
	for _, source := range endless {
		_, err := limited(t, sandbox.Limits{MaxInstructions: 50_000}).run(source)
		expectStop(t, source, err, sandbox.OutOfInstructions)
		_, err = limited(t, sandbox.Limits{Timeout: 5 * time.Millisecond}).run(source)
		expectStop(t, source, err, sandbox.OutOfTime)
		r := plain(t)
		time.AfterFunc(5*time.Millisecond, r.Meter().Interrupt)
		_, err = r.run(source)
		expectStop(t, source, err, sandbox.Interrupted)
	}
}

func TestStopMessages(t *testing.T) {
	limited(t, sandbox.Limits{MaxInstructions: 1000}).expectError("\nwhile true do end",
		"test.lua:2: limit of 1000 instructions reached (raise it with --max-instructions)")
	limited(t, sandbox.Limits{Timeout: time.Millisecond}).expectError("while true do end",
		"time limit of 1ms reached (raise it with --timeout)")
	plain(t).expectError("pcall(string.rep, 'x', 1e10)", "memory limit of 1 GiB reached (raise it with --max-memory)")
}

func TestInstructionLimitIsRepeatable(t *testing.T) {
	const source = "n = 0 while true do n = n + #(('ab'):rep(40):gsub('a', tostring) .. n) pcall(error) end"
	var first lua.LValue
	for range 3 {
		r := limited(t, sandbox.Limits{MaxInstructions: 300_000})
		r.expectError(source, "limit of 300000 instructions")
		if n := r.L.GetGlobal("n"); first == nil {
			first = n
		} else if n != first || n == lua.LNumber(0) {
			t.Errorf("stopped at %v, then at %v", first, n)
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	for _, source := range []string{
		"local s = 'a' while true do s = s .. s end",
		"local t = {} while true do t[#t + 1] = {} end",
		"local t = {} while true do pcall(table.insert, t, 1) end",
		"local t = {} while true do t[#t + 1] = {[4e5] = 1} end",
		"local t = {} while true do t[#t + 1] = coroutine.create(function() end) end",
		"local s = ('x'):rep(1e5) s:gsub('.', s)",
		"local t, s = {}, ('x'):rep(1e6) for i = 1, 1e3 do t[i] = s end table.concat(t)",
		"loadstring(('f = function() end '):rep(2e4))",
	} {
		_, err := limited(t, sandbox.Limits{MaxMemory: 32 << 20}).run(source)
		expectStop(t, source, err, sandbox.OutOfMemory)
	}
	r := limited(t, sandbox.Limits{MaxMemory: 32 << 20})
	r.expect("for i = 1, 200 do local garbage = ('x'):rep(1e6) end local t = {} t[6e7] = 1 print(t[6e7])", "1")
}

func TestRemovedItemsAreFreed(t *testing.T) {
	limited(t, sandbox.Limits{MaxMemory: 32 << 20}).expect(`local lists = {}
		for i = 1, 100 do lists[i] = {("x"):rep(1e6)} table.remove(lists[i]) end print(#lists)`, "100")
}

func TestListsOutgrowTheArrayPart(t *testing.T) {
	r := limited(t, sandbox.Limits{MaxMemory: 64 << 20})
	r.L.SetGlobal("n", lua.LNumber(lua.MaxArrayIndex+10))
	r.expect(`local t = {} for i = 1, n do t[#t + 1] = true end
		table.insert(t, n - 20, "a") table.insert(t, "z")
		local count = 0 for _ in ipairs(t) do count = count + 1 end
		print(#t - n, count - n, table.remove(t, n - 20), table.remove(t), #t - n)`, "2\t2\ta\tz\t0")
}

func TestVariablesOutliveStops(t *testing.T) {
	r := limited(t, sandbox.Limits{MaxInstructions: 5e7, MaxMemory: 32 << 20})
	r.expect(`local n = 0 function bump() n = n + 1 return n end
		co = coroutine.wrap(function() while true do coroutine.yield(bump()) end end) co()`, "")
	r.expectError("hoard = {} while true do hoard[#hoard + 1] = {} end", "memory limit")
	r.Meter().Reset()
	r.expect("hoard = nil", "")
	r.Meter().Interrupt()
	r.expectError("bump()", "interrupted")
	r.Meter().Reset()
	r.expect("print(bump(), co(), #('x'):rep(1e7))", "2\t3\t10000000")
}

func TestIdleMeterDoesNotTimeOut(t *testing.T) {
	meter := sandbox.NewMeter(sandbox.Limits{Timeout: 100 * time.Millisecond})
	defer meter.Close()
	meter.Idle()
	select {
	case <-meter.Stopped():
		t.Fatal(meter.Err())
	case <-time.After(150 * time.Millisecond):
	}
	meter.Reset()
	<-meter.Stopped()
	expectStop(t, "after Reset", meter.Spend(0), sandbox.OutOfTime)
}

func TestBlockedReadStopsAndLosesNothing(t *testing.T) {
	input, keyboard := io.Pipe()
	r := newRig(t, sandbox.Options{Stdin: bufio.NewReader(input)})
	time.AfterFunc(20*time.Millisecond, r.Meter().Interrupt)
	r.expectError("pcall(io.read)", "interrupted")
	r.Meter().Reset()
	go func() {
		_, err := io.WriteString(keyboard, "late\n")
		keyboard.CloseWithError(err)
	}()
	r.expect("print(io.read(), io.read())", "late\tnil")
}

func TestDepthLimits(t *testing.T) {
	r := plain(t)
	r.expect("local function sum(n) if n == 0 then return 0 end return n + sum(n - 1) end print(sum(10000))",
		"50005000")
	for _, source := range []string{
		"local function f() f() end f()",
		"local function f() coroutine.wrap(f)() end f()",
		"local function f() error(select(2, pcall(f)), 0) end f()",
		"print(setmetatable({}, {__tostring = tostring}))",
		"local function f(...) return f(unpack({}, 1, 250000)), f(...) end f()",
		"local function f(...) return 1 + f(...) end f(unpack({}, 1, 2e5))",
		`local t = {} local function deep() return t[9000] end
		 setmetatable(t, {__index = function(_, k) if k > 0 then return t[k - 1] end error(select(2, pcall(deep)), 0) end}) deep()`,
	} {
		r.expectError(source, "stack overflow")
	}
	r.expectError("('a'):rep(1e5):find(('a?'):rep(1e5))", "pattern too complex")
	r.expectError("x = "+strings.Repeat("(", 1e5), "too many syntax levels (the limit is 200)")
	r.expectError("x = x"+strings.Repeat(".y", 2e4), "longer than 10000")
	chain := "if x then " + strings.Repeat("elseif x then ", 6000)
	r.expectError(chain+"else "+chain+"end end", "longer than 10000")
	r.expectError("x = (x"+strings.Repeat(" + x", 6000)+")"+strings.Repeat(".y", 6000), "longer than 10000")
	r.expect(chain+"end "+chain+"end local x = 1 print(x"+strings.Repeat(" + x", 9000)+")", "9001")
	r.expectError("while x do "+strings.Repeat("x = y ", 3e4)+"end", "control structure too long")
	r.expectError(strings.Repeat("if true then end ", 4e4), "more than 30000 conditions")
	r.expectError("f("+strings.Repeat("1, ", 300)+"1)", "too complex")
	r.expectError(strings.Repeat(" ", sandbox.MaxSource+1), "test.lua: Lua source is limited to 4 MiB")
}

// Draining would be quadratic if next or # passed again over the slots already emptied.
func TestDrainingIsLinear(t *testing.T) {
	const mostProbes = 60 // for an item, which takes up to two binary searches
	for _, drain := range []string{
		`for i = 1, n do t["k" .. i] = true end while next(t) do t[next(t)] = nil taken = taken + 1 end`,
		`for i = 1, n do t[i] = i end while #t > 0 do t[#t] = nil taken = taken + 1 end`,
		`for i = 1, n do t[i] = i end while table.remove(t) do taken = taken + 1 end`,
	} {
		for _, n := range []int{3000, 300_000} {
			r := plain(t)
			r.L.SetGlobal("n", lua.LNumber(n))
			r.expect("t, taken = {}, 0 "+drain, "")
			// With too few, the work has moved to where it is not counted.
			if probes := vm.HookOf(r.L).Probes; probes < n || probes > mostProbes*n {
				t.Fatalf("%s\nlooked at %d slots to drain %d items", drain, probes, n)
			}
			r.expect("print(taken == n, next(t))", "true\tnil")
		}
	}
}

func TestFarSlotsAreAllocatedOnce(t *testing.T) {
	for _, source := range []string{"t[1e6] = 1", "rawset(t, 1e6, 1)", "table.insert(t, 1e6, 1)"} {
		r := plain(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.expect("local t = {} "+source+" print(t[1e6], #t)", "1\t0")
		runtime.ReadMemStats(&after)
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 20e6 {
			t.Errorf("%s allocated %d bytes, want about 16 million", source, bytes)
		}
	}
}
