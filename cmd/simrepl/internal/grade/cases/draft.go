package cases

import (
	"io"
	"math/rand/v2"
	"strconv"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
	"simrepl/sim/decimal"
)

// A draft is the text of a game's input files, in the game's order.
type draft []string

// A drafter invents small worlds that are full of close calls.
type drafter struct {
	lab    *misread.Lab
	source *rand.PCG
	rules  *sim.World // a world with the values in force
}

// inventors holds, by game, what drafts a world. A draft is nil if it would break the handout's assumptions.
func inventors() map[string]func(*drafter) (draft, error) {
	return map[string]func(*drafter) (draft, error){
		"birds":     (*drafter).birds,
		"ricks":     (*drafter).ricks,
		"asteroids": (*drafter).asteroids,
	}
}

// between returns a whole number from low to high. Unlike the methods of
// rand.Rand, it gives the same numbers in every release of Go.
func (d *drafter) between(low, high int) int {
	return low + int(d.source.Uint64()>>11%uint64(max(high-low+1, 1)))
}

// multiple returns a multiple of unit from low to high.
func (d *drafter) multiple(unit, low, high float64) float64 {
	return unit * float64(d.between(int(low/unit), int(high/unit)))
}

func (d *drafter) oneIn(n int) bool { return d.between(1, n) == 1 }

func (d *drafter) sign() float64 { return pick(d, -1.0, 1) }

func pick[T any](d *drafter, choices ...T) T { return choices[d.between(0, len(choices)-1)] }

func shuffle[T any](d *drafter, list []T) {
	for i := range list {
		j := d.between(0, i)
		list[i], list[j] = list[j], list[i]
	}
}

// value returns a numeric rule as the flags set it.
func (d *drafter) value(name string) float64 {
	rule, _ := d.lab.Game.Rule(name) // the names are the game's own
	value, _ := d.rules.RuleValue(rule)
	return value.(float64)
}

// record returns a line of an input file.
func record(fields ...any) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		if x, ok := field.(float64); ok {
			texts[i] = decimal.Plain(x + 0)
		} else {
			texts[i] = field.(string)
		}
	}
	return strings.Join(texts, "|") + "\n"
}

// load reads a draft as a student's program would have to.
func (files draft) load(game *sim.Game) (*sim.World, error) {
	paths := make([]string, len(files))
	for i := range files {
		paths[i] = strconv.Itoa(i)
	}
	return game.Load(nil, func(path string) (io.ReadCloser, error) {
		i, err := strconv.Atoi(path)
		return io.NopCloser(strings.NewReader(files[i])), err
	}, paths...)
}
