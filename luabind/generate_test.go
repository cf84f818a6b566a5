package luabind

import (
	"fmt"
	"strings"

	"simrepl/scripts"
)

// reference returns the manual's page on the Lua API, in Markdown.
func reference() string {
	var page strings.Builder
	page.WriteString("# Lua reference\n\n" +
		"<!-- Generated from the description in luabind: go test ./luabind -update -->\n\n" +
		"Every name under the global `sim`. At the prompt, `:help NAME` shows the same text. " +
		"In the examples, `w` is the sample world of the game, or of Birds. " +
		"[Scripting](scripting.md) explains how the parts work together, and " +
		"[simrepl.d.lua](simrepl.d.lua) gives the same names to an editor that has the Lua language server.\n\n" +
		"A `Point` is given as `{3, 4}` or `{x = 3, y = 4}` and reads as `p.x`, `p.y`.\n")
	cell := strings.NewReplacer("|", `\|`).Replace
	for _, c := range newAPI(scripts.BuiltinGames()).chapters() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n| name | type | meaning | example |\n| --- | --- | --- | --- |\n", c.name, c.doc)
		for _, m := range c.members {
			typ := m.typ
			if typ != "" {
				typ = "`" + typ + "`"
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s | `%s` |\n",
				cell(m.usage()), cell(typ), cell(m.meaning()), cell(m.example))
		}
	}
	return page.String()
}

// stubs returns the API as a definition file for the Lua language server.
func stubs() string {
	a := newAPI(scripts.BuiltinGames())
	var file strings.Builder
	file.WriteString("---@meta simrepl\n-- Generated from the description in luabind: go test ./luabind -update\n\n" +
		"---@alias Point {x: number, y: number}|[number, number]\n" +
		"---@alias Wording table<string, string|false|fun(event: Event): string|false|nil>\n" +
		"---@class Rules\n")
	for _, of := range a.classes() {
		var extra []string
		switch of {
		case a.sim:
			for _, game := range a.games {
				extra = append(extra, fmt.Sprintf("%s sim.%[1]s %s", game.Name, game.Doc))
			}
		case a.event, a.body:
			extra = []string{"[string] any the fields of its kind"}
		}
		writeClass(&file, of, extra)
	}
	for _, entry := range a.games {
		game := a.game(entry.Game)
		for _, of := range append([]*class{gameModule(entry), game.world}, game.bodies...) {
			writeClass(&file, of, nil)
		}
		writeRules(&file, game.rules)
	}
	file.WriteString("\n---@type sim\nsim = {}\n")
	return file.String()
}

func writeClass(file *strings.Builder, of *class, extra []string) {
	fmt.Fprintf(file, "\n---%s\n---@class %s", of.doc, of.name)
	if of.parent != nil {
		file.WriteString(": " + of.parent.name)
	}
	file.WriteString("\n")
	for _, m := range of.members {
		fmt.Fprintf(file, "---@field %s %s # %s\n", m.name, m.stubType(), m.doc)
	}
	for _, field := range extra {
		file.WriteString("---@field " + field + "\n")
	}
}

func writeRules(file *strings.Builder, rules *class) {
	fmt.Fprintf(file, "\n---@class %s: Rules\n", rules.name)
	for _, m := range rules.members {
		fmt.Fprintf(file, "---@field %s? %s # %s\n", m.name, m.stubType(), m.doc)
	}
}

func (m *member) stubType() string {
	if m.run == nil {
		return m.typ
	}
	var params []string
	if m.isMethod() {
		params = append(params, "self: self")
	}
	for _, p := range m.params {
		if p.Optional {
			p.Optional = false
			p.Name += "?"
		}
		params = append(params, p.Name+": "+typeOf(p))
	}
	typ := "fun(" + commaList(params) + ")"
	if m.typ != "" {
		typ += ": (" + m.typ + ")"
	}
	return typ
}
