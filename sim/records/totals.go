package records

import (
	"math"
	"strings"
)

// totals holds the sum of each column so far.
type totals []float64

func (t totals) add(numbers []float64) {
	for i := range t {
		t[i] += numbers[i]
	}
}

// isTotal reports whether the latest record is named as a spreadsheet's total is, and holds the sums.
// A name in quotes is always a body's.
func (p *parser) isTotal(line []byte, t totals) bool {
	if !isTotalName(p.record.Texts[0]) || trim(line)[0] == '"' || p.format.fewestNumbers() == 0 {
		return false
	}
	for i, column := range p.format.Columns {
		if column.IsNumber() && math.Abs(p.record.Numbers[i]-t[i]) > 1e-6*(1+math.Abs(t[i])) {
			return false
		}
	}
	return true
}

func isTotalName(name string) bool {
	for _, word := range [...]string{"total", "totals", "total:", "sum", "grand total"} {
		if len(name) == len(word) && strings.EqualFold(name, word) {
			return true
		}
	}
	return false
}
