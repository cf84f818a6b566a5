package render

import (
	"strings"
	"testing"

	"simrepl/sim/scene"
)

func TestParseColor(t *testing.T) {
	for text, want := range map[string]string{
		"Blue": "#0072b2", "#f80": "#ff8800", "#0A0b0c": "#0a0b0c",
		"gren":   `unknown color "gren" (did you mean green?)`,
		"#12345": `unknown color "#12345" (use #rrggbb or one of red, `,
	} {
		c, err := scene.ParseColor(text)
		got := light.css(c)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzParseColor(f *testing.F) {
	f.Add("#abc")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := scene.ParseColor(text); err == nil && dark.value(c).A != 255 {
			t.Errorf("%q is not opaque", text)
		}
	})
}
