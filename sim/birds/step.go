package birds

import "simrepl/sim"

func step(s *sim.Step) {
	turn := turns.Of(s)
	if turn.bird != sim.None {
		fly(s, turn)
	}
	if turn.bird == sim.None {
		launch(s)
	}
}

func outcome(s *sim.Step) string {
	switch {
	case s.InPlay(Pig) == 0:
		return birdsWin
	case s.InPlay(Bird) == 0:
		return pigsWin
	}
	return ""
}

// launch starts the next bird, if none is flying, pigs are left and the delay is over.
func launch(s *sim.Step) {
	turn := turns.Of(s)
	for turn.bird == sim.None && s.InPlay(Pig) > 0 && turn.next < s.Joined(Bird) {
		if turn.goneAt >= 0 && float64(s.Time()-turn.goneAt) < s.Value(launchDelay) {
			return
		}
		bird := turn.next
		turn.next++
		if s.State(Bird, bird) == Waiting {
			s.SetState(Bird, bird, Flying)
			turn.bird = bird
			turn.flown = 0
			s.Begin(startEvent, bird).Set("previous_gone", float64(turn.goneAt)).Happen()
		}
	}
}

// fly does one step of a bird's flight. Any rule or handler may remove the bird, which ends its turn.
func fly(s *sim.Step, turn *turn) {
	bird := birds.Ref(s, turn.bird)
	turn.flown++
	move.Call(s, bird)
	if turn.bird == sim.None {
		return
	}
	strike.Call(s, bird)
	if turn.bird == sim.None {
		return
	}
	slow := tooSlow.Call(s, bird)
	if turn.bird == sim.None {
		return
	}
	switch {
	case slow:
		land(s, bird.ID, Stopped)
		s.Begin(stopEvent, bird.ID).Happen()
	case float64(turn.flown) >= s.Value(maxFlight):
		land(s, bird.ID, Stopped)
		s.Begin(stopEvent, bird.ID).Set("tired_after", float64(turn.flown)).Happen()
	case outside.Call(s, bird):
		land(s, bird.ID, Left)
		s.Begin(leaveEvent, bird.ID).Happen()
	}
}

func pop(s *sim.Step, bird, pig int) {
	event := s.Begin(popEvent, bird, pig)
	event.Set("distance", birds.At(s, bird).distance(pigs.At(s, pig)))
	s.SetState(Pig, pig, Popped)
	nearby.Of(s).forget(pig)
	deflect.Call(s, sim.Pair{A: bird, B: pig})
	event.Happen()
}

func land(s *sim.Step, bird int, state sim.State) {
	s.SetState(Bird, bird, state)
	endTurn(s)
}

func endTurn(s *sim.Step) {
	turn := turns.Of(s)
	turn.bird = sim.None
	turn.goneAt = s.Time()
}
