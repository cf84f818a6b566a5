// Package sim is what the games share: stepping, events, rules, wording and
// history. A Game describes one simulation, and a World is one run of it.
//
// The games themselves are in the packages birds, ricks and asteroids:
//
//	w, err := birds.Game.LoadFiles("birds.txt", "pigs.txt")
//	w.Output = os.Stdout
//	err = w.Run()
//
// A World is not safe for concurrent use, but a world and its forks may run on
// different goroutines.
package sim

import (
	"fmt"

	"simrepl/sim/cow"
	"simrepl/sim/spell"
)

// A Game describes a simulation. Every interface (Go, Lua, the command line,
// help and the reference) is driven by this description. Make one with Define.
type Game struct {
	Name     string
	Doc      string
	Bodies   []*BodyKind  // indexed by KindID
	Rules    []*Rule      // indexed by RuleID
	Events   []*EventKind // indexed by EventID; Define appends the finish event
	Outcomes []string
	Files    []*File
	Fields   []*WorldField

	// Wordings holds the built-in wordings by name. DefaultWording must be one.
	Wordings map[string]Wording

	// ExplainFinish gives the reason for a finish event.
	ExplainFinish func(e Event) string

	// Look says how its worlds are drawn. It is a *scene.Look, or nil for the default.
	Look any

	// NewEngine makes the rows and caches of a world with no bodies.
	NewEngine func(w *World) Engine

	finish, roster, step *EventKind
	defaults             *config
}

// KindID, RuleID and EventID are positions in a Game's Bodies, Rules and Events.
type (
	KindID  int
	RuleID  int
	EventID int
)

// An Engine is the part of a world that is particular to its game. Its methods
// give up by World.Fail. All that it remembers must be in its stores; anything
// else is a cache.
type Engine interface {
	// Stores lists the containers that are saved and restored with the world.
	Stores() []cow.Store
	// Start does time 0.
	Start()
	// Step does one step, and calls World.Tick once in it.
	Step()
	// Outcome returns how the run ends, or "" while there is something to do.
	Outcome() string
	// Append adds a blank row for a new body, whose fields are set next.
	Append(kind KindID)
	// Remove is told that a body is about to be removed.
	Remove(b Body)
	// Loaded is told that the stores were replaced. If they came from another
	// engine, from is that engine, and its caches may be shared.
	Loaded(from Engine)
}

// A WorldField is a read-only field that one game's worlds have.
type WorldField struct {
	Param
	Get func(w *World) any
}

// Define completes a description and returns it. It panics if a built-in
// wording is faulty.
func Define(g *Game) *Game {
	for id, kind := range g.Bodies {
		kind.define(g, KindID(id))
	}
	g.defineEvents()
	g.defaults = g.defaultConfig()
	return g
}

// Kind returns the kind of body with the given name, such as "pig".
func (g *Game) Kind(name string) (*BodyKind, error) {
	return lookup(g.Bodies, func(k *BodyKind) string { return k.Name }, name, g.Name, "body")
}

// lookup finds an item by name, or says that owner has no such thing.
func lookup[T any](items []T, nameOf func(T) string, name, owner, thing string) (T, error) {
	for _, item := range items {
		if nameOf(item) == name {
			return item, nil
		}
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	var none T
	return none, fmt.Errorf("%s has no %s %q%s", owner, thing, name, spell.Hint(name, names))
}
