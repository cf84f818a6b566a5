package editor

import (
	"strings"
	"testing"
)

func TestPastedTabsAreText(t *testing.T) {
	for typed, want := range map[string]string{
		"w.ti\t":                             "w.ti\t",
		"w:ru\t\t":                           "w:ru\t\t",
		"w:st\t()\r":                         "w:st\t()\r",
		"x\t= 1":                             "x→= 1",
		"a\t\r\nb\r\n":                       "a→\rb\r",
		pasteStart + "x\t" + pasteEnd + "\t": "x→\t",
		"\x1b[2~\x1b":                        "\x1b[2~\x1b",
	} {
		if got := strings.ReplaceAll(new(pasteFilter).translate(typed), shownTab, "→"); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

// FuzzPaste checks that a marked paste is the same however it is cut into bursts.
func FuzzPaste(f *testing.F) {
	f.Add("a\tb\r\nc", 3)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		all := pasteStart + strings.ReplaceAll(text, "\x1b", "") + pasteEnd
		cut = 2 + int(uint(cut)%uint(len(all)-2))
		var filter pasteFilter
		got := filter.translate(all[:cut]) + filter.translate(all[cut:])
		if want := new(pasteFilter).translate(all); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
