package live_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestStrangersAreRefused(t *testing.T) {
	u := viewing(t, ":view")
	address, _ := url.Parse(u.address)
	root := "http://" + address.Host + "/"
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	origin := func(name string) func(*http.Request) { return func(r *http.Request) { r.Header.Set("Origin", name) } }
	for name, c := range map[string]struct {
		base   string
		change func(*http.Request)
	}{
		"no token":           {root, nil},
		"a wrong token":      {root + strings.Repeat("A", 26) + "/", nil},
		"part of the token":  {u.address[:len(u.address)-2] + "/", nil},
		"a foreign host":     {u.address, host("example.test:" + address.Port())},
		"a host like ours":   {u.address, host("127.0.0.1.example.test:" + address.Port())},
		"a foreign origin":   {u.address, origin("http://example.test")},
		"another local port": {u.address, origin("http://127.0.0.1:1")},
		"a file's origin":    {u.address, origin("null")},
	} {
		for path, method := range map[string]string{"": "GET", "state": "GET", "command": "POST"} {
			status, text := u.request(method, c.base+path, `{"do": "step"}`, c.change)
			if status != http.StatusForbidden || strings.Contains(text, address.Path) {
				t.Errorf("%s /%s with %s: %d %.80s", method, path, name, status, text)
			}
		}
	}
	u.expect("w.time", "0")
	for _, change := range []func(*http.Request){
		nil, host("localhost:" + address.Port()), origin("http://" + address.Host),
	} {
		if status, _ := u.request("GET", u.address, "", change); status != http.StatusOK {
			t.Errorf("the page's own request: %d", status)
		}
	}
}

func TestThePageCannotSendLua(t *testing.T) {
	u := viewing(t, ":view")
	for _, command := range []string{
		`{"do": "eval", "value": "x = 1"}`, `x = 1`, `{"do": "seek", "value": "x = 1"}`, `{"do": "speed", "value": -1}`,
	} {
		if status, _ := u.request("POST", u.address+"command", command, nil); status != http.StatusBadRequest {
			t.Errorf("%s: %d", command, status)
		}
	}
	for command, want := range map[string]string{
		`"name": "move", "value": "x = 1"`:    "rule move is a function: change it at the prompt",
		`"name": "gravity", "value": "x = 1"`: "rule gravity: got string, want number",
		`"name": "width", "value": -1`:        "rule width: got -1, want a positive number",
		`"name": "width", "world": 7`:         "this world is no longer shown",
	} {
		if u.send(`{"do": "rule", ` + command + `}`); u.state().Error != want {
			t.Errorf("%s: the page shows %q, want %q", command, u.state().Error, want)
		}
	}
	u.expect("x, w.rules.width", "nil\t1000")
}

func TestAShortRunPlaysSlowly(t *testing.T) {
	for entry, want := range map[string]float64{
		"w:step(6)":                      30,
		"w:run()":                        30,
		"w.rules.max_steps = 6; w:run()": 2,
	} {
		u := viewing(t, "w = sim.asteroids.sample(); "+entry+"; sim.view(w)")
		if got := u.state().Speed; got != want {
			t.Errorf("%s: %g steps a second, want %g", entry, got, want)
		}
	}
}

func TestWorldsPlaySideBySideInSilence(t *testing.T) {
	u := viewing(t, `v = w:fork(); v.rules.gravity = 0.2; w.on.pop = function() print("noise") end; sim.view(w, v)`)
	u.send(`{"do": "speed", "value": 10000}`)
	u.send(`{"do": "play"}`)
	s := u.await(func(s state) bool { return !s.Playing })
	u.expect("w.done, v.done, w.time, v.time",
		fmt.Sprintf("true\ttrue\t%d\t%d", s.Worlds[0].Frame.Time, s.Worlds[1].Frame.Time))

	u.send(`{"do": "seek", "value": 20}`)
	u.send(`{"do": "back"}`)
	u.expect("w.time, v.time", "19\t19")
	run := u.state().Worlds[0].Run
	atEnd := s.Worlds[0]
	if run.Name != "Birds · w" || !slices.Equal(run.Marks, atEnd.Run.Marks) || run.Last != atEnd.Frame.Time {
		t.Errorf("going back lost the future: %+v", run)
	}
	if printed := u.enter("w:run()"); !strings.Contains(printed, "noise") || !strings.Contains(printed, " pops ") {
		t.Errorf("steps at the prompt print %q", printed)
	}
}

