package check

import (
	"hash/maphash"

	"simrepl/cmd/simrepl/internal/misread"
	"simrepl/sim"
)

// A search looks for the misreadings that reproduce the student's results.
type search struct {
	*comparison
	lab   *misread.Lab
	trial misread.Trial
	seed  maphash.Seed
	spent int64

	// Those in rough need the student to have printed fewer decimals, too.
	exact, rough []candidate
	untried      []Untried
	unfinished   bool // there were too many pairs to try
}

// A candidate is a misreading, or a pair, whose run has all the student's results.
type candidate struct {
	misreadings []*misread.Misreading
	cutOff      bool // the run goes on where the output stops
}

// A trace sums up a run for as long as it agreed with the student's output.
type trace struct {
	text  uint64
	state uint64
}

// try runs misreadings until they first differ from the student's output.
func (s *search) try(misreadings ...*misread.Misreading) (trace, error) {
	f := &follower{comparison: s.comparison}
	var text, state maphash.Hash
	text.SetSeed(s.seed)
	state.SetSeed(s.seed)
	trial := s.trial
	trial.Misreadings = misreadings
	trial.Watch = func(w *sim.World, printed []byte) bool {
		text.Write(printed)
		return f.watch(w, printed)
	}
	w, spent, err := s.lab.Run(trial)
	if s.spent += spent; err != nil {
		return trace{}, err
	}
	maphash.WriteComparable(&state, w.Time())
	for b := range w.Moving() {
		maphash.WriteComparable(&state, [...]any{b.Position(), b.Velocity()})
	}
	switch found := (candidate{misreadings, f.cutOff != nil}); {
	case f.differs != nil || len(misreadings) == 0:
	case f.rough:
		s.rough = append(s.rough, found)
	default:
		s.exact = append(s.exact, found)
	}
	return trace{text.Sum64(), state.Sum64()}, nil
}

// run tries each misreading and, unless one is enough or pairs is false, each pair.
func (s *search) run(pairs bool) error {
	catalogue, err := s.lab.Catalogue()
	if err != nil {
		return err
	}
	s.seed = maphash.MakeSeed()
	right, err := s.try()
	if err != nil {
		return err
	}
	budget := 12 * s.trial.Allowance
	var sound []*misread.Misreading
	matters := map[*misread.Misreading]bool{} // alone, it changes the run by the student's first wrong result
	for _, m := range catalogue {
		if s.spent > budget {
			s.unfinished = true
			return nil
		}
		switch t, err := s.try(m); {
		case s.lab.Stopped() != nil:
			return s.lab.Stopped()
		case err != nil:
			s.untried = append(s.untried, Untried{m.Name, firstLine(err)})
		default:
			sound, matters[m] = append(sound, m), t != right
		}
	}
	// With whole numbers throughout, nearly any pair fits that has a rough single in it.
	if len(s.exact)+len(s.rough) > 0 || !pairs {
		return nil
	}
	for i, a := range sound {
		for _, b := range sound[i+1:] {
			if !matters[a] && !matters[b] {
				continue
			}
			if s.unfinished = s.spent > budget; s.unfinished {
				return nil
			}
			if _, err := s.try(a, b); err != nil && s.lab.Stopped() != nil { // two that do not go together explain nothing
				return s.lab.Stopped()
			}
		}
	}
	return nil
}
