package check

import (
	"hash/maphash"
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
)

// searchAllowances is the work that trying the misreadings may take, in allowances of one run.
const searchAllowances = 12

// A search looks for the misreadings that reproduce the student's results.
type search struct {
	*checker
	seed  maphash.Seed
	spent int64 // instructions

	found      []*attempt // those that have all the student's results
	untried    []Untried
	unfinished bool // there were too many to try
}

// An attempt is what the run of some misreadings showed for as long as it agreed with the output.
type attempt struct {
	misreadings []*misread.Misreading
	cutOff      bool // the run goes on where the output stops
	rounded     bool // it needs the student to have printed fewer decimals, too

	hash       uint64   // of the text and the bodies after every step, but not of a pair
	progress   int      // how many of the student's events and listings it has
	allEvents  bool     // it has the student's events and no more, and differs only in the ending
	tests      []string // the rules that it changes which test something
	otherRules []string // and the others
}

// run tries each misreading and, unless one is enough or pairs is false, each pair.
func (s *search) run(pairs bool) error {
	catalogue, err := s.lab.Catalogue()
	if err != nil {
		return err
	}
	defer misread.CollectLessOften()()
	right, err := s.try()
	if err != nil {
		return err
	}
	var singles []*attempt
	for i := 0; i < len(catalogue) && s.mayGoOn(); i++ {
		single, err := s.try(catalogue[i])
		if err != nil {
			s.untried = append(s.untried, Untried{Name: catalogue[i].Name, Reason: misread.Reason(err)})
		} else {
			singles = append(singles, single)
		}
	}
	if pairs && len(s.found) == 0 {
		for i, a := range singles {
			for _, b := range singles[i+1:] {
				if mayCombine(a, b, right) && s.mayGoOn() {
					_, _ = s.try(a.misreadings[0], b.misreadings[0]) // two that fail together explain nothing
				}
			}
		}
	}
	return s.lab.Stopped()
}

// mayGoOn is asked before each run. If the budget is spent, it marks the search as unfinished.
func (s *search) mayGoOn() bool {
	s.unfinished = s.spent > searchAllowances*s.right.allowance
	return !s.unfinished && s.lab.Stopped() == nil
}

// try runs misreadings until they first differ from the student's output.
func (s *search) try(misreadings ...*misread.Misreading) (*attempt, error) {
	c := &comparison{student: s.student}
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	w, spent, err := s.runWith(misreadings, func(w *sim.World, printed []byte) bool {
		if len(misreadings) < 2 {
			hashStep(&hash, w, printed)
		}
		return c.watch(w, printed)
	})
	s.spent += spent
	if err != nil {
		return nil, err
	}
	a := &attempt{
		misreadings: misreadings, cutOff: c.cutOff != nil, rounded: c.lostFraction != nil,
		hash: hash.Sum64(), progress: c.events + c.listings,
	}
	if d := c.wrong; d != nil {
		next := c.next()
		a.allEvents = next != nil && next.kind == finishKind && d.record().kind == finishKind
	} else if len(misreadings) > 0 {
		s.found = append(s.found, a)
	}
	for _, rule := range s.lab.Game.Rules {
		_, changed := w.RuleValue(rule)
		if changed && rule.Builtin != nil && rule.Builtin.Result != nil {
			a.tests = append(a.tests, rule.Name)
		} else if changed {
			a.otherRules = append(a.otherRules, rule.Name)
		}
	}
	return a, nil
}

func hashStep(hash *maphash.Hash, w *sim.World, printed []byte) {
	maphash.WriteComparable(hash, w.Time())
	hash.Write(printed)
	for b := range w.Moving() {
		maphash.WriteComparable(hash, b.Position())
		maphash.WriteComparable(hash, b.Velocity())
	}
}

// changesOnlyTests reports whether a misreading changes tests and, as far as its run shows, nothing else.
func (a *attempt) changesOnlyTests(right *attempt) bool {
	return a.hash == right.hash && !slices.Equal(a.tests, right.tests) && slices.Equal(a.otherRules, right.otherRules)
}

// mayCombine reports whether two misreadings could together get further than the right run.
func mayCombine(a, b, right *attempt) bool {
	if a.allEvents && b.changesOnlyTests(right) || b.allEvents && a.changesOnlyTests(right) {
		return false // a test changes the ending only by way of the events
	}
	if slices.ContainsFunc(a.tests, func(test string) bool { return slices.Contains(b.tests, test) }) {
		return true // two changes to one test can do what neither does
	}
	// One that changes nothing by then cannot start the difference, or mend the other's too early one.
	switch right.hash {
	case a.hash:
		return b.hash != right.hash && b.progress >= right.progress
	case b.hash:
		return a.progress >= right.progress
	}
	return true
}

// best returns the attempts that account best for the output: if possible, with no rounding, and then with no cut.
func (s *search) best() []*attempt {
	exact := avoid(s.found, func(a *attempt) bool { return a.rounded })
	return avoid(exact, func(a *attempt) bool { return a.cutOff })
}

// avoid returns the attempts without the weak ones, unless all are weak.
func avoid(attempts []*attempt, weak func(*attempt) bool) []*attempt {
	if rest := slices.DeleteFunc(slices.Clone(attempts), weak); len(rest) > 0 {
		return rest
	}
	return attempts
}
