package spell

import "testing"

func TestHint(t *testing.T) {
	names := []string{"world", "floor", "max_steps", "x", "dx"}
	for word, want := range map[string]string{
		"wrold":    " (did you mean world?)",
		"flor":     " (did you mean floor?)",
		"maxSteps": " (did you mean max_steps?)",
		"X":        " (did you mean x?)",
		"z":        " (choose from world, floor, max_steps, x, dx)",
		"banana":   " (choose from world, floor, max_steps, x, dx)",
	} {
		if got := Hint(word, names); got != want {
			t.Errorf("Hint(%q) = %q, want %q", word, got, want)
		}
	}
}
