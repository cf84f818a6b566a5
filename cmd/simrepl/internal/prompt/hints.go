package prompt

import (
	"fmt"
	"strings"

	"simrepl/sim/spell"
)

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
	case command != "" && !p.hasGlobal(command[1:]):
		fmt.Fprintf(p.Err, "hint: commands start with a colon, as in %s\n", command)
	}
}
