package prompt

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind/journal"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// A command is an entry that starts with a colon.
type command struct {
	name, args, doc string
	least, most     int // how many arguments it takes
	run             func(p *prompt, args []string) error
}

func commands() []command {
	return []command{
		{name: ":help", args: "[NAME]", most: 1, run: (*prompt).help,
			doc: "list the commands and the API, or explain one name with an example"},
		{name: ":load", args: "GAME [FILES]", least: 1, most: math.MaxInt, run: (*prompt).load,
			doc: "put a game's files, or its sample, in w; :load FILE.lua runs a script"},
		{name: ":step", args: "[N]", most: 1, run: callMethod("step"), doc: "do one step, or N"},
		{name: ":run", run: callMethod("run"), doc: "step until the run ends"},
		{name: ":back", args: "[N]", most: 1, run: callMethod("rewind"), doc: "go back one step, or N"},
		{name: ":reset", run: callMethod("reset"), doc: "go back to time 0; the rules stay as they are"},
		{name: ":show", run: runLua("w:show()"), doc: "draw the world in the terminal"},
		{name: ":view", run: runLua("sim.view(w)"), doc: "show the world on a live page in the browser"},
		{name: ":rules", run: (*prompt).rules, doc: "list the rules, and mark the changed ones"},
		{name: ":watch", args: "FILE.lua", most: 1, run: (*prompt).watch,
			doc: "run a file now and at each save, until :watch off; a save that fails changes nothing"},
		{name: ":save", args: "FILE.lua", least: 1, most: 1, run: (*prompt).save,
			doc: "write a script that brings back this state"},
		{name: ":allow", args: "DIR", least: 1, most: 1, run: (*prompt).allow,
			doc: "let scripts read and write under a folder"},
		{name: ":quit", run: func(*prompt, []string) error { return errQuit }, doc: "leave; so does Ctrl-D"},
	}
}

func (c command) usage() string { return strings.TrimSpace(c.name + " " + c.args) }

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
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
	typed := cli.SplitWords(entry)
	name := typed[0].Text
	var args []string
	for _, word := range typed[1:] {
		args = append(args, p.ExpandHome(word.Text))
	}
	if name == ":q" || name == ":exit" {
		name = ":quit"
	}
	c := findCommand(name)
	if c == nil {
		return fmt.Errorf("unknown command %s%s", name, commandHint(name))
	}
	takesPath := strings.Contains(c.args, "FILE") || c.args == "DIR"
	if len(args) > c.most && takesPath {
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
	return nil, fmt.Errorf("commands act on w, which is not a world now (load one with :load %s)", p.Env.Games[0].Name)
}

// runLua returns the command that stands for some Lua about w.
func runLua(source string) func(*prompt, []string) error {
	return func(p *prompt, _ []string) error {
		if _, err := p.world(); err != nil {
			return err
		}
		return p.evaluate(source)
	}
}

