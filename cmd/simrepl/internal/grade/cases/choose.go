// Package cases writes a few small worlds that together expose every known misreading.
//
// It drafts worlds that are built around exact ties, runs the misreadings on
// them, and keeps few enough to cover all: if it can, each by a world in which
// no other misreading prints the same.
package cases

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
)

// The bounds of the search. They count work, not time, so that a seed gives the same cases everywhere.
const (
	maxDrafts    = 3000
	maxWorlds    = 600         // that one misreading is tried on
	maxRivalries = 40          // worlds that expose it, in search of one that singles it out
	maxSteps     = 5000        // of a case
	usualEvents  = 15          // of a case, unless the rules make all longer
	budget       = 150_000_000 // instructions
)

// A digest stands for what a run printed.
type digest [sha256.Size]byte

// A world is a candidate for a case.
type world struct {
	files     draft
	bodies    *sim.World
	expected  []byte
	right     digest
	steps     int
	allowance int64
	wrong     map[*misread.Misreading]digest // of those that have been run on it
}

// A chooser is the search for cases.
type chooser struct {
	*drafter
	invent    func(*drafter) (draft, error)
	catalogue []*misread.Misreading
	failed    map[*misread.Misreading]error

	worlds   []*world
	studied  []*world // those on which every misreading has been run
	drafts   int
	spent    int64
	rejected error // why the rules last failed on a draft
}

// A suite is the result.
type suite struct {
	game      *sim.Game
	cases     []*world
	catalogue []*misread.Misreading
	failed    map[*misread.Misreading]error
}

// choose finds the cases for a seed.
func choose(lab *misread.Lab, seed uint64) (*suite, error) {
	c := &chooser{
		drafter: &drafter{lab: lab, source: rand.NewPCG(seed, 1)},
		invent:  inventors()[lab.Game.Name], failed: map[*misread.Misreading]error{},
	}
	if c.invent == nil {
		return nil, fmt.Errorf("there is no way yet to invent worlds of %s", lab.Game.Name)
	}
	var err error
	if c.catalogue, err = lab.Catalogue(); err != nil {
		return nil, err
	}
	if err := c.readValues(); err != nil {
		return nil, err
	}
	for _, alone := range []bool{false, true} {
		for _, m := range c.catalogue {
			if err := c.seek(m, alone); err != nil {
				return nil, err
			}
		}
	}
	if len(c.worlds) == 0 {
		return nil, errors.Join(fmt.Errorf("under these rules no small world ends within %d steps", maxSteps), c.rejected)
	}
	return &suite{lab.Game.Game, c.cover(), c.catalogue, c.failed}, nil
}

// readValues finds the value rules in force. A rules file may count on bodies, so it is given the sample's.
func (c *chooser) readValues() error {
	sample, err := c.lab.Game.Sample(nil)
	if err != nil {
		return err
	}
	c.rules, _, err = c.lab.Run(misread.Trial{Bodies: sample, Watch: func(*sim.World, []byte) bool { return false }})
	return err
}

// world returns the i-th usable world, or nil if there are no more.
func (c *chooser) world(i int) (*world, error) {
	for ; i >= len(c.worlds); c.drafts++ {
		if c.drafts == maxDrafts || c.spent > budget {
			return nil, nil
		}
		files, err := c.invent(c.drafter)
		if err == nil && files != nil {
			err = c.admit(files)
		}
		if err != nil {
			return nil, err
		}
	}
	return c.worlds[i], nil
}

// admit keeps a draft if the right run is short enough for a person to follow.
func (c *chooser) admit(files draft) error {
	bodies, err := files.load(c.lab.Game.Game)
	if err != nil {
		c.rejected = err
		return nil
	}
	var text bytes.Buffer
	w, spent, err := c.lab.Run(misread.Trial{Bodies: bodies, Allowance: misread.Allowance(0), Watch: func(w *sim.World, printed []byte) bool {
		text.Write(printed)
		return w.Time() < maxSteps
	}})
	if c.spent += spent; err != nil {
		c.rejected = err
		return c.lab.Stopped()
	}
	if long := w.EventCount() > usualEvents; w.Done() && (!long || c.drafts > 20*(len(c.worlds)+5)) {
		c.worlds = append(c.worlds, &world{
			files, bodies, text.Bytes(), sha256.Sum256(text.Bytes()), w.Time(), misread.Allowance(spent), map[*misread.Misreading]digest{},
		})
	}
	return nil
}

