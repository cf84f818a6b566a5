package records

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"simrepl/sim/geom"
	"simrepl/sim/param"
)

func pig(name string, x, y, radius float64) Record {
	return Record{Texts: []string{name, "", "", ""}, Numbers: []float64{0, x, y, radius}}
}

func TestWrite(t *testing.T) {
	got, err := writeText(pigs, []Record{
		pig("Sir Oink", 530, -0.1, 1e15), pig("=1+1, or so", 1, 2, 3), pig("#1", 1, 2, 3), pig(`a|"b" `, 1, 2, 3),
	})
	const want = `Sir Oink|530|-0.1|1000000000000000
=1+1, or so|1|2|3
"#1"|1|2|3
"a|""b"" "|1|2|3
`
	if got != want || err != nil {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestWriteRefusals(t *testing.T) {
	board := func(gravity float64, obstacles ...geom.Point) Record {
		return Record{Texts: slices.Repeat([]string{"a"}, 8), Numbers: []float64{1: gravity}, Points: obstacles}
	}
	for _, c := range []struct {
		format  *Format
		records []Record
		want    string
	}{
		{pigs, []Record{pig("a", 1, 2, 3), pig("b", 1, 2, 0)},
			`record 2 ("b") of the pigs: field 4 (radius): got "0", want a positive number`},
		{pigs, []Record{pig("a", math.NaN(), 2, 3)},
			`record 1 ("a") of the pigs: field 2 (x): got "nan", want a finite number`},
		{pigs, []Record{pig("a", 1, 2e15, 3)},
			`record 1 ("a") of the pigs: field 3 (y): "2000000000000000" is beyond the limit of ±1e15`},
		{pigs, []Record{pig("", 1, 2, 3)}, `record 1 of the pigs: field 1 (name): the name is empty`},
		{pigs, []Record{pig("a\n", 1, 2, 3)},
			`record 1 ("a\n") of the pigs: field 1 (name): the name holds a line break`},
		{pigs, []Record{pig("a\x00", 1, 2, 3)},
			`record 1 ("a\x00") of the pigs: field 1 (name): the name holds a NUL byte`},
		{pigs, []Record{pig("\xe9", 1, 2, 3)},
			`record 1 ("\xe9") of the pigs: field 1 (name): the name is not valid UTF-8`},
		{names, []Record{board(1, geom.Point{})}, `record 1 ("a") of the rows: got 1 point, want none`},
		{asteroids, []Record{board(1, geom.Point{})}, `record 1 ("a") of the asteroids: got 1 vertex, want at least 3`},
		{boards, []Record{board(0.5)},
			`record 1 ("a") of the boards: field 2 (gravity): got "0.5", want a whole number`},
		{boards, []Record{board(1, geom.Point{Y: 0.5})},
			`record 1 ("a") of the boards: field 10 (y of obstacle 1): got "0.5", want a whole number`},
		{boards, []Record{board(1, slices.Repeat([]geom.Point{{X: 1e9}}, 100_000)...)},
			`record 1 ("a") of the boards: the line is over the limit of 1 MiB`},
	} {
		text, err := writeText(c.format, c.records)
		checkError(t, c.format.Name, err, c.want)
		if text != "" {
			t.Errorf("%s: wrote %.40q before the refusal", c.want, text)
		}
	}
	checkError(t, "many pigs", Write(nil, pigs, MaxRecords+1, nil), "more pigs than the limit of 1,000,000")
}

func randomName(rng *rand.Rand) string {
	pieces := []string{
		"a", "Zoë", "豚", "name", "x", "sep=", "1", "1,5", "nan", "-", "=", "#", "|", `"`, `""`, ",", ";", "\t", " ",
		"\u00a0", "\ufeff", "\u200b", "\x1b", "~",
	}
	var name strings.Builder
	for range 1 + rng.IntN(1+rng.IntN(8)) {
		name.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return name.String()
}

func randomNumber(rng *rand.Rand, column Column) float64 {
	for {
		x := [...]float64{
			math.Copysign(0,
				rng.NormFloat64()), param.MaxMagnitude, float64(rng.IntN(2000) - 1000), float64(rng.IntN(1e6)) / 1000,
			rng.NormFloat64() * math.Pow10(rng.IntN(25)-10), math.Float64frombits(rng.Uint64()),
		}[rng.IntN(6)]
		if admits(&column, x) {
			return x
		}
	}
}

func randomRecord(rng *rand.Rand, format *Format) Record {
	r := format.newRecord()
	for i, column := range format.Columns {
		if !column.IsNumber() {
			r.Texts[i] = randomName(rng)
		} else {
			r.Numbers[i] = randomNumber(rng, column)
		}
	}
	if coordinate := (Column{Type: format.PointType}); format.Point != "" {
		for range format.MinPoints + rng.IntN(3) {
			r.Points = append(r.Points, geom.Point{X: randomNumber(rng, coordinate), Y: randomNumber(rng, coordinate)})
		}
	}
	return r
}

func checkRoundTrip(t *testing.T, format *Format, records []Record) {
	t.Helper()
	text, err := writeText(format, records)
	if err != nil {
		t.Fatal(err)
	}
	back, err := readText(format, text)
	if got, want := showAll(format, back), showAll(format, records); err != nil || got != want {
		t.Fatalf("%s as %q:\n got %q, %v\nwant %q", format.layout(), text, got, err, want)
	}
}

func TestRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		for _, format := range allFormats {
			records := make([]Record, rng.IntN(4))
			for i := range records {
				records[i] = randomRecord(rng, format)
			}
			checkRoundTrip(t, format, records)
		}
	}
}
