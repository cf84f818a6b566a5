package asteroids_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/geom"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/testenv"
)

const (
	headOn = "Ceres|1|0|0|0|2|0|2|2|0|2\nVesta|0|0|10|0|12|0|12|2|10|2"
	plus   = "Wide|0|0|0|4|9|4|9|5|0|5\nTall|0|0|4|0|5|0|5|9|4|9"
)

func TestTouchIsACollision(t *testing.T) {
	w := st.Load(asteroids.Game, headOn)
	st.OK(t, w.Run())
	st.Equal(t, st.Must(w.Transcript()), `Num asteroids 2:
Ceres (1.0,1.0)
Vesta (11.0,1.0)
....
Time 8: Ceres at (9.0,1.0) collides with Vesta at (11.0,1.0)
Time 8: Simulation ended with 1 collision
`)
	st.Equal(t, st.Whys(w), []string{
		"Ceres collides with Vesta (rule collides): the vertex (10,0) of Ceres is inside Vesta or on its boundary",
		"The run ends: there was a collision, and stop_on_collision is true",
	})
}

func TestOnlyOverlapCatchesAPlus(t *testing.T) {
	for rule, want := range map[string]string{
		"vertex":  "The run ends: time 1000 >= max_steps 1000",
		"overlap": "Wide collides with Tall (rule collides): their edges cross, though no vertex of either is in the other",
	} {
		w := st.Load(asteroids.Game, plus)
		st.OK(t, w.SetRule("collision", rule), w.Run())
		st.Equal(t, w.Event(0).Why(), want)
	}
}

func TestRunGoesOnAfterACollisionIsMended(t *testing.T) {
	w := st.Load(asteroids.Game, headOn)
	st.OK(t, w.Run(), st.Find(w, "Ceres").Set("name", "Pallas"))
	st.Equal(t, w.Outcome(), "collision")
	st.OK(t, st.Find(w, "Pallas").Set("dx", -1), w.Run())
	st.Equal(t, st.Must(st.Last(w).Text()), "Time 1000: Simulation ended with 1 collision")
}

func TestMovingKeepsTheShapeAndReadsBackExactly(t *testing.T) {
	ceres := st.Find(st.Load(asteroids.Game, headOn), "Ceres")
	st.OK(t, ceres.Set("x", 0.1), st.Err(ceres.Call("move", 0, 4)))
	st.Equal(t, ceres.Position(), geom.Point{X: 0.1, Y: 5})
	st.Equal(t, st.Must(ceres.Get("start")), any(ceres.Position()))
	st.Equal(t, st.Must(ceres.Get("vertices")).([]geom.Point)[0], geom.Point{X: -0.9, Y: 4})
	st.Equal(t, []any{st.Must(ceres.Call("contains", 0, 6)), st.Must(ceres.Call("contains", 0, 6.000000000000001))}, []any{true, false})
}

func TestFileRefusesWhatIsNotConvex(t *testing.T) {
	for line, want := range map[string]string{
		"Dent|0|0|0|0|4|0|4|4|2|1|0|4":  "the polygon is not convex: it has a dent at vertex 4 (2,1)",
		"Star|0|0|0|0|5|3|-1|3|4|0|2|5": "the outline crosses itself at or after the edge to vertex 2 (5,3); list the vertices in order around the polygon",
		"Flat|0|0|0|0|1|1|2|2":          "the polygon has no area: all its vertices lie on one line",
		"Twice|0|0|0|0|4|0|4|0|0|4":     "repeated vertex: vertex 3 (4,0) is the same as vertex 2",
	} {
		st.Refused(t, st.Err(st.Read(asteroids.Game, headOn+"\n"+line)), "asteroids.txt:3: "+want)
	}
}

func TestMovePastTheLimitIsRefused(t *testing.T) {
	const past = "the position of asteroid Ceres: 1000000000000002 is past the limit of ±1e15"
	w := st.Load(asteroids.Game, headOn)
	ceres := st.Find(w, "Ceres")
	st.Refused(t, st.Err(ceres.Call("move", 1e15, 0)), past)
	st.OK(t, ceres.Set("dx", 5e14))
	st.Refused(t, w.Run(), past+"\nat time 2; the step was undone, and the world is as it was at time 1")
}

func TestKnownPolygonPairs(t *testing.T) {
	text, cases := string(st.Must(os.ReadFile(testenv.Shared(t, "geometry/convex-pairs.txt")))), 0
	for line := range strings.Lines(text) {
		fields := strings.Split(line, "|")
		if strings.HasPrefix(line, "#") {
			continue
		}
		cases++
		for rule, want := range map[string]bool{"overlap": fields[2] != "apart", "vertex": fields[3] != "none"} {
			w := asteroids.Game.New()
			for _, outline := range fields[4:] {
				st.Must(w.Add("asteroid", sim.Fields{"vertices": points(strings.Fields(outline))}))
			}
			if st.OK(t, w.SetRule("collision", rule), w.Step(1)); w.Done() != want {
				t.Errorf("%s, %s: got collision %v", fields[0], rule, w.Done())
			}
		}
	}
	st.Equal(t, cases > 0, true)
}

func points(numbers []string) (points []geom.Point) {
	for i := 0; i < len(numbers); i += 2 {
		points = append(points, geom.Point{X: st.Must(strconv.ParseFloat(numbers[i], 64)), Y: st.Must(strconv.ParseFloat(numbers[i+1], 64))})
	}
	return points
}

func TestNoCollisionIsMissedAfterARuleChanges(t *testing.T) {
	const approaching = "A|1|0|0|40|5|51|0|60\nB|0|0|-25.5|0|99|3|74.5|102"
	for rule, want := range map[string]int{"collides": 14, "move": 19} {
		w := st.Load(asteroids.Game, approaching)
		st.OK(t, w.Step(1), w.SetRule(rule, func(sim.Args) (any, error) { return nil, nil }), w.Step(5))
		st.OK(t, w.SetRule(rule, nil), w.Run())
		st.Equal(t, w.Time(), want)
	}

	w := st.Load(asteroids.Game, plus)
	st.OK(t, w.Step(1), w.SetRule("collision", "overlap"), w.Run())
	st.Equal(t, w.Time(), 2)
}
