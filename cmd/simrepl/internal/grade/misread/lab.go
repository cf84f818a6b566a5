package misread

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/spf13/pflag"
	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/sim/words"
)

// Flags holds the flags that say which game is right and which are wrong.
type Flags struct {
	game  cli.GameFlags
	files []string
}

// Declare adds --wording, --set, --rules and --misreadings.
func (f *Flags) Declare(flags *pflag.FlagSet) {
	f.game.Declare(flags)
	flags.StringArrayVar(&f.files, "misreadings", nil, "add the misreadings that `FILE.lua` returns; may be repeated")
}

// A Lab runs one game, as the flags change it, out of the user's sight.
type Lab struct {
	cli.Variant

	Host  *cli.Host // has the Lua state in which the rules and misreadings run
	Close func()

	printed    bytes.Buffer     // by the host, since the last step
	input      io.Reader        // for a rules file that asks questions
	answers    bytes.Buffer     // what it has read, for every later run
	userFiles  []luabind.Script // of --misreadings
	catalogue  []*Misreading
	restoreLua func()
}

// Open returns a Lab for the named game.
func (f *Flags) Open(h *cli.Host, gameName string) (*Lab, error) {
	game, err := h.Game(gameName)
	if err != nil {
		return nil, err
	}
	variant, err := f.game.Variant(h, game)
	if err != nil {
		return nil, err
	}
	lab := &Lab{Variant: *variant, input: h.In}
	if h.Interactive {
		lab.input = strings.NewReader("") // the question would not be seen
	}
	for _, file := range f.files {
		script, err := h.OpenScript(file)
		if err != nil {
			return nil, err
		}
		lab.userFiles = append(lab.userFiles, script)
	}
	lab.Host, lab.Close = h.Capture(bufio.NewReader(strings.NewReader("")), &lab.printed)
	if len(lab.userFiles) > 0 { // a fault in the user's file is reported even if it is never needed
		if _, err := lab.Catalogue(); err != nil {
			lab.Close()
			return nil, err
		}
	}
	return lab, nil
}

// Flags returns the flags that open the same Lab, each after a space.
func (lab *Lab) Flags() string {
	var text string
	if lab.Wording != "" {
		text += " --wording " + words.ShellWord(lab.Wording)
	}
	for _, value := range lab.Values {
		text += " --set " + words.ShellWord(value.String())
	}
	for _, script := range lab.Rules {
		text += " --rules " + words.ShellWord(script.Name)
	}
	for _, script := range lab.userFiles {
		text += " --misreadings " + words.ShellWord(script.Name)
	}
	return text
}

// GameScript reads a Lua file of the game's folder, and reports whether there is one.
func (lab *Lab) GameScript(name string) (script luabind.Script, found bool) {
	file, err := lab.Game.Open(name)
	if err != nil {
		return script, false
	}
	defer file.Close()
	script, err = cli.ReadScript(file, path.Join("games", lab.Game.Name, name))
	return script, err == nil
}

// Evaluate runs a script and gives its first result to use, whose error it blames on the script.
func Evaluate(r *luabind.Runtime, script luabind.Script, use func(lua.LValue) error) error {
	results, err := r.RunScript(script)
	if err != nil {
		return err
	}
	if err := use(append(results, lua.LNil)[0]); err != nil {
		return fmt.Errorf("%s: %w", script.Name, err)
	}
	return nil
}
