package records_test

import (
	"fmt"
	"strings"

	"simrepl/sim/records"
)

func ExampleRead() {
	format := &records.Format{Name: "walls", Columns: []records.Column{
		{Name: "name"},
		{Name: "strength", Type: records.Number, Positive: true},
	}}
	file := strings.NewReader("Name;Strength\nStraw;2,5\nBrick;lots\n")
	err := records.Read(records.Source{Name: "walls.csv", Reader: file}, format, nil, func(r *records.Record) error {
		fmt.Println(r.Texts[0], r.Numbers[1])
		return nil
	})
	fmt.Println(err)
	// Output:
	// Straw 2.5
	// walls.csv:3: field 2 (strength): got "lots", want a number
}
