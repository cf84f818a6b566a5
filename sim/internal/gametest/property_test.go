package gametest

import (
	"flag"
	"strings"
	"testing"

	"simrepl/sim"
	"simrepl/sim/internal/simtest"
)

var effort = flag.Int("effort", 1, "multiplies the number of random worlds")

// forSeeds runs a property on every game, with a number of seeds.
func forSeeds(t *testing.T, seeds int, property func(book *rulebook, seed int)) {
	t.Parallel()
	for _, book := range rulebooks() {
		t.Run(book.game.Name, func(t *testing.T) {
			t.Parallel()
			for seed := range seeds * *effort {
				if err := catch(func() { property(book, seed) }); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
		})
	}
}

// crowd returns how many bodies a seed's world has: mostly a few, sometimes enough to need an index.
func crowd(seed, most int) int {
	if seed%20 == 19 {
		return most
	}
	return seed % 20
}

func (book *rulebook) newWorld(seed, n int) (*sim.World, *strings.Builder) {
	w := book.game.New()
	book.build(world{w}, seeded(seed, 0), n)
	return w, simtest.Listen(w)
}

func TestGameEqualsModel(t *testing.T) {
	forSeeds(t, 120, func(book *rulebook, seed int) {
		n, steps := crowd(seed, 150), 80
		if book.game.Name == "birds" {
			n, steps = crowd(seed, 1500), 400
		}
		w, printed := book.newWorld(seed, n)
		m := newModel(book)
		m.forgetful = true
		book.build(m, seeded(seed, 0), n)
		check(w.Step(steps))
		check(m.run(steps))
		check(differ("world", world{w}.describe(), m.describe()))
		check(differText("output", printed.String(), m.transcript()))
		check(differText("transcript", must(w.Transcript()), m.transcript()))
	})
}

// The indexes must keep up with handlers that move, add and remove bodies in the middle of a step.
func TestCrowdWithHandlersEqualsModel(t *testing.T) {
	forSeeds(t, 6, func(book *rulebook, seed int) {
		w, m := book.game.New(), newModel(book)
		m.forgetful = true
		for _, s := range []stage{world{w}, m} {
			book.build(s, seeded(seed, 0), 100)
			for _, kind := range book.game.EventNames() {
				s.SetRule("on."+kind, script(func(s stage, _ args) any {
					if _, events, _ := s.Clock(); kind != "pop" || events%2 == 0 {
						book.edit(s, seeded(seed, events))
					}
					return nil
				}))
			}
		}
		check(w.Step(30))
		check(m.run(30))
		check(differ("world", world{w}.describe(), m.describe()))
	})
}

func TestCallingTheBuiltinRulesChangesNothing(t *testing.T) {
	forSeeds(t, 40, func(book *rulebook, seed int) {
		native, want := book.newWorld(seed, crowd(seed, 30))
		scripted, got := book.newWorld(seed, crowd(seed, 30))
		r := seeded(seed, 1)
		for _, name := range book.functionRules() {
			if seed%2 == 0 || r.IntN(2) == 0 {
				world{scripted}.SetRule(name, script(func(s stage, a args) any { return s.Builtin(name, a) }))
			}
		}
		check(native.Step(60))
		check(scripted.Step(60))
		check(differ("world", world{scripted}.describe(), world{native}.describe()))
		check(differText("output", got.String(), want.String()))
	})
}
