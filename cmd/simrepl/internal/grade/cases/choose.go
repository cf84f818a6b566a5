// Package cases writes a few small worlds that together expose every known misreading.
//
// It has the game's inventor draft worlds, runs the misreadings on them, and
// keeps few enough to cover all: if it can, each by a world in which no other
// misreading prints the same.
package cases

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/luabind"
	"simrepl/scripts"
	"simrepl/sim"
)

// The bounds of the search. They count work, not time, so that a seed gives the same cases everywhere.
const (
	maxDrafts   = 3000
	maxWorlds   = 600         // that one misreading is tried on
	maxExposing = 40          // worlds that expose it, in search of one that singles it out
	maxSteps    = 5000        // of a case
	overtime    = 300         // steps that a misreading may go on after the right run has ended
	usualEvents = 15          // of a case, unless the rules make all longer
	budget      = 150_000_000 // instructions, for the runs and again for the inventor
)

// A suite is the cases of a game.
type suite struct {
	game      scripts.Game
	cases     []*world
	catalogue []*misread.Misreading
	failed    map[*misread.Misreading]error // those that could not be run
}

// A chooser is the search for a suite.
type chooser struct {
	suite
	lab      *misread.Lab
	inventor *inventor // nil if the sample is the only world

	worlds   []*world
	studied  []*world // those on which every misreading has been run
	drafts   int
	spent    int64
	rejected error // why a draft last failed
}

// choose finds the cases for a seed. The game's inventor runs in r.
func choose(lab *misread.Lab, r *luabind.Runtime, seed uint64) (*suite, error) {
	catalogue, err := lab.Catalogue()
	switch {
	case err != nil:
		return nil, err
	case len(lab.Game.Files) == 0:
		return nil, fmt.Errorf("%s reads no files, so there are no cases to write", lab.Game.Name)
	case len(catalogue) == 0:
		return nil, fmt.Errorf("%s has no misreadings to expose (give some with --misreadings)", lab.Game.Name)
	}
	c := &chooser{
		suite: suite{game: lab.Game, catalogue: catalogue, failed: map[*misread.Misreading]error{}},
		lab:   lab,
	}
	defer misread.CollectLessOften()()
	if script, found := lab.GameScript("invent.lua"); found {
		c.inventor, err = newInventor(lab, r, script, seed)
	} else {
		err = c.addSample()
	}
	if err != nil {
		return nil, err
	}

	for _, goal := range []int{exposed, singledOut} {
		for _, m := range catalogue {
			if err := c.pursue(m, goal); err != nil {
				return nil, err
			}
		}
	}
	if len(c.worlds) == 0 {
		none := fmt.Errorf("under these rules no small world ends within %d steps", maxSteps)
		return nil, errors.Join(none, c.rejected)
	}
	c.cases = cover(c.studied)
	return &c.suite, nil
}

// pursue sees to it, if it can, that some studied world is worth goal for m.
func (c *chooser) pursue(m *misread.Misreading, goal int) error {
	var likelyTwins []*misread.Misreading // are run first, to be done with a world sooner
	best := 0
	for _, w := range c.studied {
		best = max(best, w.worth(m))
		if w.exposes(m) {
			likelyTwins = append(likelyTwins, w.twins(m, c.catalogue)...)
		}
	}
	if best != goal-1 { // it is reached, or out of reach
		return nil
	}
	exposing := 0
	for i := 0; i < maxWorlds && exposing < maxExposing && c.failed[m] == nil && c.canGoOn(); i++ {
		w, err := c.world(i)
		if w == nil {
			return cmp.Or(err, c.lab.Stopped())
		}
		c.run(w, m)
		if !w.exposes(m) {
			continue
		}
		others := slices.Concat(likelyTwins, c.catalogue)
		twin := slices.IndexFunc(others, func(other *misread.Misreading) bool {
			c.run(w, other)
			return goal == singledOut && w.areTwins(m, other)
		})
		if twin < 0 {
			c.studied = append(c.studied, w)
			break
		}
		likelyTwins = append(likelyTwins, others[twin])
		exposing++
	}
	return c.lab.Stopped()
}

func (c *chooser) canGoOn() bool { return c.spent <= budget && c.lab.Stopped() == nil }

// run makes sure that m has been run on w, or has failed.
func (c *chooser) run(w *world, m *misread.Misreading) {
	if _, done := w.wrong[m]; done || c.failed[m] != nil {
		return
	}
	hash := sha256.New()
	_, spent, err := c.lab.Run(misread.Trial{
		Bodies:      w.bodies,
		Misreadings: []*misread.Misreading{m},
		Allowance:   w.allowance,
		Watch: func(run *sim.World, printed []byte) bool {
			hash.Write(printed)
			return run.Time() < w.steps+overtime
		},
	})
	c.spent += spent
	if err == nil {
		w.wrong[m] = digest(hash.Sum(nil))
		return
	}
	c.failed[m] = err
	for _, other := range c.worlds {
		delete(other.wrong, m)
	}
}

// world returns the i-th usable world, or nil if there are no more.
func (c *chooser) world(i int) (*world, error) {
	for ; i >= len(c.worlds); c.drafts++ {
		if c.inventor == nil || c.inventor.spent > budget || c.drafts == maxDrafts || !c.canGoOn() {
			return nil, nil
		}
		draft, err := c.inventor.invent()
		if err != nil {
			return nil, err
		}
		if draft == nil {
			continue
		}
		shortOnesAreRare := c.drafts > 20*(len(c.worlds)+5)
		if err := c.add(draft, shortOnesAreRare); err != nil {
			c.rejected = err
		}
	}
	return c.worlds[i], nil
}

func (c *chooser) addSample() error {
	sample, err := c.game.Sample(nil)
	if err != nil {
		return fmt.Errorf("there is no invent.lua to make worlds, and %w", err)
	}
	return c.add(sample, true)
}

// add keeps a draft if the right run ends and, unless it may be long, is short enough for a person to follow.
func (c *chooser) add(draft *sim.World, mayBeLong bool) error {
	w, err := save(c.game, draft)
	if err != nil {
		return err
	}
	keep := func(run *sim.World, printed []byte) bool {
		w.expected = append(w.expected, printed...)
		return run.Time() < maxSteps
	}
	run, spent, err := c.lab.Run(misread.Trial{Bodies: w.bodies, Allowance: misread.Allowance(0), Watch: keep})
	c.spent += spent
	if err == nil && run.Done() && (mayBeLong || run.EventCount() <= usualEvents) {
		w.steps = run.Time()
		w.allowance = misread.Allowance(spent)
		w.right = sha256.Sum256(w.expected)
		c.worlds = append(c.worlds, w)
	}
	return err
}
