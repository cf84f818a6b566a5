package ricks_test

import (
	"errors"
	"strings"
	"testing"

	"simrepl/sim"
	"simrepl/sim/geom"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/ricks"
)

const twoBoards = "Attic|1|500|500|barn|barn|BARN|attic|130|110\nbarn|2|200|200|attic|attic|attic|attic"

func addBoard(w *sim.World, name string, right any) (sim.Body, error) {
	return w.Add("board", sim.Fields{"name": name, "portal": geom.Point{X: 50, Y: 50}, "right": right})
}

func addRick(w *sim.World, home any) (sim.Body, error) {
	return w.Add("rick", sim.Fields{"home": home, "x": 960, "y": 100, "length": 10, "dx": 30})
}

func TestWhy(t *testing.T) {
	w := st.Load(ricks.Game, twoBoards, "attic|90|100|10|30|0\nbarn|10|300|10|-20|90")
	st.OK(t, w.Step(1))
	st.Equal(t, st.Whys(w), []string{
		"Rick of Attic crashes (rule hits): the obstacle at (130,110) is in his square, (120,100) to (130,110)",
		"Rick of barn leaves barn by the left edge for Attic (rule edge): x 0 <= 0",
		"Rick of Attic is caught (rule too_slow): speed 15.0 <= 2 * length 10",
	})

	w = st.Load(ricks.Game, twoBoards, "attic|460|490|10|30|0\nbarn|300|980|10|0|90")
	st.OK(t, w.SetRule("max_steps", 1), w.SetRule("capture_factor", 0), w.Run())
	st.Equal(t, st.Whys(w), []string{
		"Rick of barn leaves barn by the down edge for Attic (rule edge): y 1025 + length 10 >= 1000",
		"Rick of Attic and Rick of barn clash (rule clashes): both are in Attic, where the square (490,490) to (500,500) meets the square (500,500) to (510,510)",
		"The run ends: time 1 >= max_steps 1",
	})
}

func TestTruncationNeverPrintsMinusZero(t *testing.T) {
	w := st.Load(ricks.Game, twoBoards, "barn|0|300|1|-1|90")
	st.OK(t, w.Step(1))
	st.Equal(t, w.Event(0).String(), `portal {rick = "barn", from = "barn", to = "Attic", edge = "left", x = 0, y = 345, dx = -1, dy = 90}`)
}

func TestFileRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{twoBoards + "\nATTIC|1|5|5|barn|barn|barn|barn", "", `boards.txt:3: field 1 (name): there is a board named "Attic" already`},
		{"# a comment\nattic|1|5|5|attic|atic|attic|attic", "", `boards.txt:2: field 6 (up): there is no board "atic" (did you mean attic?)`},
		{twoBoards, "born|1|1|1|1|1", `ricks.txt:1: field 1 (board): there is no board "born" (did you mean barn?)`},
		{twoBoards, "barn|1|1|1|1|1\nBarn|2|2|2|2|2", `ricks.txt:2: field 1 (board): board "barn" has a Rick already, and a board has one native Rick at most`},
	} {
		st.Refused(t, st.Err(st.Read(ricks.Game, c[0], c[1])), c[2])
	}
	st.Refused(t, st.Err(st.Read(ricks.Game, twoBoards)), "ricks takes the boards file and the ricks file; got 1 file")
}

func TestWorldCanBeBuiltInAnyOrder(t *testing.T) {
	parts := []func(w *sim.World) error{
		func(w *sim.World) error { return st.Err(addRick(w, "ATTIC")) },
		func(w *sim.World) error { return st.Err(addBoard(w, "attic", "Barn")) },
		func(w *sim.World) error { return st.Err(addBoard(w, "barn", nil)) },
	}
	for _, order := range []string{"012", "021", "102", "120", "201", "210"} {
		w := ricks.Game.New()
		for _, i := range order {
			st.OK(t, parts[i-'0'](w))
		}
		st.OK(t, w.Step(1))
		first, _, _ := strings.Cut(st.Texts(w)[0], "\n")
		st.Equal(t, first, "Time 1: Rick of attic moved from attic board to barn board")
	}
}

