package live

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"simrepl/cmd/simrepl/internal/cli"
)

const (
	turnsPerSecond = 120                   // the most that playing takes
	longestTurn    = 10 * time.Millisecond // after which a turn takes no further step
)

// A status is what the page's controls show.
type status struct {
	version int // goes up at each change of the status or the worlds
	playing bool
	speed   float64 // in steps a second
	failure string
}

// A player is the part of the server that any goroutine may use.
type player struct {
	mu        sync.Mutex
	status    status
	changed   chan struct{} // closed when the version goes up
	turnBegan time.Time     // of a turn that a pause may interrupt, or zero
}

// current returns the status, and a channel that is closed at its next change.
func (p *player) current() (status, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.status, p.changed
}

// update changes the status, and tells those who wait for that.
func (p *player) update(change func(*status)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.status)
	p.status.version++
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *player) setTurnBegan(when time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.turnBegan = when
}

// stop ends playing, and shows err if there is one.
func (p *player) stop(err error) {
	p.update(func(now *status) {
		now.playing = false
		now.failure = cli.Describe(err)
	})
}

// pause ends playing, and interrupts a step that seems to be stuck.
func (s *server) pause() {
	s.update(func(now *status) {
		now.playing = false
		if !s.turnBegan.IsZero() && time.Since(s.turnBegan) > time.Second {
			s.host.Meter.Interrupt()
		}
	})
}

// play asks the host for turns of steps, at the chosen speed, until ctx ends.
func (s *server) play(ctx context.Context) {
	var (
		speed float64          // for which ticks and steps were chosen
		ticks <-chan time.Time // nil during a pause
		steps int              // in each turn
	)
	for {
		now, changed := s.current()
		if !now.playing {
			ticks = nil
		} else if ticks == nil || now.speed != speed {
			speed = now.speed
			steps = int(math.Ceil(speed / turnsPerSecond))
			seconds := min(float64(steps)/speed, time.Hour.Seconds())
			ticks = time.Tick(time.Duration(seconds * float64(time.Second)))
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-ticks:
			if err := s.host.Request(ctx, func() { s.playTurn(steps) }); err != nil {
				s.stop(err)
			}
		}
	}
}

func (s *server) playTurn(steps int) {
	if now, _ := s.current(); !now.playing { // paused while this turn was waiting
		return
	}
	if err := s.step(steps); err != nil || s.allDone() {
		s.stop(err)
		return
	}
	s.update(func(*status) {}) // only the worlds have changed
}

// step takes each world the same number of steps: as many as asked, or fewer if they are slow.
func (s *server) step(steps int) error {
	began := time.Now()
	if atPrompt := s.host.AwaitsEntry; atPrompt { // elsewhere, to interrupt a step would end the program
		s.setTurnBegan(began)
		defer s.setTurnBegan(time.Time{})
	}
	taken := make([]int, len(s.worlds))
	err := s.quietly(func() error {
		for ; steps > 0 && !s.allDone() && time.Since(began) < longestTurn; steps-- {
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
	for i, v := range s.worlds {
		if taken[i] > 0 && v.variable != "" {
			s.host.Journal().RecordSteps(v.variable, taken[i])
		}
	}
	return err
}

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
		work = func() error { return s.seekTo(int(max(0, min(number, 1<<53)))) }
	case c.Do == "rule":
		work = func() error { return s.setRule(c) }
	default:
		return fmt.Errorf("unknown command %q, or it lacks its value", c.Do)
	}
	return s.host.Request(ctx, func() {
		err := work()
		s.update(func(now *status) { now.failure = cli.Describe(err) })
	})
}

// resume plays on, or from the start if every run has ended.
func (s *server) resume() error {
	if s.allDone() {
		if err := s.seekTo(0); err != nil {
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
	return s.seek(func(now int) int { return min(now, latest-1) })
}

// seek takes each world as near to its target as its history allows.
func (s *server) seek(target func(now int) int) error {
	for _, v := range s.worlds {
		now := v.World.Time()
		then := v.World.History().Nearest(target(now))
		if then == now {
			continue
		}
		if then < now {
			v.Forget()
		}
		if _, err := v.World.Seek(then); err != nil {
			return err
		}
		if v.variable != "" {
			s.host.Journal().Record(fmt.Sprintf("%s:seek(%d)", v.variable, then))
		}
	}
	return nil
}

func (s *server) seekTo(time int) error { return s.seek(func(int) int { return time }) }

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
		s.host.Journal().RecordRule(v.variable, rule.Name, value)
	}
	return nil
}
