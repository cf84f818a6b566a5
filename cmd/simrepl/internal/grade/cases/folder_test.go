package cases

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"simrepl/scripts"
	"simrepl/sim/birds"
)

// Teachers keep their seeds, so a seed gives the cases that it gave in the first release.
func TestASeedKeepsItsCases(t *testing.T) {
	for game, want := range map[string]string{
		"birds":     "14b63c6928572db7",
		"ricks":     "288ee971ec1acb82",
		"asteroids": "8fbf4845d56ee3e8",
	} {
		_, files := generate(t, t.TempDir(), game)
		hash := sha256.New()
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if strings.HasPrefix(name, "case") {
				fmt.Fprint(hash, files[name])
			}
		}
		if got := fmt.Sprintf("%x", hash.Sum(nil)[:8]); got != want {
			t.Errorf("%s: got %s, want %s", game, got, want)
		}
	}
}

func TestWhatAFolderMayLack(t *testing.T) {
	const (
		misreadings = `return {keeps = {says = "?", apply = function(w) w.rules.pop_dx_factor = 1 end}}`
		invent      = `return function(w)
			w:add_bird{name = "Hawk", x = math.random(100, 200), y = 500, radius = 10, dx = 20, dy = 0}
			w:add_pig{name = "Noel", x = 500, y = 500, radius = 30}
		end`
		wrote = "Wrote 1 case to expose all 1 misreading."
	)
	type texts = map[string]string
	for _, c := range []struct {
		folder texts
		want   string
	}{
		{texts{"misreadings.lua": misreadings, "invent.lua": invent}, wrote},
		{texts{"misreadings.lua": misreadings, "birds.txt": "A|100|500|10|20|0", "pigs.txt": "B|500|500|30"}, wrote},
		{texts{"misreadings.lua": misreadings}, "no invent.lua to make worlds, and birds has no sample"},
		{texts{"invent.lua": invent}, "birds has no misreadings to expose"},
		{nil, "birds has no misreadings to expose"},
		{texts{"misreadings.lua": misreadings, "invent.lua": ""}, "invent.lua: returns nil, want function"},
		{texts{"misreadings.lua": misreadings, "invent.lua": "return function(w) w:add_pgi{} end"}, "invent.lua:1:"},
	} {
		folder := fstest.MapFS{}
		for path, text := range c.folder {
			folder[path] = &fstest.MapFile{Data: []byte(text)}
		}
		shown, code := runWith(scripts.Games{{Game: birds.Game, Folder: folder}}, t.TempDir(), "birds", "out")
		if !strings.Contains(shown, c.want) || (code == 0) != (c.want == wrote) {
			t.Errorf("want %q, got exit code %d: %s", c.want, code, shown)
		}
	}
}
