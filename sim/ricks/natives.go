package ricks

import (
	"fmt"

	"simrepl/sim"
)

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
