// Package simtest is the plumbing that the tests of sim and of the games share.
package simtest

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/testenv"
)

// Game returns the built-in game with the given name, which must exist.
func Game(name string) *sim.Game { return builtin(name).Game }

// Sample returns the sample world of a built-in game.
func Sample(game *sim.Game) *sim.World { return Must(builtin(game.Name).Sample(nil)) }

func builtin(name string) scripts.Game {
	game, ok := scripts.BuiltinGames().Named(name)
	if !ok {
		panic("no game named " + name)
	}
	return game
}

// Games returns the built-in games.
func Games() (games []*sim.Game) {
	for _, game := range scripts.BuiltinGames() {
		games = append(games, game.Game)
	}
	return games
}

// Read loads a world from the texts of its files, which are named "birds.txt" and so on.
func Read(game *sim.Game, texts ...string) (*sim.World, error) {
	var paths []string
	files := map[string]string{}
	for i, text := range texts {
		paths = append(paths, game.Files[i].Format.Name+".txt")
		files[paths[i]] = text
	}
	open := func(path string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(files[path])), nil }
	return game.Load(nil, open, paths...)
}

// Load is Read for files that are good.
func Load(game *sim.Game, texts ...string) *sim.World { return Must(Read(game, texts...)) }

// LoadWorkload returns a workload's world, with its rules set.
func LoadWorkload(game *sim.Game, workload testenv.Workload) *sim.World {
	w := Must(game.LoadFiles(workload.Files...))
	for name, text := range workload.Rules {
		var value any
		Must(0, errors.Join(json.Unmarshal([]byte(text), &value), w.SetRule(name, value)))
	}
	return w
}

// Save returns the texts of a world's files.
func Save(w *sim.World) (texts []string, err error) {
	for _, file := range w.Game().Files {
		var text strings.Builder
		if err := w.Save(file, &text); err != nil {
			return nil, err
		}
		texts = append(texts, text.String())
	}
	return texts, nil
}

// Must returns value, or panics with err.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Err returns the error of a call that has a result too.
func Err[T any](_ T, err error) error { return err }

// OK ends the test at any error. Its arguments are evaluated in order, so they can be a list of things to do.
func OK(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// Refused reports unless err has exactly the given message.
func Refused(t testing.TB, err error, message string) {
	t.Helper()
	if err == nil || err.Error() != message {
		t.Errorf("wrong error:\n got %v\nwant %s", err, message)
	}
}

// Equal reports unless got is deeply equal to want.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// Find returns the body with the given name, which must exist.
func Find(w *sim.World, name string) sim.Body {
	b, ok := w.Find(name)
	if !ok {
		panic("no body named " + name)
	}
	return b
}

// Texts returns the text of every event.
func Texts(w *sim.World) (texts []string) {
	for e := range w.Events() {
		texts = append(texts, Must(e.Text()))
	}
	return texts
}

// Whys returns the reason for every event.
func Whys(w *sim.World) (whys []string) {
	for e := range w.Events() {
		whys = append(whys, e.Why())
	}
	return whys
}

// Last returns the latest event.
func Last(w *sim.World) sim.Event { return w.Event(w.EventCount() - 1) }

// Listen returns what w prints from now on.
func Listen(w *sim.World) *strings.Builder {
	printed := new(strings.Builder)
	w.Output = printed
	return printed
}

// ErrBlown is the error of a Fuse.
var ErrBlown = errors.New("out of units")

// A Fuse is a Meter that allows so many units.
type Fuse struct{ Left int }

// Spend implements sim.Meter.
func (f *Fuse) Spend(units int) error {
	f.Left -= units
	if f.Left < 0 {
		return ErrBlown
	}
	return nil
}
