package syntax_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"simrepl/luabind/sandbox/syntax"
)

func TestTokens(t *testing.T) {
	const source = "if a.b ~= .5e-3 --[[ end ]] then -- x\n f [=[ ]] ]=] ... 'it\\'s' end 'open"
	want := []string{
		"if:if", "<name>:a", ".:.", "<name>:b", "~=:~=", "<number>:.5e-3", "then:then",
		"<name>:f", "<string>:[=[ ]] ]=]", "...:...", `<string>:'it\'s'`, "end:end",
	}
	var got []string
	for _, token := range syntax.Tokens(source) {
		got = append(got, token.Kind+":"+source[token.Start:token.End()])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestQuote(t *testing.T) {
	const want = `"é \"\\\n\t\r\0001\027\255\226\128\174"`
	if got := syntax.Quote("é \"\\\n\t\r\x001\x1b\xff\u202e"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", "a\r\n\"'\\", "\x001\x1b[2J\x7f", "é\xff\u009b\u202e\ufffd"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted := syntax.Quote(text)
		if tokens := syntax.Tokens(quoted); len(tokens) != 1 || tokens[0].Value != text {
			t.Errorf("%s reads back as %+v", quoted, tokens)
		}
		if !utf8.ValidString(quoted) || strings.ContainsFunc(quoted, func(r rune) bool { return !strconv.IsPrint(r) }) {
			t.Errorf("%q is not safe to show", quoted)
		}
	})
}
