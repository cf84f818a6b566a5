package live

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"simrepl/sim"
	"simrepl/sim/render/frames"
	"simrepl/sim/render/page"
	"simrepl/sim/scene"
	"simrepl/sim/words"
)

const mostLines = 200

// stage is the part of the page's state that belongs to the session's goroutine.
type stage struct {
	worlds []*viewed

	// The last state, which serves every tab that asks for the same.
	cached    []byte
	cachedFor string
}

type viewed struct {
	frames.Builder
	layout   page.Layout
	variable string // a Lua expression for the world, or ""
}

func (v *viewed) name() string {
	return strings.TrimSuffix(scene.LookOf(v.World.Game()).Title+" · "+v.variable, " · ")
}

func (s *stage) done() bool {
	return !slices.ContainsFunc(s.worlds, func(v *viewed) bool { return !v.World.Done() })
}

// time returns the time of the world that is furthest on.
func (s *stage) time() (latest int) {
	for _, v := range s.worlds {
		latest = max(latest, v.World.Time())
	}
	return latest
}

// show puts worlds on the page, in place of any that were there.
func (s *Server) show(worlds []*sim.World) {
	s.worlds = nil
	for i, w := range worlds {
		if !slices.Contains(worlds[:i], w) {
			s.worlds = append(s.worlds, &viewed{Builder: frames.Builder{World: w, Overlay: s.session.Lua().Overlay}, layout: page.Layout{Small: len(worlds) > 1}})
		}
	}
	s.update(func() { s.speed = cmp.Or(s.speed, firstSpeed(worlds)) })
	s.refresh()
}

// firstSpeed returns the game's speed, or less for runs that ended too soon to be followed at it.
func firstSpeed(worlds []*sim.World) float64 {
	const seconds = 3
	speed, steps := scene.LookOf(worlds[0].Game()).Speed, 0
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
func (s *Server) refresh() {
	for _, v := range s.worlds {
		variable := s.session.Journal().NameOf(v.World)
		successor, ok := s.session.World(v.variable)
		if variable == "" && ok && !slices.ContainsFunc(s.worlds, func(other *viewed) bool { return other.World == successor }) {
			v.World, variable = successor, v.variable
		}
		v.variable = variable
		v.Forget()
	}
	s.update(func() { s.failure = "" })
}

// quietly runs code that may call the worlds' Lua, and keeps what they print off the terminal.
func (s *Server) quietly(do func() error) error {
	worlds := make([]*sim.World, len(s.worlds))
	for i, v := range s.worlds {
		worlds[i] = v.World
	}
	lua := s.session.Lua()
	return lua.Do(func() error { return lua.Divert(io.Discard, worlds, do) })
}

// state returns the JSON for a page that inspects the given bodies, one a world, separated by commas.
func (s *Server) state(bodies string) []byte {
	s.mu.Lock()
	version, playing, speed, failure := s.version, s.playing, s.speed, s.failure
	s.mu.Unlock()
	key := strconv.Itoa(version) + " " + bodies
	if key == s.cachedFor {
		return s.cached
	}
	state := page.State{Version: version, Playing: playing, Speed: speed, Worlds: []page.World{}}
	var broken error
	for _, v := range s.worlds {
		var body string
		body, bodies, _ = strings.Cut(bodies, ",")
		inspected, _ := strconv.Atoi(body)
		world, err := s.worldState(v, inspected)
		state.Worlds = append(state.Worlds, world)
		broken = cmp.Or(broken, err)
	}
	if broken != nil && playing {
		s.pause()
	}
	state.Error = words.PrintableLines(cmp.Or(failure, describe(broken)))
	s.cached, _ = json.Marshal(state) // its numbers are finite
	s.cachedFor = key
	return s.cached
}

// worldState returns one world's part of the state. With an error, it has what could be drawn and worded.
func (s *Server) worldState(v *viewed, inspected int) (page.World, error) {
	picture := &scene.Scene{} // stays empty if a limit was passed before the drawing began
	drawErr := s.quietly(func() (err error) {
		picture, err = v.Now()
		return err
	})
	run := page.RunOf(v.World, v.name(), v.World.History().LastTime())
	wordErr := s.quietly(func() error { return run.AddTranscript(v.World, mostLines) })
	frame := v.layout.Frame(v.World, picture, []int{inspected})
	return page.World{Run: run, Frame: frame}, cmp.Or(drawErr, wordErr)
}
