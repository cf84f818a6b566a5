// Package misread holds the known ways to misread a handout, and runs a game under them.
package misread

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
)

// A Misreading is a change to a game's rules that a faulty program amounts to.
type Misreading struct {
	Name string `json:"name"`
	Says string `json:"says"` // one sentence for the student

	apply *lua.LFunction
}

// Catalogue returns the game's own misreadings and then the user's, each file's
// in the order in which they are written. One of the user's replaces an earlier
// one of the same name.
func (lab *Lab) Catalogue() ([]*Misreading, error) {
	if lab.catalogue != nil {
		return lab.catalogue, nil
	}
	files := slices.Clone(lab.userFiles)
	if own, found := lab.GameScript("misreadings.lua"); found {
		files = slices.Insert(files, 0, own)
	}
	for _, script := range files {
		if err := Evaluate(lab.Host.Lua(), script, lab.addMisreadings); err != nil {
			return nil, err
		}
	}
	return lab.catalogue, nil
}

const wantedForm = `{NAME = {says = "...", apply = function(w) ... end}, ...}`

// addMisreadings adds to the catalogue those that a file returned.
func (lab *Lab) addMisreadings(returned lua.LValue) error {
	table, ok := returned.(*lua.LTable)
	if !ok {
		return fmt.Errorf("returns %s, want %s", sandbox.TypeName(returned), wantedForm)
	}
	for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
		m, err := newMisreading(key, value)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(lab.catalogue, func(old *Misreading) bool { return old.Name == m.Name }); at >= 0 {
			lab.catalogue[at] = m
		} else {
			lab.catalogue = append(lab.catalogue, m)
		}
	}
	return nil
}

func newMisreading(key, value lua.LValue) (*Misreading, error) {
	name := key.String()
	entry, isTable := value.(*lua.LTable)
	if key.Type() != lua.LTString || !isTable {
		return nil, fmt.Errorf("the entry %s is not a named misreading: want %s", name, wantedForm)
	}
	if name == "" || strings.ContainsFunc(name, notInName) {
		return nil, fmt.Errorf("%q: a name has only letters, digits, _ and -", name)
	}
	says := entry.RawGetString("says")
	if says.Type() != lua.LTString {
		return nil, fmt.Errorf("%s.says: got %s, want string", name, sandbox.TypeName(says))
	}
	apply := entry.RawGetString("apply")
	if apply.Type() != lua.LTFunction {
		return nil, fmt.Errorf("%s.apply: got %s, want function", name, sandbox.TypeName(apply))
	}
	oneLine := strings.Join(strings.Fields(says.String()), " ")
	return &Misreading{Name: name, Says: oneLine, apply: apply.(*lua.LFunction)}, nil
}

func notInName(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-'
}
