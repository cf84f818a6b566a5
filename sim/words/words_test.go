package words

import "testing"

func TestShellWord(t *testing.T) {
	for path, want := range map[string]string{
		"talks/one.lua": "talks/one.lua",
		"Ann's b.lua":   `"Ann's b.lua"`,
		"Ann's $5.lua":  `'Ann'\''s $5.lua'`,
	} {
		if got := ShellWord(path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	got, want := Wrap("a: ", "one two three extraordinary", 10), "a: one two\n   three\n   extraordinary"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
