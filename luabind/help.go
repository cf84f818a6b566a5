package luabind

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// Help explains a name of the API, such as "step", "w:step" or "w.rules.gravity",
// with an example. With no name it lists them. Where the games differ, it
// prefers the game of the global w.
func (r *Runtime) Help(name string) (string, error) {
	name, _, _ = strings.Cut(strings.TrimSpace(name), "(")
	all := r.api.chapters()
	own := all
	if w, ok := r.World(r.L.G.Global.RawGetString("w")); ok {
		own = slices.DeleteFunc(slices.Clone(all), func(c chapter) bool { return c.game != nil && c.game != w.Game() })
	}
	if name == "" {
		return overview(own), nil
	}
	for _, chapters := range [][]chapter{own, all} {
		if text := explain(chapters, name); text != "" {
			return text, nil
		}
	}
	if path := strings.Split(name, "."); isStandard(r.L, path) {
		return name + " is part of Lua 5.1: see https://www.lua.org/manual/5.1/manual.html#pdf-" + name, nil
	}
	return "", fmt.Errorf("there is no help on %q%s", name, spell.Hint(lastName(name), r.HelpNames()))
}

func isStandard(L *lua.LState, path []string) bool {
	var value lua.LValue = L.G.Global
	for _, name := range path {
		table, ok := value.(*lua.LTable)
		if !ok {
			return false
		}
		value = table.RawGetString(name)
	}
	fn, ok := value.(*lua.LFunction)
	return ok && fn.IsG
}

// HelpNames lists, in order, the short names that Help explains.
func (r *Runtime) HelpNames() (names []string) {
	for _, c := range r.api.chapters() {
		for _, t := range c.topics {
			names = append(names, lastName(t.path))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func lastName(path string) string { return path[strings.LastIndexAny(path, ".:")+1:] }

func overview(chapters []chapter) string {
	var lines []string
	for _, c := range chapters {
		lines = append(lines, c.list())
	}
	return strings.Join(lines, "\n")
}

// list returns the chapter's names, wrapped, after their common start.
func (c chapter) list() string {
	var names []string
	for _, t := range c.topics {
		name := lastName(t.path)
		if strings.HasSuffix(t.usage, ")") && !strings.HasPrefix(t.path, "w.on.") {
			name += "()"
		}
		names = append(names, name)
	}
	return words.Wrap(fmt.Sprintf("%-14s", c.owner()), strings.Join(names, " "), lineWidth)
}

// owner returns what the chapter's names belong to: "w", "sim.birds", "w.rules".
func (c chapter) owner() string {
	path := c.topics[0].path
	return path[:len(path)-len(lastName(path))-1]
}

// explain returns the help on every topic or chapter that a name may mean:
// those with that whole path or, failing that, with that last name.
func explain(chapters []chapter, name string) string {
	dotted := strings.ReplaceAll(name, ":", ".")
	samePath := func(path string) bool { return strings.ReplaceAll(path, ":", ".") == dotted }
	if text := explainMatches(chapters, name, samePath); text != "" {
		return text
	}
	return explainMatches(chapters, name, func(path string) bool { return lastName(path) == lastName(name) })
}

func explainMatches(chapters []chapter, title string, matches func(path string) bool) string {
	var texts []string
	for _, c := range chapters {
		for _, t := range c.topics {
			if matches(t.path) && !slices.Contains(texts, t.String()) {
				texts = append(texts, t.String())
			}
		}
	}
	for _, c := range chapters {
		if matches(c.owner()) || strings.EqualFold(c.title, title) {
			texts = append(texts, words.Wrap("", c.doc, lineWidth)+"\n"+c.list())
		}
	}
	return strings.Join(texts, "\n\n")
}

func (t topic) String() string {
	head := t.usage
	if t.typ != "" {
		head += "  -> " + t.typ
	}
	return head + "\n" + words.Wrap("  ", sentence(t.doc), lineWidth) + "\n  Example: " + t.example
}

func sentence(doc string) string { return words.Capitalize(doc) + "." }
