package live

import (
	"context"
	"errors"
	"fmt"

	"simrepl/cmd/simrepl/internal/cli"
)

const fastest = 1e6 // steps a second

// A command is what the page asks for. None can carry Lua.
type command struct {
	Do    string
	World int    // for "rule", a position on the page
	Name  string // of the rule
	Value any
}

// obey carries out a command. Its error is for a command that the page would
// never send; one that a world refuses is shown on the page.
func (s *server) obey(ctx context.Context, c command) error {
	number, isNumber := c.Value.(float64)
	var work func() error
	switch {
	case c.Do == "pause":
		s.pause()
		return nil
	case c.Do == "speed" && isNumber && number > 0:
		s.update(func(now *status) { now.speed = min(number, fastest) })
		return nil
	case c.Do == "play":
		work = s.resume
	case c.Do == "step":
		s.pause()
		work = func() error { return s.step(1) }
	case c.Do == "back":
		s.pause()
		work = s.stepBack
	case c.Do == "seek" && isNumber:
		s.pause()
		work = func() error { return s.seekAll(int(max(0, min(number, 1<<53)))) }
	case c.Do == "rule":
		work = func() error { return s.setRule(c) }
	default:
		return fmt.Errorf("unknown command %q, or it lacks its value", c.Do)
	}
	return s.session.Do(ctx, func() {
		err := work()
		s.update(func(now *status) { now.failure = cli.Describe(err) })
	})
}

// resume plays on, or from the start if every run has ended.
func (s *server) resume() error {
	if s.allDone() {
		if err := s.seekAll(0); err != nil {
			return err
		}
	}
	s.update(func(now *status) { now.playing = true })
	return nil
}

// stepBack takes back one step of the worlds that are furthest on.
func (s *server) stepBack() error {
	latest := 0
	for _, v := range s.worlds {
		latest = max(latest, v.World.Time())
	}
	for _, v := range s.worlds {
		if err := s.seek(v, min(v.World.Time(), latest-1)); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) seekAll(time int) error {
	for _, v := range s.worlds {
		if err := s.seek(v, time); err != nil {
			return err
		}
	}
	return nil
}

// seek takes a world as near to a time as its history allows.
func (s *server) seek(v *viewed, time int) error {
	time = v.World.History().Nearest(time)
	if time == v.World.Time() {
		return nil
	}
	if time < v.World.Time() {
		v.Forget()
	}
	if _, err := v.World.Seek(time); err != nil {
		return err
	}
	if v.variable != "" {
		s.session.Journal().Record(fmt.Sprintf("%s:seek(%d)", v.variable, time))
	}
	return nil
}

func (s *server) setRule(c command) error {
	if c.World < 0 || c.World >= len(s.worlds) {
		return errors.New("this world is no longer shown")
	}
	v := s.worlds[c.World]
	rule, err := v.World.Game().Rule(c.Name)
	if err != nil {
		return err
	}
	if rule.Builtin != nil {
		return fmt.Errorf("rule %s is a function: change it at the prompt", rule.Name)
	}
	if err := v.World.SetRule(rule.Name, c.Value); err != nil {
		return err
	}
	if v.variable != "" {
		value, _ := v.World.RuleValue(rule)
		s.session.Journal().RecordRule(v.variable, rule.Name, value)
	}
	return nil
}
