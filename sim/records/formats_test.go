package records

import (
	"io"
	"slices"
	"strings"

	"simrepl/sim/decimal"
)

var (
	birds = &Format{Name: "birds", Columns: []Column{
		{Name: "name", Aliases: []string{"pig"}},
		{Name: "x", Type: Number, Aliases: []string{"x0", "xc", "center x"}},
		{Name: "y", Type: Number, Aliases: []string{"y0", "yc", "center y"}},
		{Name: "radius", Type: Number, Positive: true, Aliases: []string{"r", "size"}},
		{Name: "dx", Type: Number}, {Name: "dy", Type: Number},
	}}
	pigs   = &Format{Name: "pigs", Columns: birds.Columns[:4]}
	boards = &Format{Name: "boards", Point: "obstacle", PointType: Whole, MaxPoints: 100_000, Columns: []Column{
		{Name: "name"}, {Name: "gravity", Type: Whole, Positive: true, Aliases: []string{"Pull"}},
		{Name: "portalx", Type: Whole, Aliases: []string{"x"}}, {Name: "portaly", Type: Whole, Aliases: []string{"y"}},
		{Name: "right", Aliases: []string{"rightboard"}}, {Name: "up"}, {Name: "left"}, {Name: "down"},
	}}
	ricks = &Format{Name: "Ricks", Columns: []Column{
		{Name: "board", Aliases: []string{"boardname", "name"}},
		{Name: "x", Type: Whole, Aliases: []string{"x0"}}, {Name: "y", Type: Whole, Aliases: []string{"y0"}},
		{Name: "length", Type: Whole, Positive: true}, {Name: "dx", Type: Number}, {Name: "dy", Type: Number},
	}}
	asteroids = &Format{
		Name: "asteroids", Point: "vertex", PointType: Number, MinPoints: 3, MaxPoints: 10_000,
		Columns: []Column{{Name: "name"}, {Name: "dx", Type: Number}, {Name: "dy", Type: Number}},
	}

	// Formats that a script might ask for.
	names  = &Format{Name: "rows", Columns: []Column{{Name: "name"}}}
	masses = &Format{Name: "rows", Columns: []Column{{Name: "mass", Type: Number}}}
	spots  = &Format{Name: "rows", Columns: birds.Columns[1:3]}
	scores = &Format{Name: "rows", Columns: []Column{{Name: "score", Type: Number}, {Name: "name"}}}

	allFormats = []*Format{birds, pigs, boards, ricks, asteroids, names, masses, spots, scores}
	siblingsOf = map[*Format][]*Format{birds: {pigs}, pigs: {birds}, boards: {ricks}, ricks: {boards}}
)

// show spells a record as its fields between slashes, with every bit of its numbers.
func show(format *Format, r *Record) string {
	var fields []string
	for i, column := range format.Columns {
		if !column.IsNumber() {
			fields = append(fields, r.Texts[i])
		} else {
			fields = append(fields, string(decimal.AppendExact(nil, r.Numbers[i])))
		}
	}
	for _, p := range r.Points {
		fields = append(fields, string(decimal.AppendExact(nil, p.X)), string(decimal.AppendExact(nil, p.Y)))
	}
	return strings.Join(fields, "/")
}

func showAll(format *Format, records []Record) string {
	var shown []string
	for i := range records {
		shown = append(shown, show(format, &records[i]))
	}
	return strings.Join(shown, "\n")
}

func readFrom(format *Format, r io.Reader) ([]Record, error) {
	var all []Record
	err := Read(Source{"f", r}, format, siblingsOf[format], func(r *Record) error {
		all = append(all, Record{r.Line, slices.Clone(r.Texts), slices.Clone(r.Numbers), slices.Clone(r.Points)})
		return nil
	})
	return all, err
}

func readText(format *Format, text string) ([]Record, error) {
	return readFrom(format, strings.NewReader(text))
}

func writeText(format *Format, records []Record) (string, error) {
	var out strings.Builder
	err := Write(&out, format, len(records), func(i int, r *Record) {
		copy(r.Texts, records[i].Texts)
		copy(r.Numbers, records[i].Numbers)
		r.Points = append(r.Points, records[i].Points...)
	})
	return out.String(), err
}
