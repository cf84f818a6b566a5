package records

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// FuzzRead checks that a file is refused with a place, or else gives records
// that survive saving, and that no valid line is passed over.
func FuzzRead(f *testing.F) {
	for i, format := range allFormats {
		text, _ := writeText(format, []Record{randomRecord(rand.New(rand.NewPCG(5, 6)), format)})
		f.Add(uint8(i), text)
		f.Add(uint8(i), "sep=;\r\nTitle;;;\n"+strings.ReplaceAll(format.layout()+"\n"+text, "|", ";"))
	}
	f.Add(uint8(1), "\ufeff# pigs\n\"a,b\",\"1,5\",−2,3e1,,\r")
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		format := allFormats[int(which)%len(allFormats)]
		all, err := readText(format, text)
		if err != nil {
			var located *Error
			if !errors.As(err, &located) || located.Line == 0 || strings.ContainsAny(err.Error(), "\n\r\x1b") {
				t.Fatalf("the refusal %q is not one plain line with a place", err)
			}
			return
		}
		checkRoundTrip(t, format, all)
		valid := 0
		for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
			if format.fits([]byte(line), '|') {
				valid++
			}
		}
		if format != names && !strings.HasPrefix(text, "\xff\xfe") && !strings.HasPrefix(text, "\xfe\xff") && len(all) < valid {
			t.Fatalf("got %d records from %d valid lines", len(all), valid)
		}
	})
}

func checkNumber(t *testing.T, text string) {
	t.Helper()
	got, _, err := parseNumber([]byte(text))
	want, wantErr := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-", "–", "-").Replace(text), 64)
	valid := wantErr == nil || errors.Is(wantErr, strconv.ErrRange)
	if err == nil && (!valid || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%q: got %v, want %v (%v)", text, got, want, wantErr)
	}
	if err != nil && valid && strings.Trim(text, "0123456789+-.eE") == "" {
		t.Fatalf("%q: got %v, want %v", text, err, want)
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"0", "-1234.515625", "−3,5e-2", "9007199254740993", ".5", "0x1p2"} {
		f.Add(seed)
	}
	f.Fuzz(checkNumber)
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 50_000 {
		digits := strconv.FormatUint(rng.Uint64()>>rng.IntN(64), 10)
		point := rng.IntN(len(digits) + 1)
		checkNumber(t, "-"[rng.IntN(2):]+digits[:point]+"."+digits[point:])
	}
}
