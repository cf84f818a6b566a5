package ricks

import (
	"fmt"

	"simrepl/sim"
	"simrepl/sim/param"
)

// A link refers to a board. It is the board's id or, if negative, stands for a
// name that no board had yet when it was given, so that a script can build a
// world in any order.
type link int32

var (
	awaited  = sim.NewRows[string]() // the names that the links -1, -2 and so on stand for
	resolved = sim.NewVariable(0)    // how many of them no link stands for any more
)

func (l link) awaitedIndex() int { return int(-l - 1) }

func awaitedLink(index int) link { return link(-index - 1) }

func linkTo(s *sim.Step, name string) link {
	if id := s.Find(Board, name); id != sim.None {
		return link(id)
	}
	names := awaited.Of(s)
	names.Append(name)
	return awaitedLink(names.Len() - 1)
}

// lookUp returns the id of the board that l refers to, or l itself if there is none yet.
func (l link) lookUp(s *sim.Step) link {
	if l >= 0 {
		return l
	}
	if id := s.Find(Board, *awaited.Of(s).At(l.awaitedIndex())); id != sim.None {
		return link(id)
	}
	return l
}

// check returns an error unless there is a board that l refers to.
func (l link) check(s *sim.Step) error {
	if l.lookUp(s) < 0 {
		return s.NotFound(Board, l.name(s))
	}
	return nil
}

// id is lookUp for a board that must exist by now.
func (l link) id(s *sim.Step) int {
	if l < 0 {
		return l.awaitedID(s)
	}
	return int(l)
}

func (l link) awaitedID(s *sim.Step) int {
	if err := l.check(s); err != nil {
		s.Fail(err)
	}
	return int(l.lookUp(s))
}

func (l link) name(s *sim.Step) string {
	l = l.lookUp(s)
	if l < 0 {
		return *awaited.Of(s).At(l.awaitedIndex())
	}
	return s.Name(Board, int(l))
}

// renameAwaited keeps the links that found a board by its name leading to it under a new one.
func renameAwaited(s *sim.Step, board link, name string) {
	names := awaited.Of(s)
	for i := *resolved.Of(s); i < names.Len(); i++ {
		if awaitedLink(i).lookUp(s) == board {
			*names.Edit(i) = name
		}
	}
}

// resolveLinks turns every name that was awaited into its board, or fails.
func resolveLinks(s *sim.Step) {
	if *resolved.Of(s) == awaited.Of(s).Len() {
		return
	}
	for id := range s.Len(Board) {
		if s.State(Board, id) != sim.Removed {
			resolveEdges(s, id)
		}
	}
	for id := range s.Len(Rick) {
		if s.State(Rick, id) != sim.Removed {
			resolveRick(s, id)
		}
	}
	*resolved.Of(s) = awaited.Of(s).Len()
}

func resolveEdges(s *sim.Step, id int) {
	if err := checkEdges(s, id); err != nil {
		s.Fail(err)
	}
	for edge, l := range boards.At(s, id).edges {
		if l < 0 {
			boards.Edit(s, id).edges[edge] = l.lookUp(s)
		}
	}
}

func checkEdges(s *sim.Step, id int) error {
	for edge, l := range boards.At(s, id).edges {
		if err := l.check(s); err != nil {
			return fmt.Errorf("the %s edge of board %s: %w", edgeNames[edge], s.Name(Board, id), err)
		}
	}
	return nil
}

func resolveRick(s *sim.Step, id int) {
	if r := ricks.At(s, id); r.home >= 0 && r.board >= 0 {
		return
	}
	r := editRick(s, id)
	r.home = r.home.lookUp(s)
	r.board = r.board.lookUp(s)
	if err := min(r.home, r.board).check(s); err != nil {
		s.Fail(fmt.Errorf("the Rick of %s: %w", s.Name(Rick, id), err))
	}
	s.Rename(Rick, id, r.home.name(s))
}

// A linkField describes a field that takes a board or its name.
type linkField struct {
	param.Param
	kind      sim.KindID // of the body that has the field
	get       func(s *sim.Step, id int) link
	set       func(s *sim.Step, id int, to link)
	byDefault func(s *sim.Step, id int) link                // what assigning nil gives
	check     func(s *sim.Step, id int, board string) error // a further test, or nil
}

func (f linkField) field() *sim.Field {
	f.Type, f.Of = param.Link, "board"
	return &sim.Field{
		Param:     f.Param,
		GetNumber: func(s *sim.Step, id int) float64 { return float64(f.get(s, id).id(s)) },
		Get: func(s *sim.Step, id int) any {
			l := f.get(s, id).lookUp(s)
			if l < 0 {
				return l.name(s)
			}
			return s.Body(Board, int(l))
		},
		Prepare: func(s *sim.Step, id int, to any) (any, error) { return to, f.checkTarget(s, id, to) },
		Set:     f.assign,
	}
}

func (f *linkField) checkTarget(s *sim.Step, id int, to any) error {
	if f.check != nil {
		if err := f.check(s, id, sim.LinkName(to)); err != nil {
			return err
		}
	}
	switch to := to.(type) {
	case sim.Body:
		if to.State() == sim.Removed {
			return fmt.Errorf("%s was removed", to)
		}
	case string:
		// A Rick who is in the step needs his boards now; anyone else can wait.
		inStep := f.kind == Rick && id != sim.None && s.World().Busy()
		if inStep && s.Find(Board, to) == sim.None {
			return s.NotFound(Board, to)
		}
	}
	return nil
}

func (f *linkField) assign(s *sim.Step, id int, to any) {
	addUses(s, f.kind, id, -1)
	switch to := to.(type) {
	case sim.Body:
		f.set(s, id, link(to.ID()))
	case string:
		f.set(s, id, linkTo(s, to))
	default:
		f.set(s, id, f.byDefault(s, id))
	}
	addUses(s, f.kind, id, 1)
}

// A board has one native Rick at most, who bears its name.

func setHome(s *sim.Step, id int, home link) {
	r := editRick(s, id)
	r.home = home
	if isNew := s.Name(Rick, id) == ""; isNew {
		r.board = home
	}
	s.Rename(Rick, id, home.name(s))
}

// checkNoNative refuses a home that has another Rick than the given one.
func checkNoNative(s *sim.Step, id int, home string) error {
	if native := s.Find(Rick, home); native != sim.None && native != id {
		return fmt.Errorf("board %q has a Rick already, and a board has one native Rick at most", s.Name(Rick, native))
	}
	return nil
}

// nativeOf returns the Rick whose home is a board, even if he was removed.
func nativeOf(s *sim.Step, board int) (sim.Body, bool) {
	native, ok := s.World().FindKind(Rick, s.Name(Board, board))
	return native, ok && ricks.At(s, native.ID()).home.lookUp(s) == link(board)
}

// checkBoardName refuses another board's name, and one that would bring the board
// a second Rick, who was waiting for a home of that name.
func checkBoardName(s *sim.Step, board int, name string) error {
	if twin := s.Find(Board, name); twin != sim.None && twin != board {
		return fmt.Errorf("there is a board named %q already", s.Name(Board, twin))
	}
	if board == sim.None {
		return nil
	}
	if native, ok := nativeOf(s, board); ok && native.State() != sim.Removed {
		return checkNoNative(s, native.ID(), name)
	}
	return nil
}

func renameBoard(s *sim.Step, board int, name string) {
	if name == s.Name(Board, board) {
		return
	}
	if native, ok := nativeOf(s, board); ok {
		s.Rename(Rick, native.ID(), name)
	}
	renameAwaited(s, link(board), name)
	s.Rename(Board, board, name)
	forgetUses(s)
}
