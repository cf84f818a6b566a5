package prompt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/session"
	"simrepl/sim"
	"simrepl/sim/words"
)

// A command is an entry that starts with a colon.
type command struct {
	name, args, doc string
	least, most     int // how many arguments it takes
	run             func(p *prompt, args []string) error
}

const anyNumber = 1 << 30

func commands() []command {
	return []command{
		{"help", "[NAME]", "list the commands and the API, or explain one name with an example", 0, 1, (*prompt).help},
		{"load", "GAME [FILES]", "put a game's files, or its sample, in w; :load FILE.lua runs a script", 1, anyNumber, (*prompt).load},
		{"step", "[N]", "do one step, or N", 0, 1, method("step")},
		{"run", "", "step until the run ends", 0, 0, method("run")},
		{"back", "[N]", "go back one step, or N", 0, 1, method("rewind")},
		{"reset", "", "go back to time 0; the rules stay as they are", 0, 0, method("reset")},
		{"show", "", "draw the world in the terminal", 0, 0, entry("w:show()")},
		{"view", "", "show the world on a live page in the browser", 0, 0, entry("sim.view(w)")},
		{"rules", "", "list the rules, and mark the changed ones", 0, 0, (*prompt).rules},
		{"watch", "FILE.lua", "run a file now and at each save, until :watch off; a save that fails changes nothing", 0, 1, (*prompt).watch},
		{"save", "FILE.lua", "write a script that brings back this state", 1, 1, (*prompt).save},
		{"allow", "DIR", "let scripts read and write under a folder", 1, 1, (*prompt).allow},
		{"quit", "", "leave; so does Ctrl-D", 0, 0, func(*prompt, []string) error { return errQuit }},
	}
}

func (c command) usage() string { return strings.TrimSpace(":" + c.name + " " + c.args) }

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, ":"+c.name)
	}
	return names
}

func findCommand(name string) *command {
	for _, c := range commands() {
		if c.name == name {
			return &c
		}
	}
	return nil
}

func isCommand(entry string) bool { return strings.HasPrefix(strings.TrimSpace(entry), ":") }

func (p *prompt) runCommand(entry string) error {
	words := cli.SplitWords(entry)
	name, args := words[0].Text, []string(nil)
	for _, word := range words[1:] {
		args = append(args, p.ExpandHome(word.Text))
	}
	if name == ":q" || name == ":exit" {
		name = ":quit"
	}
	c := findCommand(strings.TrimPrefix(name, ":"))
	if c == nil {
		return fmt.Errorf("unknown command %s%s", name, commandHint(name))
	}
	if len(args) > c.most && (strings.Contains(c.args, "FILE") || c.args == "DIR") {
		return fmt.Errorf("usage: %s%s", c.usage(), quoteHint)
	}
	if len(args) < c.least || len(args) > c.most {
		return fmt.Errorf("usage: %s", c.usage())
	}
	return c.run(p, args)
}

func (p *prompt) world() (*sim.World, error) {
	if w, ok := p.World("w"); ok {
		return w, nil
	}
	return nil, errors.New("commands act on w, which is not a world now (load one with :load birds)")
}

// entry returns the command that stands for some Lua about w.
func entry(source string) func(*prompt, []string) error {
	return func(p *prompt, _ []string) error {
		if _, err := p.world(); err != nil {
			return err
		}
		return p.evaluate(source)
	}
}

// method returns the command that calls a method of w, with a count if one is
// given. Where the call prints nothing, the command says what time it is.
func method(name string) func(*prompt, []string) error {
	return func(p *prompt, args []string) error {
		w, err := p.world()
		if err != nil {
			return err
		}
		count := strings.Join(args, "")
		if n, err := strconv.ParseFloat(count, 64); count != "" && (err != nil || n < 0 || n != float64(int64(n))) {
			return fmt.Errorf("got %q, want a number of steps such as 10", count)
		}
		forward := name == "step" || name == "run"
		if forward && w.Done() {
			p.Notef("The run has ended, at time %d. Go back with :back or :reset.", w.Time())
			return nil
		}
		if err := p.evaluate("w:" + name + "(" + strings.TrimPrefix(count, "+") + ")"); err != nil {
			return err
		}
		if last := w.EventCount() - 1; p.Interactive && (!forward || w.Quiet || last < 0 || w.Event(last).Time() != w.Time()) {
			p.Notef("Now at time %d.", w.Time())
		}
		return nil
	}
}

func (p *prompt) help(args []string) error {
	if len(args) == 0 {
		var rows [][2]string
		for _, c := range commands() {
			rows = append(rows, [2]string{c.usage(), c.doc})
		}
		overview, err := p.Lua().Help("")
		fmt.Fprintf(p.Out, "Commands, which act on the world in w:\n%s\nAnything else is Lua 5.1, and _ is the last value. Try :help on any of these:\n%s\n",
			cli.Columns(rows), overview)
		return err
	}
	text, err := p.Lua().Help(args[0])
	if c := findCommand(strings.TrimPrefix(args[0], ":")); c != nil {
		own := c.usage() + "\n  " + strings.ToUpper(c.doc[:1]) + c.doc[1:] + "."
		if err != nil || args[0][0] == ':' {
			text, err = own, nil
		} else {
			text += "\n\n" + own
		}
	}
	if err == nil {
		fmt.Fprintln(p.Out, text)
	}
	return err
}

func (p *prompt) load(args []string) error {
	if game, ok := p.Env.Games.Named(args[0]); ok {
		w, err := p.Load(game, args[1:])
		if err == nil {
			p.introduce(w)
		} else if len(args)-1 > len(game.Files) {
			err = fmt.Errorf("%w%s", err, quoteHint)
		}
		return err
	}
	if cli.IsDataFile(args[0]) {
		return fmt.Errorf("name the game first, as in :load birds %s", strings.Join(args, " "))
	}
	script, err := p.OpenScript(args[0])
	if errors.Is(err, os.ErrNotExist) && filepath.Ext(args[0]) == "" {
		_, err = p.Game(args[0])
	}
	if err == nil {
		_, err = p.Run(script, session.Arguments{Words: args}, true)
	}
	return err
}

func (p *prompt) rules([]string) error {
	w, err := p.world()
	if err == nil {
		fmt.Fprintln(p.Out, p.Lua().Format(p.Lua().L.GetField(p.Lua().Wrap(w), "rules")))
	}
	return err
}

func (p *prompt) save(args []string) error {
	path := args[0]
	if filepath.Ext(path) == "" {
		path += ".lua"
	} else if !strings.EqualFold(filepath.Ext(path), ".lua") {
		return fmt.Errorf("%s: :save writes a script, so the name must end in .lua (for homework files use w:save, and for pictures w:export)", path)
	}
	if p.watches[p.Files.Abs(path)] != nil {
		return fmt.Errorf("%s is being watched: choose another name", path)
	}
	notes, err := p.Save(path)
	if err != nil {
		return err
	}
	p.Notef("Saved %s. Come back to this state with: simrepl -i %s", path, words.ShellWord(path))
	for _, note := range notes {
		fmt.Fprintln(p.Err, "note: "+note)
	}
	return nil
}

func (p *prompt) allow(args []string) error {
	err := p.Files.AllowDir(args[0])
	if err == nil {
		p.Notef("Scripts may now read and write under %s.", args[0])
	}
	return err
}
