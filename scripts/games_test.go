package scripts_test

import (
	"testing"

	"simrepl/scripts"
)

func TestNamed(t *testing.T) {
	games := scripts.BuiltinGames()
	for _, game := range games {
		if found, ok := games.Named(game.Name); !ok || found.Game != game.Game {
			t.Errorf("%s was not found by its name", game.Name)
		}
	}
	if _, ok := games.Named("chess"); ok {
		t.Error("found chess")
	}
}
