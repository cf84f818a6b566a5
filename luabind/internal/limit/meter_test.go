package limit

import (
	"errors"
	"testing"
)

func TestWithin(t *testing.T) {
	m := NewMeter(Limits{MaxInstructions: 250})
	defer m.Close()
	forever := func() error {
		for {
			if err := m.Spend(1); err != nil {
				return err
			}
		}
	}
	if spent, err := m.Within(100, func() error { return m.Spend(40) }); spent != 40 || err != nil {
		t.Errorf("got %d, %v", spent, err)
	}
	if spent, err := m.Within(150, forever); spent != 151 || !errors.Is(err, ErrAllowance) || m.Spend(1) != nil {
		t.Errorf("got %d, %v, and then %v", spent, err, m.Err())
	}
	if _, err := m.Within(150, forever); !errors.As(err, new(*Stop)) || m.Err() == nil {
		t.Errorf("past the run's own limit: got %v", err)
	}
}