// callMethod returns the command that calls a method of w, with a count if one is
// given. Where the call prints nothing, the command says what time it is.
func callMethod(name string) func(*prompt, []string) error {
	return func(p *prompt, args []string) error {
		w, err := p.world()
		if err != nil {
			return err
		}
		count := strings.Join(args, "")
		if count != "" && !isCount(count) {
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
		events := w.EventCount()
		printedTime := forward && !w.Quiet && events > 0 && w.Event(events-1).Time() == w.Time()
		if p.Interactive && !printedTime {
			p.Notef("Now at time %d.", w.Time())
		}
		return nil
	}
}

func isCount(text string) bool {
	n, err := strconv.ParseFloat(text, 64)
	return err == nil && n >= 0 && n == float64(int64(n))
}

const overview = `Commands, which act on the world in w:
%s
Anything else is Lua 5.1, and _ is the last value. Try :help on any of these:
%s
`

func (p *prompt) help(args []string) error {
	if len(args) == 0 {
		var list cli.Glossary
		for _, c := range commands() {
			list.Add(c.usage(), c.doc)
		}
		api, err := p.Lua().Help("")
		fmt.Fprintf(p.Out, overview, list, api)
		return err
	}
	// A name such as "step" is both in the API and a command.
	name, hasColon := strings.CutPrefix(args[0], ":")
	c := findCommand(":" + name)
	var texts []string
	text, err := p.Lua().Help(args[0])
	if err == nil && (c == nil || !hasColon) {
		texts = append(texts, text)
	}
	if c != nil {
		texts = append(texts, c.usage()+"\n  "+words.Capitalize(c.doc)+".")
	}
	if texts == nil {
		return err
	}
	fmt.Fprintln(p.Out, strings.Join(texts, "\n\n"))
	return nil
}

func (p *prompt) load(args []string) error {
	game, isGame := p.Env.Games.Named(args[0])
	if !isGame {
		return p.loadScript(args)
	}
	paths := args[1:]
	if len(paths) > len(game.Files) {
		return fmt.Errorf("%w%s", game.CheckFileCount(len(paths)), quoteHint)
	}
	err := p.loadGame(game, paths)
	if err == nil {
		p.introduce()
	}
	return err
}

// loadGame puts in w a world from a game's files, or its sample if none is given.
func (p *prompt) loadGame(game scripts.Game, paths []string) error {
	w, err := p.LoadOrSample(game, paths)
	if err == nil {
		p.Begin(w, paths)
	}
	return err
}

func (p *prompt) loadScript(args []string) error {
	path := args[0]
	if cli.IsDataFile(path) {
		return fmt.Errorf("name the game first, as in :load %s %s", p.Env.Games[0].Name, strings.Join(args, " "))
	}
	script, err := p.OpenScript(path)
	if errors.Is(err, os.ErrNotExist) && filepath.Ext(path) == "" {
		_, err = p.Game(path) // it was more likely meant as a game
	}
	if err != nil {
		return err
	}
	_, err = p.RunScript(script, journal.Arguments{Words: args})
	return err
}

func (p *prompt) rules([]string) error {
	_, err := p.world()
	if err == nil {
		fmt.Fprintln(p.Out, p.Lua().Format(p.Lua().L.GetField(p.Global("w"), "rules")))
	}
	return err
}

func (p *prompt) save(args []string) error {
	path := args[0]
	if filepath.Ext(path) == "" {
		path += ".lua"
	} else if !strings.EqualFold(filepath.Ext(path), ".lua") {
		const advice = "for homework files use w:save, and for pictures w:export"
		return fmt.Errorf("%s: :save writes a script, so the name must end in .lua (%s)", path, advice)
	}
	if p.watches[p.Files.Abs(path)] != nil {
		return fmt.Errorf("%s is being watched: choose another name", path)
	}
	notes, err := p.Journal().Save(path)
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

const quoteHint = " (put a name that has spaces in quotes)"

// luaFor holds the Lua for what users expect to be commands.
var luaFor = map[string]string{
	":why": "w:why()", ":play": "w:play()", ":export": `w:export("run.gif")`, ":fork": "v = w:fork()",
	":compare": "sim.compare(w, v)", ":seek": "w:seek(40)", ":rewind": "w:rewind(20)", ":set": "w.rules.width = 800",
}

// commandHint helps with a command that does not exist.
func commandHint(name string) string {
	if source, ok := luaFor[name]; ok {
		return " (use Lua, as in " + source + ")"
	}
	return spell.Hint(name, commandNames())
}

// commandFor returns the command that an entry such as "help", "step 5" or "exit()" was meant to be, or "".
func commandFor(entry string) string {
	word := strings.TrimSpace(entry)
	if end := strings.IndexAny(word, " ("); end >= 0 {
		if isAssignment := strings.HasPrefix(strings.TrimSpace(word[end:]), "="); isAssignment {
			return ""
		}
		word = word[:end]
	}
	if word == "exit" {
		return ":quit"
	}
	if findCommand(":"+word) == nil {
		return ""
	}
	return ":" + word
}

// advise follows the error of an entry with what works at the prompt.
func (p *prompt) advise(entry string, err error) {
	command := commandFor(entry)
	switch {
	case strings.Contains(err.Error(), "allow it with --allow"):
		fmt.Fprintln(p.Err, "hint: at the prompt, :allow DIR does the same")
	case strings.HasPrefix(strings.TrimSpace(entry), "simrepl "):
		fmt.Fprintln(p.Err, "hint: that line is for the shell;",
			"here, use :load GAME FILES and :run, or leave with :quit")
	case command != "" && p.Global(command[1:]) == lua.LNil:
		fmt.Fprintf(p.Err, "hint: commands start with a colon, as in %s\n", command)
	}
}