func TestNameStillUnknownAtTheStepIsAnError(t *testing.T) {
	const undone = "\nat time 0; the step was undone, and the world is as it was at time 0"
	w := ricks.Game.New()
	attic := st.Must(addBoard(w, "attic", "atic"))
	st.Must(addRick(w, "attik"))
	st.Refused(t, w.Step(1), `the right edge of board attic: there is no board "atic" (did you mean attic?)`+undone)
	st.OK(t, attic.Set("right", nil))
	st.Refused(t, w.Step(1), `the Rick of attik: there is no board "attik" (did you mean attic?)`+undone)
	st.OK(t, attic.Set("name", "attik"), w.Step(1))
}

func TestUnknownNameGivenInAStepIsAnError(t *testing.T) {
	const undone = " at time 1; the step was undone, and the world is as it was at time 0"
	w := st.Load(ricks.Game, twoBoards, "barn|10|300|10|-20|90")
	st.OK(t, w.SetRule("move", func(a sim.Args) (any, error) { return nil, a.Body.Set("board", "born") }))
	st.Refused(t, w.Step(1), `rick.board: there is no board "born" (did you mean barn?)`+"\nin rule move"+undone)
	st.OK(t, w.SetRule("move", func(a sim.Args) (any, error) {
		return nil, errors.Join(a.Body.Set("x", 0), w.Body(ricks.Board, 1).Set("left", "born"))
	}))
	st.Refused(t, w.Step(1), `there is no board "born" (did you mean barn?)`+"\n"+undone[1:])
}

func TestRenamedBoardKeepsItsLinksAndItsOneRick(t *testing.T) {
	w := ricks.Game.New()
	rick, attic := st.Must(addRick(w, "barn")), st.Must(addBoard(w, "attic", "barn"))
	barn := st.Must(addBoard(w, "barn", nil))
	waiting := st.Must(addRick(w, "cellar"))
	st.Refused(t, barn.Set("name", "Attic"), `board.name: there is a board named "attic" already`)
	st.Refused(t, barn.Set("name", "cellar"), `board.name: board "cellar" has a Rick already, and a board has one native Rick at most`)
	st.OK(t, waiting.Remove(), barn.Set("name", "Barn"), barn.Set("name", "shed"), w.Step(1))
	st.Equal(t, []bool{st.Must(attic.Get("right")) == barn, st.Must(rick.Get("home")) == barn, st.Find(w, "SHED") == rick}, []bool{true, true, true})
	st.Refused(t, st.Err(addRick(w, barn)), `add_rick: home: board "shed" has a Rick already, and a board has one native Rick at most`)
}

func TestBoardInUseCannotBeRemoved(t *testing.T) {
	w := ricks.Game.New()
	barn := st.Must(addBoard(w, "barn", nil))
	attic, rick := st.Must(addBoard(w, "attic", barn)), st.Must(addRick(w, barn))
	st.Refused(t, barn.Remove(), "board barn is in use: the Rick of barn is in it or native to it")
	st.OK(t, rick.Remove())
	st.Refused(t, barn.Remove(), "board barn is in use: the right edge of attic leads to it")
	st.OK(t, attic.Set("right", nil), barn.Remove())
	st.Refused(t, attic.Set("up", barn), "board.up: board barn was removed")
	st.Must(addBoard(w, "barn", nil))
}

func TestUseOfABoardFollowsStepsRewindsAndNames(t *testing.T) {
	const rickInBarn = "board barn is in use: the Rick of attic is in it or native to it"
	w := ricks.Game.New()
	barn, attic := st.Must(addBoard(w, "barn", nil)), st.Must(addBoard(w, "attic", "barn"))
	st.Must(addRick(w, attic))
	recount := func() {
		st.Refused(t, attic.Remove(), "board attic is in use: the Rick of attic is in it or native to it")
	}
	recount()
	st.OK(t, w.Step(1), attic.Set("right", nil))
	st.Refused(t, barn.Remove(), rickInBarn)

	st.OK(t, w.Step(1), w.Body(ricks.Rick, 0).Set("board", attic), st.Err(w.Rewind(1)))
	st.Refused(t, barn.Remove(), rickInBarn)

	st.OK(t, attic.Set("up", "shed"))
	shed := st.Must(addBoard(w, "shed", nil))
	st.Refused(t, shed.Remove(), "board shed is in use: the up edge of attic leads to it")

	hut := st.Must(addBoard(w, "hut", nil))
	recount()
	st.OK(t, attic.Set("down", "cabin"), hut.Set("name", "cabin"))
	st.Refused(t, hut.Remove(), "board cabin is in use: the down edge of attic leads to it")
}

