package birds_test

import (
	"strings"
	"testing"

	"simrepl/sim"
	"simrepl/sim/birds"
	st "simrepl/sim/internal/simtest"
)

func TestRulesAtTheirLimits(t *testing.T) {
	const farPig = "Far|900|900|1"
	for name, c := range map[string]struct {
		birds, pigs string
		rules       map[string]any
		whys        []string // after the first bird's start
	}{
		"a touch pops, the first pig in the file, and one a step": {"B|100|100|5|0|10", "P|100|135|20\nQ|100|125|10", nil, []string{
			"B pops P (rule hits): distance 25.0 <= 5 + 20", "B pops Q (rule hits): distance 5.0 <= 5 + 10", "The run ends: no pig is left",
		}},
		"a slow bird moves once, and stops rather than leaves": {"B|5|100|5|-6|0", farPig, nil, []string{
			"B stops (rule too_slow): speed 6.0 <= 6", "The run ends: no bird is left, and some pigs are",
		}},
		"the last pop is followed by the stop, and by no start": {"B|100|100|5|8|0\nC|1|1|1|9|9", "P|110|100|1", nil, []string{
			"B pops P (rule hits): distance 2.0 <= 5 + 1", "B stops (rule too_slow): speed 4.0 <= 6", "The run ends: no pig is left",
		}},
		"touching an edge is inside": {"L|15|50|5|-10|0\nD|50|15|5|0|-10\nR|985|50|5|10|0\nU|50|985|5|0|10", farPig, map[string]any{"launch_delay": 3}, []string{
			"L leaves (rule outside): x -5.0 - radius 5 < 0",
			"D starts (rule launch_delay): pigs are left, and the bird before went at time 2, 3 or more steps ago",
			"D leaves (rule outside): y -5.0 - radius 5 < 0",
			"R starts (rule launch_delay): pigs are left, and the bird before went at time 7, 3 or more steps ago",
			"R leaves (rule outside): x 1005.0 + radius 5 > 1000",
			"U starts (rule launch_delay): pigs are left, and the bird before went at time 12, 3 or more steps ago",
			"U leaves (rule outside): y 1005.0 + radius 5 > 1000",
			"The run ends: no bird is left, and some pigs are",
		}},
		"a bird that hovers gets tired": {"B|100|100|5|0|0", farPig, map[string]any{"min_speed": -1}, []string{
			"B stops (rule max_flight): steps flown 100000 >= 100000", "The run ends: no bird is left, and some pigs are",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := st.Load(birds.Game, c.birds, c.pigs)
			for rule, value := range c.rules {
				st.OK(t, w.SetRule(rule, value))
			}
			st.OK(t, w.Run())
			st.Equal(t, st.Whys(w)[1:], c.whys)
		})
	}
}

func TestEmptyWorldsEndAtTimeZero(t *testing.T) {
	for pigs, want := range map[string]string{
		"":        "Time 0: All pigs are popped. The birds win!",
		"P|1|1|1": "Time 0: No more birds. The pigs win!\nRemaining pigs:\nP",
	} {
		w := st.Load(birds.Game, "", pigs)
		st.OK(t, w.Run())
		st.Equal(t, st.Texts(w), []string{want})
	}
}

func TestStepPastTheLimitIsRefused(t *testing.T) {
	w := st.Load(birds.Game, "B|100|100|5|600000000000000|0", "P|1|1|1")
	st.OK(t, w.SetRule("width", 1e15))
	st.Refused(t, w.Run(), "the position of bird B: 1200000000000100 is past the limit of ±1e15\n"+
		"at time 2; the step was undone, and the world is as it was at time 1")
}

func TestSaveWritesTheBodiesInPlay(t *testing.T) {
	w := st.Load(birds.Game, "B|100|100|5|8|0\nC|50.1|50|1|9|9", "P|110|100|1\nQ|900|10|1")
	st.OK(t, w.Step(2))
	st.Equal(t, st.Must(st.Save(w)), []string{"C|59.1|59|1|9|9\n", "Q|900|10|1\n"})
}

func TestRewindPutsAMovedPigBackInTheBirdsWay(t *testing.T) {
	w := st.Load(birds.Game, "B|100|100|5|10|0", "P|200|100|5\nQ|900|900|1")
	st.OK(t, w.Step(2))
	for y := 500; y < 520; y++ {
		st.OK(t, st.Find(w, "P").Set("y", y), w.Step(1))
	}
	for _, world := range []*sim.World{st.Must(w.Fork()), w} {
		st.OK(t, st.Err(world.Seek(1)), world.Run())
		st.Equal(t, world.Count("pop"), 1)
	}
}

// Each new radius searches the index again, until that leaves out the popped pigs.
func TestRewindBringsBackPigsThatTheIndexLeftOut(t *testing.T) {
	const heap = 100
	w := st.Load(birds.Game, "B|100|100|5|0|0", strings.Repeat("P|100|100|1\n", heap)+"Far|900|900|1")
	st.OK(t, w.SetRule("min_speed", -1), w.Step(heap))
	for i := range 30 {
		st.OK(t, st.Find(w, "B").Set("radius", 6+i), w.Step(1))
	}
	for _, world := range []*sim.World{st.Must(w.Fork()), w} {
		st.OK(t, st.Err(world.Seek(0)), world.Step(heap))
		st.Equal(t, world.Count("pop"), heap)
	}
}

func TestBirdThatGrowsPopsEveryPigThatItReaches(t *testing.T) {
	w := st.Load(birds.Game, "B|100|100|5|0|0", "P|150|100|1\nQ|50|100|1")
	st.OK(t, w.SetRule("min_speed", -1), w.Step(1), st.Find(w, "B").Set("radius", 60), w.Step(2))
	st.Equal(t, w.Count("pop"), 2)
}
