package check

import (
	"hash/maphash"
	"runtime/debug"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
	"simrepl/sim/geom"
)

// A search looks for the misreadings that reproduce the student's results.
type search struct {
	*comparison
	lab   *misread.Lab
	trial misread.Trial
	spent int64

	// Those in rough need the student to have printed fewer decimals, too.
	exact, rough []candidate
	untried      []Untried
	unfinished   bool // there were too many to try
}

// A candidate is a misreading, or a pair, whose run has all the student's results.
type candidate struct {
	misreadings []*misread.Misreading
	cutOff      bool // the run goes on where the output stops
}

// A probe is what the run of one misreading, or of none, showed for as long as it agreed with the output.
type probe struct {
	misreading *misread.Misreading
	hash       uint64 // of the text and the bodies after every step
	progress   int    // how many of the student's records and listings it has
	tests      uint64 // a bit for each test among the rules that it replaces
	others     uint64 // and for each other rule
	allEvents  bool   // it has the student's events and no more, and differs only in the ending
}

// try runs misreadings until they first differ from the student's output. After each step it calls look, if not nil.
func (s *search) try(look func(w *sim.World, printed []byte), misreadings ...*misread.Misreading) (*follower, error) {
	f := &follower{comparison: s.comparison}
	trial := s.trial
	trial.Misreadings = misreadings
	trial.Watch = func(w *sim.World, printed []byte) bool {
		if look != nil {
			look(w, printed)
		}
		return f.watch(w, printed)
	}
	_, spent, err := s.lab.Run(trial)
	s.spent += spent
	switch found := (candidate{misreadings, f.cutOff != nil}); {
	case err != nil || f.differs != nil || len(misreadings) == 0:
	case f.rough:
		s.rough = append(s.rough, found)
	default:
		s.exact = append(s.exact, found)
	}
	return f, err
}

// probe tries one misreading, or none.
func (s *search) probe(seed maphash.Seed, misreadings ...*misread.Misreading) (*probe, error) {
	p := &probe{}
	f, err := s.try(func(w *sim.World, printed []byte) {
		p.hash = p.hash*31 + maphash.Bytes(seed, printed)
		for b := range w.Moving() {
			p.hash = p.hash*31 + maphash.Comparable(seed, [...]geom.Point{b.Position(), b.Velocity()})
		}
	}, misreadings...)
	if err != nil {
		return nil, err
	}
	p.progress = f.next + f.listed
	if d := f.differs; d != nil && d.place == inEvents && (d.event == nil || d.event.kind == finishKind) {
		p.allEvents = f.student.records[f.next].kind == finishKind
	}
	for i, rule := range s.lab.Game.Rules {
		switch _, changed := f.w.RuleValue(rule); {
		case !changed:
		case rule.Builtin != nil && rule.Builtin.Result != nil:
			p.tests |= 1 << i
		default:
			p.others |= 1 << i
		}
	}
	return p, nil
}

// onlyTests reports whether p changes tests and, as far as its run shows, nothing else.
func (p *probe) onlyTests(right *probe) bool {
	return p.hash == right.hash && p.tests != right.tests && p.others == right.others
}

// mayCombine reports whether two misreadings could together get further than the right run.
// One that changes nothing by then cannot start the difference, or mend the other's too early one.
func mayCombine(a, b, right *probe) bool {
	switch idleA, idleB := a.hash == right.hash, b.hash == right.hash; {
	case a.allEvents && b.onlyTests(right), b.allEvents && a.onlyTests(right): // a test changes the ending only by way of the events
		return false
	case a.tests&b.tests != 0: // two changes to one test can do what neither does
		return true
	case idleA:
		return !idleB && b.progress >= right.progress
	case idleB:
		return a.progress >= right.progress
	}
	return true
}

// run tries each misreading and, unless one is enough or pairs is false, each pair.
func (s *search) run(pairs bool) error {
	catalogue, err := s.lab.Catalogue()
	if err != nil {
		return err
	}
	// Each run is garbage at once, and with so small a heap the collector would take a third of the time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	seed := maphash.MakeSeed()
	right, err := s.probe(seed)
	if err != nil {
		return err
	}
	budget := 12 * s.trial.Allowance
	var probes []*probe
	for _, m := range catalogue {
		if s.unfinished = s.spent > budget; s.unfinished {
			return nil
		}
		switch p, err := s.probe(seed, m); {
		case s.lab.Stopped() != nil:
			return s.lab.Stopped()
		case err != nil:
			s.untried = append(s.untried, Untried{m.Name, firstLine(err)})
		default:
			p.misreading = m
			probes = append(probes, p)
		}
	}
	if len(s.exact)+len(s.rough) > 0 || !pairs {
		return nil
	}
	for i, a := range probes {
		for _, b := range probes[i+1:] {
			if !mayCombine(a, b, right) {
				continue
			}
			if s.unfinished = s.spent > budget; s.unfinished {
				return nil
			}
			// Two that fail together explain nothing.
			if _, err := s.try(nil, a.misreading, b.misreading); err != nil && s.lab.Stopped() != nil {
				return s.lab.Stopped()
			}
		}
	}
	return nil
}
