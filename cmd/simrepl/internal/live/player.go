package live

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/sim"
)

const (
	fastest   = 1e6                   // steps a second
	tickRate  = 120                   // the most turns that playing takes in a second
	turnLimit = 10 * time.Millisecond // after which a turn takes no further step
	stuck     = time.Second           // a step that has run this long is stopped by a pause
)

// player is the part of the page's state that any goroutine may change.
type player struct {
	woken chan struct{} // told when playing or the speed changes

	mu       sync.Mutex
	version  int
	changed  chan struct{} // closed when the version goes up
	playing  bool
	speed    float64
	failure  string
	stepping time.Time // when the turn in progress began, or zero
}

// update changes the player, and tells the pages.
func (p *player) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	playing, speed := p.playing, p.speed
	change()
	p.version++
	close(p.changed)
	p.changed = make(chan struct{})
	if playing != p.playing || speed != p.speed {
		select {
		case p.woken <- struct{}{}:
		default:
		}
	}
}

func (p *player) latest() (version int, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.version, p.changed
}

// pace returns the steps a second, which is 0 during a pause.
func (p *player) pace() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.playing {
		return 0
	}
	return p.speed
}

func (p *player) setStepping(since time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stepping = since
}

// play asks the session for steps at the chosen speed until ctx ends.
func (s *Server) play(ctx context.Context) {
	ticker := time.NewTicker(time.Hour)
	defer ticker.Stop()
	steps := 0
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.woken:
			if speed := s.pace(); speed == 0 {
				ticker.Stop()
			} else {
				steps = int(math.Ceil(speed / tickRate))
				ticker.Reset(time.Duration(min(float64(steps)/speed, 3600) * float64(time.Second)))
			}
		case <-ticker.C:
			if err := s.session.Do(ctx, func() { s.playTurn(steps) }); err != nil {
				s.update(func() { s.playing, s.failure = false, describe(err) })
			}
		}
	}
}

func (s *Server) playTurn(steps int) {
	if s.pace() == 0 { // paused while this turn was waiting
		return
	}
	err := s.step(steps)
	s.update(func() {
		if err != nil || s.done() {
			s.playing, s.failure = false, describe(err)
		}
	})
}

// step takes each world the same number of steps: as many as asked, or fewer if they are slow.
func (s *Server) step(steps int) error {
	began := time.Now()
	if s.session.Serve != nil { // without a prompt, stopping a step would end the program
		s.setStepping(began)
		defer s.setStepping(time.Time{})
	}
	taken := make([]int, len(s.worlds))
	defer func() {
		for i, v := range s.worlds {
			if taken[i] > 0 && v.variable != "" {
				s.session.Journal().RecordSteps(v.variable, taken[i])
			}
		}
	}()
	return s.quietly(func() error {
		for ; steps > 0 && !s.done() && time.Since(began) < turnLimit; steps-- {
			for i, v := range s.worlds {
				if v.World.Done() {
					continue
				}
				if err := v.World.Step(1); err != nil {
					return err
				}
				taken[i]++
			}
		}
		return nil
	})
}

// A command is what the page asks for. None can carry Lua.
type command struct {
	Do    string
	World int
	Name  string
	Value any
}

// obey carries out a command. Its error is for a command that the page would
// never send; one that a world refuses is shown on the page.
func (s *Server) obey(ctx context.Context, c command) error {
	number, isNumber := c.Value.(float64)
	var work func() error
	switch {
	case c.Do == "pause":
		s.pause()
		return nil
	case c.Do == "speed" && isNumber && number > 0:
		s.update(func() { s.speed = min(number, fastest) })
		return nil
	case c.Do == "play":
		work = s.resume
	case c.Do == "step":
		s.pause()
		work = func() error { return s.step(1) }
	case c.Do == "back":
		s.pause()
		work = func() error { return s.seek(func(w *sim.World) int { return min(w.Time(), s.time()-1) }) }
	case c.Do == "seek" && isNumber:
		s.pause()
		work = func() error { return s.seek(func(*sim.World) int { return int(max(0, min(number, 1<<53))) }) }
	case c.Do == "rule":
		work = func() error { return s.setRule(c) }
	default:
		return fmt.Errorf("unknown command %q, or it lacks its value", c.Do)
	}
	return s.session.Do(ctx, func() {
		err := work()
		s.update(func() { s.failure = describe(err) })
	})
}

func (s *Server) pause() {
	s.update(func() {
		if s.playing = false; !s.stepping.IsZero() && time.Since(s.stepping) > stuck {
			s.session.Meter.Interrupt()
		}
	})
}

// resume plays on, or from the start if every run has ended.
func (s *Server) resume() error {
	if s.done() {
		if err := s.seek(func(*sim.World) int { return 0 }); err != nil {
			return err
		}
	}
	s.update(func() { s.playing = true })
	return nil
}

// seek takes each world as near as its history allows to the time chosen for it.
func (s *Server) seek(choose func(*sim.World) int) error {
	times := make([]int, len(s.worlds))
	for i, v := range s.worlds {
		times[i] = v.World.History().Nearest(choose(v.World))
	}
	for i, v := range s.worlds {
		if times[i] == v.World.Time() {
			continue
		}
		if times[i] < v.World.Time() {
			v.Forget()
		}
		if _, err := v.World.Seek(times[i]); err != nil {
			return err
		}
		s.record(v, fmt.Sprintf(":seek(%d)", times[i]))
	}
	return nil
}

func (s *Server) setRule(c command) error {
	if c.World < 0 || c.World >= len(s.worlds) {
		return errors.New("this world is no longer shown")
	}
	w := s.worlds[c.World].World
	rule, err := w.Game().Rule(c.Name)
	if err != nil {
		return err
	}
	if rule.Builtin != nil {
		return fmt.Errorf("rule %s is a function: change it at the prompt", rule.Name)
	}
	if err := w.SetRule(rule.Name, c.Value); err != nil {
		return err
	}
	value, _ := w.RuleValue(rule)
	s.record(s.worlds[c.World], fmt.Sprintf(".rules.%s = %s", rule.Name, luabind.Literal(value)))
	return nil
}

// record adds to the journal what the page did to a world, given as the Lua that follows its name.
func (s *Server) record(v *viewed, action string) {
	if v.variable != "" {
		s.session.Journal().Record(v.variable + action)
	}
}

func describe(err error) string {
	if err == nil {
		return ""
	}
	return cli.Describe(err)
}
