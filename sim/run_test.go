package sim_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"simrepl/sim"
	"simrepl/sim/birds"
	"simrepl/sim/internal/simtest"
)

// largeBirds returns a world with a long transcript.
func largeBirds() *sim.World {
	random := rand.New(rand.NewPCG(3, 4))
	var flock, pigs strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&flock, "B%d|%d|500|1|%d|9\n", i, 100+random.IntN(800), random.IntN(9)-4)
		fmt.Fprintf(&pigs, "P%d|%d|%d|1\n", i, random.IntN(1000), random.IntN(1000))
	}
	return simtest.Load(birds.Game, flock.String(), pigs.String())
}

func TestALargeRunPrintsWhatItsStepsWould(t *testing.T) {
	for _, first := range []int{0, 70} {
		w, stepped := largeBirds(), largeBirds()
		got, want := simtest.Listen(w), simtest.Listen(stepped)
		simtest.OK(t, w.Step(first), w.Run(), stepped.Step(math.MaxInt))
		simtest.Equal(t, got.String(), want.String())
	}
}

func TestALargeRunThatIsStoppedPrintsItsWholeSteps(t *testing.T) {
	w := largeBirds()
	printed := simtest.Listen(w)
	w.Meter = &simtest.Fuse{Left: 150_000}
	if err := w.Run(); !errors.Is(err, simtest.ErrBlown) || w.Time() == 0 {
		t.Fatalf("got %v at time %d", err, w.Time())
	}
	w.Meter = nil
	simtest.Equal(t, printed.String(), simtest.Must(w.Transcript()))
}

func TestALargeRunReportsAFailedWrite(t *testing.T) {
	w := largeBirds()
	unread, out := io.Pipe()
	w.Output = out
	simtest.OK(t, unread.Close())
	if err := w.Run(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