func TestObstacleAddedDuringARunIsHit(t *testing.T) {
	w := st.Load(ricks.Game, twoBoards, "barn|100|300|10|60|0")
	st.OK(t, w.Step(1), w.Body(ricks.Board, 1).Set("obstacles", []geom.Point{{X: 165, Y: 305}}), w.Step(1))
	st.Equal(t, w.Count("crash"), 1)
}

func TestRickWhomAHandlerMovesClashesInTheSameStep(t *testing.T) {
	const boards = "a|1|50|50|a|a|a|a\nb|1|50|50|b|b|b|b\nc|1|50|50|c|c|c|c\nd|1|50|50|d|d|d|d"
	move := st.Must(ricks.Game.Rule("move")).Builtin
	for start, meddle := range map[string]func(sim.Body) error{
		"c": func(c sim.Body) error { return errors.Join(c.Set("board", "d"), c.Set("x", 500)) },
		"d": func(c sim.Body) error { return st.Err(move.Call(c)) },
	} {
		w := st.Load(ricks.Game, boards, "a|9|9|1|0|0\nb|9|9|1|0|0\nc|300|300|1|100|0\nd|500|300|1|0|0")
		c := st.Find(w, "c")
		st.OK(t, st.Find(w, "b").Set("board", "a"), c.Set("board", start))
		st.OK(t, w.On("clash", func(sim.Event) error { return meddle(c) }), w.Step(1))
		st.Equal(t, w.Count("clash"), 2)
	}
}

func TestRickWhomHitsRemovesTakesNoPortal(t *testing.T) {
	w := st.Load(ricks.Game, twoBoards, "attic|960|100|10|30|0")
	st.OK(t, w.SetRule("hits", func(a sim.Args) (any, error) { return false, a.Body.Remove() }), w.Step(1))
	st.Equal(t, w.Count("portal"), 0)
}

func TestEdgeRuleMaySayFalse(t *testing.T) {
	w, answer := st.Load(ricks.Game, twoBoards, "barn|10|300|10|-20|90"), any(false)
	st.OK(t, w.SetRule("edge", func(sim.Args) (any, error) { return answer, nil }), w.Step(1))
	st.Equal(t, w.EventCount(), 0)
	answer = "lefft"
	st.Refused(t, w.Step(1), `rule edge returned the wrong value: unknown value "lefft" (did you mean left?)`+
		"\nin rule edge at time 2; the step was undone, and the world is as it was at time 1")
}

func TestCourseWordingListsNobodyAtAStepThatEndedTheRun(t *testing.T) {
	w := st.Load(ricks.Game, twoBoards, "barn|300|300|1|9|0")
	printed := st.Listen(w)
	st.OK(t, w.SetWording(st.Must(ricks.Game.Wording("course"))), w.SetRule("max_steps", 9), w.Run(), w.SetRule("max_steps", 20), w.Run())
	st.Equal(t, strings.Count(printed.String(), "End of time"), 1)
	st.Equal(t, st.Must(w.Transcript()), printed.String())
}

func TestStepPastTheLimitIsRefused(t *testing.T) {
	w := st.Load(ricks.Game, twoBoards, "barn|0|300|1|10|0")
	st.OK(t, w.Body(ricks.Board, 1).Set("gravity", 0x1p-47))
	st.Refused(t, w.Run(), "the position of rick barn: 1407374883553280 is past the limit of ±1e15\n"+
		"at time 1; the step was undone, and the world is as it was at time 0")
}

func TestSaveRefusesWhatAFileCannotHold(t *testing.T) {
	w := st.Load(ricks.Game, twoBoards, "barn|10|300|10|-20|90")
	st.OK(t, w.Step(1))
	st.Refused(t, st.Err(st.Save(w)), "the Rick of barn is in Attic, but a ricks file starts every Rick at home (w:reset() first)")
	st.OK(t, w.Body(ricks.Board, 1).Set("gravity", 0.5))
	st.Refused(t, st.Err(st.Save(w)), `record 2 ("barn") of the boards: field 2 (gravity): got "0.5", want a whole number`)
}
