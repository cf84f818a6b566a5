package check

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/grade/cases"
	"simrepl/scripts"
	"simrepl/sim"
)

// undescribed returns a game without its lines.lua.
func undescribed(game scripts.Game) scripts.Game {
	folder := fstest.MapFS{}
	for _, name := range append(game.FileNames(), "misreadings.lua", "invent.lua") {
		text, _ := fs.ReadFile(game.Folder, name)
		folder[name] = &fstest.MapFile{Data: text}
	}
	return scripts.Game{Game: game.Game, Folder: folder}
}

func TestAGameWithNoFolder(t *testing.T) {
	h := newHomework(t, "birds", someBirds, somePigs)
	right := h.output("")
	wrong := h.output("", "halves_dy_too")
	h.game.Folder = nil
	h.expect(right, Match, "")
	h.expect(strings.ToUpper(right), Layout, "")
	h.expect(right[:len(right)/2], Incomplete, "")
	h.expect(wrong, Result, "")
}

func TestAFaultyDescription(t *testing.T) {
	h := newHomework(t, "birds")
	output := strings.ToUpper(h.output(""))
	for source, want := range map[string]string{
		`return {patterns = {{role = "evnt"}}}`: `patterns[1]: unknown role "evnt" (did you mean event?)`,
		`return {patterns = {{rol = "event"}}}`: `unknown field "rol"`,
		`local t = {}; t.title = t; return t`:   "title of type string",
	} {
		h.game.Folder = fstest.MapFS{"lines.lua": {Data: []byte(source)}}
		got, code := h.run(output)
		if code != 1 || !strings.Contains(got, "lines.lua: ") || !strings.Contains(strings.ToLower(got), want) {
			t.Errorf("%s: exit code %d: %s", source, code, got)
		}
	}
}

func TestAGameWithNoFilesBodiesOrWording(t *testing.T) {
	game := sim.MustDefine(&sim.Game{
		Name: "bare", Outcomes: []string{"over"},
		Step:    func(*sim.Step) {},
		Outcome: func(*sim.Step) string { return "over" },
	})
	h := &homework{TB: t, dir: t.TempDir(), game: scripts.Game{Game: game}}
	if r := h.check("Time 1: Hello\n"); r.Verdict != Unreadable {
		t.Errorf("got %+v", r)
	}
	var shown strings.Builder
	code := cases.Command().Run(h.env("", &shown), cli.Limits{}, []string{"bare", "out"})
	if code != 1 || !strings.Contains(shown.String(), "bare reads no files") {
		t.Errorf("exit code %d: %s", code, &shown)
	}
}
