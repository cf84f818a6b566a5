// Package misread holds the known ways to misread a handout, and runs a game under them.
package misread

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/scripts"
)

// A Misreading is a change to a game's rules that a faulty program amounts to.
type Misreading struct {
	Name string `json:"name"`
	Says string `json:"says"` // one sentence for the student

	apply *lua.LFunction
}

// Catalogue returns the game's bundled misreadings and then the user's, each
// file's in the order in which they are written. One of the user's replaces an
// earlier one of the same name.
func (lab *Lab) Catalogue() ([]*Misreading, error) {
	if lab.catalogue != nil {
		return lab.catalogue, nil
	}
	sources := lab.extra
	path := "misreadings/" + lab.Game.Name + ".lua"
	if bundled, err := scripts.FS.ReadFile(path); err == nil {
		sources = append([]luabind.Script{{Name: path, Source: string(bundled)}}, sources...)
	}
	var all []*Misreading
	for _, script := range sources {
		results, err := lab.quiet.Lua().RunScript(script)
		if err != nil {
			return nil, err
		}
		found, err := misreadingsIn(results)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", script.Name, err)
		}
		for _, m := range found {
			if at := slices.IndexFunc(all, func(old *Misreading) bool { return old.Name == m.Name }); at >= 0 {
				all[at] = m
			} else {
				all = append(all, m)
			}
		}
	}
	lab.catalogue = all
	return all, nil
}

const wantedForm = `{NAME = {says = "...", apply = function(w) ... end}, ...}`

// misreadingsIn reads what a catalogue file returned.
func misreadingsIn(results []lua.LValue) (found []*Misreading, err error) {
	returned := append(results, lua.LNil)[0]
	table, ok := returned.(*lua.LTable)
	if !ok {
		return nil, fmt.Errorf("returns %s, want %s", sandbox.TypeName(returned), wantedForm)
	}
	for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
		name, named := key.(lua.LString)
		entry, isTable := value.(*lua.LTable)
		if !named || !isTable {
			return nil, fmt.Errorf("the entry %s is not a named misreading: want %s", key, wantedForm)
		}
		if name == "" || strings.ContainsFunc(string(name), notInName) {
			return nil, fmt.Errorf("%q: a name has only letters, digits, _ and -", string(name))
		}
		says, ok := entry.RawGetString("says").(lua.LString)
		if !ok {
			return nil, fmt.Errorf("%s.says: got %s, want string", name, sandbox.TypeName(entry.RawGetString("says")))
		}
		apply, ok := entry.RawGetString("apply").(*lua.LFunction)
		if !ok {
			return nil, fmt.Errorf("%s.apply: got %s, want function", name, sandbox.TypeName(entry.RawGetString("apply")))
		}
		found = append(found, &Misreading{string(name), strings.Join(strings.Fields(string(says)), " "), apply})
	}
	return found, nil
}

func notInName(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-'
}
