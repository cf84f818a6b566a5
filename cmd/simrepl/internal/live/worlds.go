package live

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/sim"
	"simrepl/sim/render"
	"simrepl/sim/render/frames"
	"simrepl/sim/render/page"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

const mostLines = 200 // of a transcript

// A viewed is a world on the page.
type viewed struct {
	frames.Builder
	layout   render.Layout
	variable string // a Lua expression for the world, or ""
}

func (v *viewed) name() string {
	return strings.TrimSuffix(scene.LookOf(v.World.Game()).Title+" · "+v.variable, " · ")
}

func (s *server) allDone() bool {
	return !slices.ContainsFunc(s.worlds, func(v *viewed) bool { return !v.World.Done() })
}

func (s *server) shows(w *sim.World) bool {
	return slices.ContainsFunc(s.worlds, func(v *viewed) bool { return v.World == w })
}

// show puts worlds on the page, in place of any that were there.
func (s *server) show(worlds []*sim.World) {
	s.worlds = nil
	for _, w := range worlds {
		if !s.shows(w) {
			s.worlds = append(s.worlds, &viewed{
				Builder: frames.Builder{World: w, Overlay: s.host.Lua().Overlay},
				layout:  render.Layout{Small: len(worlds) > 1},
			})
		}
	}
	s.update(func(now *status) { now.speed = cmp.Or(now.speed, firstSpeed(worlds)) })
	s.refresh()
}

// firstSpeed returns the game's speed, or less for runs that ended too soon to be followed at it.
func firstSpeed(worlds []*sim.World) float64 {
	const seconds = 3 // that such a run is to take
	speed := scene.LookOf(worlds[0].Game()).Speed
	steps := 0
	for _, w := range worlds {
		if !w.Done() {
			return speed
		}
		steps = max(steps, w.Time())
	}
	if steps == 0 || float64(steps) >= speed {
		return speed
	}
	return float64(max(steps/seconds, 1))
}

// refresh follows whatever the user's code has done. Where a global has been
// given a new world, and the old one is no longer kept, the page shows the new.
func (s *server) refresh() {
	for _, v := range s.worlds {
		variable := s.host.Journal().NameOf(v.World)
		successor, ok := s.host.World(v.variable)
		if variable == "" && ok && !s.shows(successor) {
			v.World = successor
		} else {
			v.variable = variable
		}
		v.Forget()
	}
	s.update(func(now *status) { now.failure = "" })
}

// quietly runs code that may call the worlds' Lua, and keeps what they print off the terminal.
func (s *server) quietly(do func() error) error {
	worlds := make([]*sim.World, len(s.worlds))
	for i, v := range s.worlds {
		worlds[i] = v.World
	}
	lua := s.host.Lua()
	return lua.Do(func() error { return lua.Divert(io.Discard, worlds, do) })
}

// state returns the JSON for a page that inspects the given bodies, one a world, separated by commas.
func (s *server) state(bodies string) []byte {
	now, _ := s.current()
	state := page.State{Version: now.version, Playing: now.playing, Speed: now.speed, Worlds: []page.World{}}
	var broken error
	for _, v := range s.worlds {
		var body string
		body, bodies, _ = strings.Cut(bodies, ",")
		inspected, _ := strconv.Atoi(body)
		world, err := s.worldState(v, inspected)
		state.Worlds = append(state.Worlds, world)
		broken = cmp.Or(broken, err)
	}
	if broken != nil && now.playing {
		s.pause()
	}
	state.Error = words.PrintableLines(cmp.Or(now.failure, cli.Describe(broken)))
	text, _ := json.Marshal(state) // its numbers are finite
	return text
}

// worldState returns one world's part of the state. With an error, it has what could be drawn and worded.
func (s *server) worldState(v *viewed, inspected int) (page.World, error) {
	picture := &scene.Scene{} // stays empty if a limit was passed before the drawing began
	drawErr := s.quietly(func() (err error) {
		picture, err = v.Now()
		return err
	})
	run := page.RunOf(v.World, v.name(), v.World.History().LastTime())
	wordErr := s.quietly(func() error { return run.AddTranscript(v.World, mostLines) })
	frame := page.FrameOf(v.World, picture, &v.layout, []int{inspected})
	return page.World{Run: run, Frame: frame}, cmp.Or(drawErr, wordErr)
}
