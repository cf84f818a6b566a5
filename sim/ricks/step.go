package ricks

import "simrepl/sim"

// step does the three passes over the free Ricks. Any rule or handler may remove one.
func step(s *sim.Step) {
	for id := range s.Joined(Rick) {
		s.Work(1)
		if isFree(s, id) {
			travel(s, id)
		}
	}
	if s.InPlay(Rick) > 1 {
		eachClashingPair(s, clash)
	}
	for id := range s.Joined(Rick) {
		if isFree(s, id) && tooSlow.Call(s, id) {
			capture(s, id)
		}
	}
}

func outcome(s *sim.Step) string {
	switch {
	case s.InPlay(Rick) == 0:
		return allCaught
	case float64(s.Time()) >= s.Value(maxSteps):
		return timeIsUp
	}
	return ""
}

func isFree(s *sim.Step, id int) bool { return s.State(Rick, id) == Free }

// travel moves a Rick, crashes him into an obstacle, and takes him over an edge.
func travel(s *sim.Step, id int) {
	rick := ricks.Ref(s, id)
	move.Call(s, rick)
	if !isFree(s, id) {
		return
	}
	if obstacle, ok := firstObstacleHit(s, rick); ok {
		crash(s, sim.At{ID: id, Point: obstacle})
	}
	if !isFree(s, id) {
		return
	}
	if crossed := edge.Call(s, rick); crossed != sim.None {
		takePortal(s, id, crossed)
	}
}

func crash(s *sim.Step, at sim.At) {
	event := s.Begin(crashEvent, at.ID).Set("x", at.Point.X).Set("y", at.Point.Y)
	bounce.Call(s, at)
	event.Happen()
}

func takePortal(s *sim.Step, id, edge int) {
	event := s.Begin(portalEvent, id).Set("edge", float64(edge))
	here := boards.At(s, ricks.At(s, id).board.id(s))
	arrive(s, id, here.edges[edge])
	event.Happen()
}

// arrive puts a Rick at the portal of a board.
func arrive(s *sim.Step, id int, to link) {
	board := to.id(s)
	r := editRick(s, id)
	r.board = link(board)
	r.at = boards.At(s, board).portal
	forgetUses(s)
}

func clash(s *sim.Step, a, b int) {
	event := s.Begin(clashEvent, a, b)
	for _, id := range [...]int{a, b} {
		if isFree(s, id) {
			sendHome.Call(s, id)
		}
	}
	event.Happen()
}

func capture(s *sim.Step, id int) {
	s.SetState(Rick, id, Caught)
	caught.Of(s).Append(int32(id))
	s.Begin(captureEvent, id).Happen()
}
