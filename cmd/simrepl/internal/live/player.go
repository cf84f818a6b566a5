package live

import (
	"context"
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
			s.session.Meter.Interrupt()
		}
	})
}

// play asks the session for turns of steps, at the chosen speed, until ctx ends.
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
			if err := s.session.Do(ctx, func() { s.playTurn(steps) }); err != nil {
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
	if atPrompt := s.session.Serve != nil; atPrompt { // elsewhere, to interrupt a step would end the program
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
			s.session.Journal().RecordSteps(v.variable, taken[i])
		}
	}
	return err
}
