package gametest

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"simrepl/sim"
	st "simrepl/sim/internal/simtest"
)

func TestSamplesHaveEveryKindOfEvent(t *testing.T) {
	for _, game := range st.Games() {
		w := st.Sample(game)
		st.OK(t, w.Run())
		for _, kind := range game.EventNames() {
			if w.Count(kind) == 0 {
				t.Errorf("the sample of %s has no %s", game.Name, kind)
			}
		}
	}
}

func TestSavedWorldRunsTheSame(t *testing.T) {
	for _, game := range st.Games() {
		w := awkward(game)
		texts := st.Must(st.Save(w))
		loaded := st.Load(game, texts...)
		st.Equal(t, st.Must(st.Save(loaded)), texts)
		st.OK(t, differ(game.Name, world{loaded}.describe(), world{w}.describe()))
		for _, rule := range game.Rules {
			value, _ := w.RuleValue(rule)
			st.OK(t, loaded.SetRule(rule.Name, value))
		}
		st.OK(t, w.Step(100), loaded.Step(100), differ(game.Name, world{loaded}.describe(), world{w}.describe()))
	}
}

// awkward returns a large world in which hardly any sum or product is exact.
func awkward(game *sim.Game) *sim.World {
	source := rand.NewPCG(3, 4)
	whole := func(low, high int) int { return low + int(source.Uint64()%uint64(high-low+1)) }
	number := func(low, high int) float64 { return float64(whole(997*low, 997*high)) / 997 }
	files := make([]strings.Builder, len(game.Files))
	line := func(file int, fields ...any) {
		files[file].WriteString(strings.ReplaceAll(fmt.Sprintln(fields...), " ", "|"))
	}
	var rules map[string]any
	for i := range 400 {
		switch name := fmt.Sprint("n", i); game.Name {
		case "birds":
			rules = map[string]any{"width": 9000, "height": 9000, "gravity": 0.013, "min_speed": 2.1, "pop_dx_factor": 0.93, "pop_dy_factor": -0.87}
			line(0, name, number(20, 8900), number(20, 8900), number(1, 9), number(-9, 9), number(-9, 9))
			for range 8 {
				line(1, name, number(0, 9000), number(0, 9000), number(1, 9))
			}
		case "ricks":
			rules = map[string]any{"max_steps": 500, "capture_factor": 0.37}
			neighbour := func() string { return fmt.Sprint("n", whole(0, 60)) }
			line(0, name, whole(1, 7), whole(50, 900), whole(50, 900), neighbour(), neighbour(), neighbour(), neighbour(), whole(1, 999), whole(1, 999))
			line(1, name, whole(50, 900), whole(50, 900), whole(3, 30), number(-90, 90), number(-90, 90))
		default:
			rules = map[string]any{"stop_on_collision": false, "max_steps": 2000}
			x, y := number(0, 600), number(0, 600)
			line(0, name, number(-1, 1)/3, number(-1, 1)/3, x, y, x+number(4, 9), y+number(-1, 1), x+number(-1, 1), y+number(4, 9))
		}
	}
	var texts []string
	for i := range files {
		texts = append(texts, files[i].String())
	}
	w := st.Load(game, texts...)
	for name, value := range rules {
		check(w.SetRule(name, value))
	}
	return w
}

// The hashes cover every bit of every body and event, so a processor that fused
// a multiplication with an addition would change them. Run this with GOAMD64=v3 too.
func TestLongRunsAreTheSameEverywhere(t *testing.T) {
	t.Parallel()
	for game, want := range map[string]string{
		"birds":     "time 297516, 1924 events, f00adbcf4db9c2e5",
		"ricks":     "time 500, 3590 events, 78a57eb4810febfc",
		"asteroids": "time 2000, 1362 events, 7412b1970470fa9b",
	} {
		w, hash := awkward(st.Game(game)), sha256.New()
		w.Output = hash
		st.OK(t, w.Run(), st.Err(fmt.Fprint(hash, world{w}.describe())))
		st.Equal(t, fmt.Sprintf("%s: time %d, %d events, %.8x", game, w.Time(), w.EventCount(), hash.Sum(nil)), game+": "+want)
	}
}

// Under -race this also shows that forks share nothing that changes.
func TestForksRunOnGoroutinesOfTheirOwn(t *testing.T) {
	forSeeds(t, 3, func(book *rulebook, seed int) {
		life := func(w *sim.World, seed int) []string {
			r := seeded(seed, 3)
			for range 6 {
				check(w.Step(r.IntN(8)))
				book.act(world{w}, r)
				must(w.Rewind(r.IntN(5)))
			}
			return append(world{w}.describe(), must(w.Transcript()))
		}
		born := func() *sim.World {
			w, _ := book.newWorld(seed, 120)
			w.Quiet = true
			life(w, 99)
			return w
		}
		worlds := []*sim.World{born()}
		for i := range 3 {
			worlds = append(worlds, must(worlds[i/2].Fork()))
		}
		lives := make([][]string, len(worlds))
		var running sync.WaitGroup
		for i, w := range worlds {
			running.Go(func() { lives[i] = life(w, i) })
		}
		running.Wait()
		for i := range worlds {
			check(differ("fork", lives[i], life(born(), i)))
		}
	})
}