func TestThePageFollowsThePrompt(t *testing.T) {
	u := viewing(t, ":view")
	u.enter(":step 12")
	u.await(func(s state) bool { return s.Worlds[0].Frame.Time == 12 })
	u.enter(":load ricks")
	u.await(func(s state) bool { return s.Worlds[0].Run.Name == "Ricks · w" })
	u.expect("sim.view(sim.asteroids.sample())", "Open "+u.address+" in a browser.")
	u.await(func(s state) bool { return s.Worlds[0].Run.Name == "Asteroids" })
}

func TestSaveKeepsWhatThePageDid(t *testing.T) {
	u := viewing(t, "v = w:fork(); sim.view(w, v)")
	for range 9 {
		u.send(`{"do": "step"}`)
	}
	for _, command := range []string{
		`"seek", "value": 4`, `"rule", "world": 1, "name": "gravity", "value": 0.25`, `"step"`, `"step"`,
	} {
		u.send(`{"do": ` + command + `}`)
	}
	const probe = "w.time, v.time, w.bird.y, v.bird.y, v.rules.gravity"
	want := u.enter(probe)
	u.enter(":save state.lua")
	again := newUser(t)
	again.enter(":load " + u.dir + "/state.lua")
	again.expect(probe, want)
	if !strings.HasPrefix(want, "6\t6\t") {
		t.Errorf("the state was %q", want)
	}
}

func TestAFaultInDrawingPauses(t *testing.T) {
	u := viewing(t, `w.on.draw = function(canvas, w) if w.time > 2 then w.bird.x = 0 end end; sim.view(w)`)
	u.send(`{"do": "play"}`)
	if s := u.await(func(s state) bool { return !s.Playing }); !strings.Contains(s.Error, "read-only") {
		t.Errorf("error = %q", s.Error)
	}
	u.enter("w.on.draw = nil")
	u.await(func(s state) bool { return s.Error == "" })
}

func TestPauseStopsAStuckStep(t *testing.T) {
	u := viewing(t, `w.rules.move = function() while true do end end; sim.view(w)`)
	u.send(`{"do": "play"}`)
	answered := make(chan struct{})
	go func() {
		for {
			select {
			case <-answered:
				return
			case <-time.After(600 * time.Millisecond):
				u.request("POST", u.address+"command", `{"do": "pause"}`, nil)
			}
		}
	}()
	s := u.await(func(s state) bool { return s.Error != "" })
	answered <- struct{}{}
	if !strings.Contains(s.Error, "the step was undone") {
		t.Errorf("error = %q", s.Error)
	}
	u.expect("w.time", "0")
}

func TestTabsThatNeverReadDoNotStallThePrompt(t *testing.T) {
	u := viewing(t, swarm(2000)+"sim.view(w)")
	address, _ := url.Parse(u.address)
	u.send(`{"do": "play"}`)
	for tab := range 4 {
		connection, err := net.Dial("tcp", address.Host)
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close()
		// These ask for far more than the socket's buffers hold.
		request := "GET " + address.Path + "state HTTP/1.1\r\nHost: " + address.Host + "\r\n\r\n"
		fmt.Fprint(connection, strings.Repeat(request, 100))
		if tab%2 == 0 {
			connection.Close()
		}
	}
	for _, time := range []int{5, 10, 15} {
		u.await(func(s state) bool { return s.Worlds[0].Frame.Time >= time })
		u.expect("1 + 1", "2")
	}
}

// BenchmarkState measures the program's share of a frame: a step and the state that follows.
func BenchmarkState(b *testing.B) {
	u := viewing(b, swarm(1000)+"sim.view(w)")
	for b.Loop() {
		u.send(`{"do": "step"}`)
		u.request("GET", u.address+"state", "", nil)
	}
}
