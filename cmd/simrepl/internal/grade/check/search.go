package check

import (
	"hash/maphash"
	"runtime/debug"
	"slices"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
)

// searchAllowances is the work that trying the misreadings may take, in allowances of one run.
const searchAllowances = 12

// A search looks for the misreadings that reproduce the student's results.
type search struct {
	lab     *misread.Lab
	trial   misread.Trial
	student *student
	hash    maphash.Hash // one for all runs, so that its sums can be compared
	spent   int64        // instructions

	exact      []candidate
	rounded    []candidate // these need the student to have printed fewer decimals, too
	untried    []Untried
	unfinished bool // there were too many to try
}

// A candidate is a misreading, or a pair, whose run has all the student's results.
type candidate struct {
	misreadings []*misread.Misreading
	cutOff      bool // the run goes on where the output stops
}

// A summary is what the run of one misreading, or of none, showed for as long as it agreed with the output.
type summary struct {
	misreading *misread.Misreading
	hash       uint64   // of the text and the bodies after every step
	progress   int      // how many of the student's records and listings it has
	tests      []string // the rules that it changes which test something
	otherRules []string // and the others
	allEvents  bool     // it has the student's events and no more, and differs only in the ending
}

// run tries each misreading and, unless one is enough or pairs is false, each pair.
func (s *search) run(pairs bool) error {
	catalogue, err := s.lab.Catalogue()
	if err != nil {
		return err
	}
	// Each run is garbage at once, and with so small a heap the collector would take a third of the time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	right, err := s.summarize()
	if err != nil {
		return err
	}
	var singles []*summary
	for _, m := range catalogue {
		if !s.mayGoOn() {
			return s.lab.Stopped()
		}
		single, err := s.summarize(m)
		if err != nil {
			s.untried = append(s.untried, Untried{Name: m.Name, Reason: misread.Reason(err)})
			continue
		}
		single.misreading = m
		singles = append(singles, single)
	}
	if pairs && len(s.exact)+len(s.rounded) == 0 {
		s.tryPairs(singles, right)
	}
	return s.lab.Stopped()
}

func (s *search) tryPairs(singles []*summary, right *summary) {
	for i, a := range singles {
		for _, b := range singles[i+1:] {
			if !mayCombine(a, b, right) {
				continue
			}
			if !s.mayGoOn() {
				return
			}
			_, _ = s.try(nil, a.misreading, b.misreading) // two that fail together explain nothing
		}
	}
}

// mayGoOn is asked before each run. If the budget is spent, it marks the search as unfinished.
func (s *search) mayGoOn() bool {
	s.unfinished = s.spent > searchAllowances*s.trial.Allowance
	return !s.unfinished && s.lab.Stopped() == nil
}

// try runs misreadings until they first differ from the student's output. It adds each step to hash, if not nil.
func (s *search) try(hash *maphash.Hash, misreadings ...*misread.Misreading) (*comparison, error) {
	c := &comparison{student: s.student}
	trial := s.trial
	trial.Misreadings = misreadings
	trial.Watch = func(w *sim.World, printed []byte) bool {
		if hash != nil {
			hashStep(hash, w, printed)
		}
		return c.watch(w, printed)
	}
	_, spent, err := s.lab.Run(trial)
	s.spent += spent
	if err != nil || c.wrong != nil || len(misreadings) == 0 {
		return c, err
	}
	found := candidate{misreadings: misreadings, cutOff: c.cutOff != nil}
	if c.lostFraction {
		s.rounded = append(s.rounded, found)
	} else {
		s.exact = append(s.exact, found)
	}
	return c, nil
}

func hashStep(hash *maphash.Hash, w *sim.World, printed []byte) {
	maphash.WriteComparable(hash, w.Time())
	hash.Write(printed)
	for b := range w.Moving() {
		maphash.WriteComparable(hash, b.Position())
		maphash.WriteComparable(hash, b.Velocity())
	}
}

// summarize tries one misreading, or none.
func (s *search) summarize(misreadings ...*misread.Misreading) (*summary, error) {
	s.hash.Reset()
	c, err := s.try(&s.hash, misreadings...)
	if err != nil {
		return nil, err
	}
	sum := &summary{hash: s.hash.Sum64(), progress: c.records + c.listings}
	if d := c.wrong; d != nil && d.part == inEvents && (d.event == nil || d.event.kind == finishKind) {
		sum.allEvents = c.next().kind == finishKind
	}
	for _, rule := range s.lab.Game.Rules {
		if _, changed := c.w.RuleValue(rule); !changed {
			continue
		}
		if rule.Builtin != nil && rule.Builtin.Result != nil {
			sum.tests = append(sum.tests, rule.Name)
		} else {
			sum.otherRules = append(sum.otherRules, rule.Name)
		}
	}
	return sum, nil
}

// changesOnlyTests reports whether a misreading changes tests and, as far as its run shows, nothing else.
func (s *summary) changesOnlyTests(right *summary) bool {
	return s.hash == right.hash && !slices.Equal(s.tests, right.tests) && slices.Equal(s.otherRules, right.otherRules)
}

// mayCombine reports whether two misreadings could together get further than the right run.
func mayCombine(a, b, right *summary) bool {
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

// best returns the candidates that account best for the output.
func (s *search) best() []candidate {
	found := s.exact
	if len(found) == 0 {
		found = s.rounded
	}
	// One that ends where the output does is a better account than one that needs it to be cut off.
	whole := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.cutOff })
	if len(whole) > 0 {
		return whole
	}
	return found
}
