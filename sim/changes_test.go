package sim_test

import (
	"errors"
	"testing"

	"simrepl/sim/birds"
	st "simrepl/sim/internal/simtest"
)

func TestChangesCountsEditsButNotSteps(t *testing.T) {
	w := st.Sample(birds.Game)
	before := w.History().Changes()
	if err := w.Step(50); err != nil || w.History().Changes() != before {
		t.Errorf("steps made %d changes: %v", w.History().Changes()-before, err)
	}
	if err := errors.Join(w.Seed(1), w.SetRule("gravity", 1)); err != nil {
		t.Fatal(err)
	}
	if _, err := w.Seek(0); err != nil || w.History().Changes() != before+2 {
		t.Errorf("got %d changes, want 2: %v", w.History().Changes()-before, err)
	}
}
