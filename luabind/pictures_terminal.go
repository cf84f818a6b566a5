package luabind

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/render"
	"simrepl/sim/render/export"
	"simrepl/sim/render/frames"
	"simrepl/sim/scene"
)

// A screen draws one world on Stdout.
type screen struct {
	*Runtime
	frames        frames.Builder
	terminal      render.Screen
	width, height int // as asked for, or 0
	lines         int // of the frame that the next will replace
}

func (c call) newScreen(o export.Options) *screen {
	return &screen{
		Runtime:  c.Runtime,
		frames:   frames.Builder{World: c.ownWorld().World, Overlay: c.Overlay},
		terminal: render.Screen{Color: c.options.Display.Color},
		width:    o.Width,
		height:   o.Height,
	}
}

// size returns the columns and rows of the terminal, or zeros on a pipe.
func (s *screen) size() (columns, rows int) {
	if s.options.Display.Size == nil {
		return 0, 0
	}
	return s.options.Display.Size()
}

func (s *screen) draw(frame *scene.Scene) error {
	const pipeColumns, pipeRows = 80, 30
	const promptRows = 2
	s.terminal.Columns, s.terminal.Rows = cmp.Or(s.width, pipeColumns), cmp.Or(s.height, pipeRows)
	if columns, rows := s.size(); columns > 0 {
		s.terminal.Columns = min(cmp.Or(s.width, columns), columns)
		s.terminal.Rows = min(cmp.Or(s.height, rows), rows-promptRows)
	}
	lines := s.terminal.Draw(frame)
	s.lines = len(lines)
	return s.print(strings.Join(lines, "\n"))
}

func (s *screen) drawNow() error {
	frame, err := s.frames.Now()
	if err != nil {
		return err
	}
	return s.draw(frame)
}

func show(c call) lua.LValue {
	s := c.newScreen(c.pictureOptions(0, "width", "height"))
	c.callingBack(s.drawNow)
	return nil
}

func play(c call) lua.LValue {
	o := c.pictureOptions(0, "width", "height", "speed")
	s := c.newScreen(o)
	w := s.frames.World
	c.callingBack(func() error {
		if columns, _ := s.size(); columns > 0 && !w.Busy() {
			return s.animate(cmp.Or(o.Speed, scene.LookOf(w.Game()).Speed))
		}
		if err := w.Run(); err != nil {
			return err
		}
		return s.drawNow()
	})
	return nil
}

// animate draws frames in one place. The transcript scrolls away above them.
func (s *screen) animate(speed float64) error {
	const maxFrameRate = 30
	const hideCursor, showCursor = "\x1b[?25l", "\x1b[?25h\r"
	const eraseLinesAbove = "\r\x1b[%dA\x1b[J"
	w := s.frames.World
	every := int(math.Ceil(speed / maxFrameRate))
	interval := time.Duration(min(float64(every)/speed, 3600) * float64(time.Second))

	// Erasing a frame and drawing the next go out in one write, or they would flicker.
	out := bufio.NewWriterSize(s.options.Stdout, 256<<10)
	fmt.Fprint(out, hideCursor)
	defer out.Flush()
	defer fmt.Fprint(out, showCursor)

	due := time.Now()
	// waitAndErase leaves the last frame for its time, and then takes it away.
	waitAndErase := func() error {
		if s.lines == 0 {
			return nil
		}
		if err := errors.Join(out.Flush(), flush(s.options.Stdout)); err != nil {
			return err
		}
		due = due.Add(interval)
		if time.Until(due) < 0 {
			due = time.Now()
		}
		select {
		case <-time.After(time.Until(due)):
		case <-s.options.Meter.Stopped():
			return s.options.Meter.Err()
		}
		_, err := fmt.Fprintf(out, eraseLinesAbove, s.lines)
		return err
	}
	return s.Divert(out, []*sim.World{w}, func() error {
		if w.Done() {
			return s.frames.Scenes(frames.Times(w, every), func(frame *scene.Scene) error {
				if err := waitAndErase(); err != nil {
					return err
				}
				return s.draw(frame)
			})
		}
		for {
			if err := s.drawNow(); err != nil || w.Done() {
				return err
			}
			if err := waitAndErase(); err != nil {
				return err
			}
			if err := w.Step(every); err != nil {
				return err
			}
		}
	})
}
