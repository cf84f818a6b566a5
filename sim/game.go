// Package sim runs games, and rewinds, forks, words and explains their runs. It
// knows no game: each is one [Game], a description of its bodies, files, rules,
// events and step.
//
// Users work with a [World], which is one run of a game, and with its [Body] and
// [Event] values:
//
//	w, err := birds.Game.LoadFiles("birds.txt", "pigs.txt")
//	w.Output = os.Stdout
//	err = w.Run()
//
// A game's own code gets a [Step] instead, which has the calls that only it may make.
//
// A World is not safe for concurrent use, but a world and its forks may run on
// different goroutines.
package sim

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"simrepl/sim/param"
	"simrepl/sim/spell"
)

// A Game describes a simulation. Every interface (Go, Lua, the command line,
// help and the reference) is driven by this description. Make one with [Define].
// Only Name, Step, Outcome and Outcomes are required.
type Game struct {
	Name, Doc string

	Bodies   []*BodyKind // indexed by KindID
	Fields   []*WorldField
	Rules    []*Rule
	Events   []*EventKind // Define appends the finish event
	Outcomes []string
	Files    []*File

	// Stores lists all that the game remembers besides its bodies' plain fields.
	Stores []AnyStore

	// Wordings holds the built-in wordings by name. A new world has DefaultWording.
	Wordings map[string]Wording

	// Look says how its worlds are drawn. It is for package scene, which defines its type.
	Look any

	// Start does time 0.
	Start func(s *Step)
	// Resume catches up with what users may have changed since the last step, before
	// the time moves on. If they have changed nothing, it must do nothing.
	Resume func(s *Step)
	// Step does one step, after the time has moved on.
	Step func(s *Step)
	// Outcome returns how the run ends, or "" while there is something to do.
	Outcome func(s *Step) string
	// ExplainFinish gives the reason for a finish event.
	ExplainFinish func(e Event) string
	// Loaded is told that the bodies and stores were replaced by those of another
	// time, so that caches may be stale. In a new fork, parent is where they came from.
	Loaded func(s, parent *Step)

	finish, roster, step *EventKind
	defaults             *config
}

// A WorldField is a read-only field that one game's worlds have.
type WorldField struct {
	param.Param
	Get func(w *World) any
}

func (f *WorldField) name() string { return f.Name }

// Define checks a description, completes it and returns it. The description and
// its parts then belong to this game, even after an error, and must not be changed.
func Define(g *Game) (*Game, error) {
	if g.Name == "" {
		return nil, errors.New("a game needs a Name")
	}
	if g.defaults != nil {
		return nil, fmt.Errorf("game %s is defined already", g.Name)
	}
	parts := []func() error{
		g.checkRequired, g.defineKinds, g.defineStores, g.defineWorldFields,
		g.defineRules, g.defineEvents, g.defineWordings, g.defineFiles,
	}
	for _, define := range parts {
		if err := define(); err != nil {
			return nil, fmt.Errorf("game %s: %w", g.Name, err)
		}
	}
	g.defaults = g.defaultConfig()
	return g, nil
}

// MustDefine is [Define] for a description in source code. It panics at an error.
func MustDefine(g *Game) *Game {
	g, err := Define(g)
	if err != nil {
		panic(err)
	}
	return g
}

func (g *Game) checkRequired() error {
	switch {
	case g.Step == nil:
		return errors.New("there is no Step")
	case g.Outcome == nil || len(g.Outcomes) == 0:
		return errors.New("it needs an Outcome function, and the list of its Outcomes")
	case slices.Contains(g.Outcomes, ""):
		return errors.New("one of its Outcomes is empty")
	}
	return nil
}

func (g *Game) defineWorldFields() error {
	return defineEach("field", g.Fields, func(_ int, f *WorldField) error {
		if f.Get == nil {
			return errors.New("there is no Get")
		}
		return nil
	})
}

// A part is embedded in the pieces of a description that are numbered by Define.
type part struct{ game *Game }

// claim makes p part of g, unless it is in use.
func (p *part) claim(g *Game) error {
	if p.game != nil {
		return fmt.Errorf("it is part of %s already", p.game.Name)
	}
	p.game = g
	return nil
}

// named is anything that a description lists by name.
type named interface{ name() string }

// defineEach calls define for each item, and refuses a missing or repeated name.
func defineEach[T named](thing string, items []T, define func(i int, item T) error) error {
	for i, item := range items {
		if reflect.ValueOf(item).IsZero() || item.name() == "" {
			return fmt.Errorf("%s %d has no name", thing, i+1)
		}
		if indexOf(items[:i], item.name()) >= 0 {
			return fmt.Errorf("%s %s is there twice", thing, item.name())
		}
		if err := define(i, item); err != nil {
			return fmt.Errorf("%s %s: %w", thing, item.name(), err)
		}
	}
	return nil
}

func indexOf[T named](items []T, name string) int {
	return slices.IndexFunc(items, func(item T) bool { return item.name() == name })
}

// find returns the item with the given name, or nil.
func find[T named](items []T, name string) (item T) {
	if i := indexOf(items, name); i >= 0 {
		return items[i]
	}
	return item
}

func namesOf[T named](items []T) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.name()
	}
	return names
}

// lookup finds an item by name, or says that owner has no such thing.
func lookup[T named](items []T, name, owner, thing string) (item T, err error) {
	i := indexOf(items, name)
	if i < 0 {
		return item, fmt.Errorf("%s has no %s %q%s", owner, thing, name, spell.Hint(name, namesOf(items)))
	}
	return items[i], nil
}