// run makes sure that m has been run on w. A run that outlasts the right one has differed, so it is cut short.
func (c *chooser) run(w *world, m *misread.Misreading) error {
	if _, done := w.wrong[m]; done || c.failed[m] != nil {
		return nil
	}
	const overtime = 300
	text := sha256.New()
	_, spent, err := c.lab.Run(misread.Trial{
		Bodies: w.bodies, Misreadings: []*misread.Misreading{m}, Allowance: w.allowance,
		Watch: func(run *sim.World, printed []byte) bool {
			text.Write(printed)
			return run.Time() < w.steps+overtime
		},
	})
	if c.spent += spent; err != nil {
		c.failed[m] = err
		for _, other := range c.worlds {
			delete(other.wrong, m)
		}
		return c.lab.Stopped()
	}
	w.wrong[m] = digest(text.Sum(nil))
	return nil
}

func (w *world) exposes(m *misread.Misreading) bool {
	printed, run := w.wrong[m]
	return run && printed != w.right
}

// twins lists the other misreadings that are known to print the same as m.
func (w *world) twins(m *misread.Misreading, among []*misread.Misreading) []*misread.Misreading {
	return slices.DeleteFunc(slices.Clone(among), func(other *misread.Misreading) bool {
		printed, run := w.wrong[other]
		return other == m || !run || printed != w.wrong[m]
	})
}

func (w *world) singlesOut(m *misread.Misreading, among []*misread.Misreading) bool {
	return w.exposes(m) && len(w.twins(m, among)) == 0
}

// seek studies worlds until one exposes m or, with alone, singles it out.
func (c *chooser) seek(m *misread.Misreading, alone bool) error {
	var rivals []*misread.Misreading
	for _, w := range c.studied {
		if w.exposes(m) {
			twins := w.twins(m, c.catalogue)
			if !alone || len(twins) == 0 {
				return nil
			}
			rivals = append(rivals, twins...)
		}
	}
	if alone && rivals == nil {
		return nil
	}
	for i, exposed := 0, 0; i < maxWorlds && exposed < maxRivalries && c.failed[m] == nil && c.spent <= budget; i++ {
		w, err := c.world(i)
		if w == nil {
			return err
		}
		if err := c.run(w, m); err != nil {
			return err
		} else if !w.exposes(m) {
			continue
		}
		exposed++
		for _, others := range [][]*misread.Misreading{rivals, c.catalogue} { // the likely twins first
			for _, other := range others {
				if err := c.run(w, other); err != nil {
					return err
				}
				if alone && len(w.twins(m, []*misread.Misreading{other})) > 0 {
					rivals = append(rivals, other)
					break
				}
			}
			if alone && !w.singlesOut(m, c.catalogue) {
				break
			}
		}
		if !alone || w.singlesOut(m, c.catalogue) {
			c.studied = append(c.studied, w)
			return nil
		}
	}
	return nil
}

// cover picks studied worlds, the most useful first, until the rest add nothing.
func (c *chooser) cover() (chosen []*world) {
	grade := func(w *world, m *misread.Misreading) int {
		switch {
		case w.singlesOut(m, c.catalogue):
			return 2
		case w.exposes(m):
			return 1
		}
		return 0
	}
	gain := func(w *world, others []*world) (sum int) {
		for _, m := range c.catalogue {
			best := 0
			for _, other := range others {
				best = max(best, grade(other, m))
			}
			sum += max(grade(w, m)-best, 0)
		}
		return sum
	}
	for {
		var next *world
		most := 0
		for _, w := range c.studied {
			if n := gain(w, chosen); n > most {
				next, most = w, n
			}
		}
		if next == nil {
			break
		}
		chosen = append(chosen, next)
	}
	for i := len(chosen) - 1; i >= 0; i-- { // later picks may have made an earlier one needless
		if rest := slices.Delete(slices.Clone(chosen), i, i+1); gain(chosen[i], rest) == 0 {
			chosen = rest
		}
	}
	return chosen
}
