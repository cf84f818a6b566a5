package check

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
	"simrepl/sim/decimal"
	"simrepl/sim/spell"
)

// A description is what a game's lines.lua says of its output. The fields, and
// those of a pattern, are explained in scripts/games/lines.d.lua.
type description struct {
	Patterns    []*pattern
	Whereabouts string
	Title       string
	Zero        string
	DetailRules map[string]string `json:"detail_rules"`
	RuleTexts   map[string]string `json:"rule_texts"`
}

// A pattern recognises one sort of line by a few of its words.
type pattern struct {
	Role                  string
	Kind, Label, Of, List string
	Words                 []string
	Without               string
	Names, Numbers        int
	AllNumbers            bool `json:"all_numbers"`
	NobodyLeft            bool `json:"nobody_left"`
	NamesOnly             bool `json:"names_only"`
	Inline                bool

	learned bool // from the wording itself, so that a line of its shape is sure
}

// unknown is the pattern of a line that has no other.
var unknown = &pattern{}

// The parts that a line can play in an output.
const (
	roleEvent   = "event"
	roleDetail  = "detail"
	roleCount   = "count"
	rolePlace   = "place"
	roleEntry   = "entry"
	roleListing = "listing"
	roleStatus  = "status"
	roleEnding  = "ending"
	roleHeading = "heading"
	roleNobody  = "nobody"
)

var roles = []string{
	roleEvent, roleDetail, roleCount, rolePlace, roleEntry,
	roleListing, roleStatus, roleEnding, roleHeading, roleNobody,
}

// newReader returns a reader that knows the names of w's bodies, and the game's lines.lua if there is one.
func newReader(lab *misread.Lab, w *sim.World) (*reader, error) {
	d := &description{Whereabouts: "$name is at $position with (dx,dy) = $velocity"}
	if script, found := lab.GameScript("lines.lua"); found {
		if err := misread.Evaluate(lab.Host.Lua(), script, d.decode); err != nil {
			return nil, err
		}
	}
	return &reader{scanner: newScanner(w), description: d, learned: map[string]*pattern{}}, nil
}

// decode goes by way of JSON, whose decoder checks the names and types of the fields.
func (d *description) decode(value lua.LValue) error {
	const depth = 4 // the description, its patterns, one of them, its words
	text, err := json.Marshal(plainValue(value, depth))
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(d); err != nil {
		return err
	}
	for i, p := range d.Patterns {
		if !slices.Contains(roles, p.Role) {
			return fmt.Errorf("patterns[%d]: unknown role %q%s", i+1, p.Role, spell.Hint(p.Role, roles))
		}
	}
	return nil
}

// plainValue turns tables into slices and maps, down to some depth.
func plainValue(value lua.LValue, depth int) any {
	table, isTable := value.(*lua.LTable)
	switch {
	case value.Type() == lua.LTNumber, value.Type() == lua.LTBool:
		return value
	case !isTable || depth == 0:
		return value.String()
	}
	fields := map[string]any{}
	table.ForEach(func(key, item lua.LValue) { fields[key.String()] = plainValue(item, depth-1) })
	if len(fields) > table.Len() {
		return fields
	}
	var list []any
	for i := range table.Len() {
		list = append(list, fields[fmt.Sprint(i+1)])
	}
	return list
}

// matches reports whether a line, of which words are the words, is of p's sort.
func (p *pattern) matches(l *line, words string) bool {
	lacks := func(stems string) bool { return !hasStem(words, stems) }
	return p.fits(l) && !hasStem(l.words, p.Without) && !slices.ContainsFunc(p.Words, lacks)
}

// fits reports whether a line has the time, names and numbers that p asks for.
func (p *pattern) fits(l *line) bool {
	switch p.Role {
	case roleEvent:
		return l.time != noTime && len(l.mentions) > 0
	case roleCount:
		return l.time == noTime && len(l.numbers) == 1
	case roleListing:
		return l.time > 0 && len(l.numbers) == 0
	case rolePlace:
		hasNameAndPosition := len(l.names) > 0 && len(l.numbers) == 2 || len(l.names) == 0 && len(l.numbers) == 3
		return l.time == noTime && l.startsWithName && hasNameAndPosition // the name may be made of digits
	}
	return p.isComplete(l)
}

func (p *pattern) isComplete(l *line) bool {
	return len(l.mentions) >= p.Names && len(l.numbers) >= p.Numbers
}

// hasStem reports whether one of the stems, which are between bars, starts one of the words.
func hasStem(words, stems string) bool {
	for stem := range strings.SplitSeq(stems, "|") {
		if stem != "" && strings.Contains(words, " "+stem) {
			return true
		}
	}
	return false
}

// whereabouts says where a moving body is, in words that read as a status.
func (d *description) whereabouts(b sim.Body) string {
	return os.Expand(d.Whereabouts, func(field string) string {
		switch field {
		case "position":
			return string(b.AppendPosition(nil))
		case "velocity":
			return "(" + decimal.Tenths(b.Velocity().X) + "," + decimal.Tenths(b.Velocity().Y) + ")"
		}
		value, _ := b.Get(field) // an unknown field shows as nil
		if other, isBody := value.(sim.Body); isBody {
			return other.Name()
		}
		return fmt.Sprint(value)
	})
}
