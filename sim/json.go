package sim

import (
	"encoding/json"
	"math"
	"strings"

	"simrepl/sim/decimal"
)

// Package encoding/json sorts the keys of a map and refuses NaN, so the objects
// of events, positions and data are put together here.

// AppendJSON appends e as one JSON object: its kind, time, fields and text. A body is its name.
func (e Event) AppendJSON(dst []byte) ([]byte, error) {
	text, err := e.Text()
	if err != nil {
		return dst, err
	}
	dst = append(dst, '{')
	dst = appendMember(dst, "kind", e.kind.Name)
	dst = appendMember(dst, "time", float64(e.time))
	for _, name := range e.FieldNames() {
		dst = appendMember(dst, name, e.Shown(name))
	}
	dst = appendMember(dst, "text", strings.Trim(text, "\n"))
	return append(dst, '}'), nil
}

// AppendPositionJSON appends where a moving body is now, as an object of kind "position".
func (b Body) AppendPositionJSON(dst []byte) []byte {
	dst = append(dst, '{')
	dst = appendMember(dst, "kind", "position")
	dst = appendMember(dst, "time", float64(b.w.Time()))
	for _, f := range b.kind.traced {
		dst = appendMember(dst, f.Name, f.Value(b))
	}
	return append(dst, '}')
}

// AppendJSON appends a value of an event or of Data as JSON. A body is its
// name, a list an array, and a number that JSON lacks is null.
func AppendJSON(dst []byte, value any) []byte {
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return append(dst, "null"...)
		}
		return decimal.AppendExact(dst, v)
	case string:
		return appendString(dst, v)
	case Body:
		return appendString(dst, v.label())
	case *Data:
		return appendTable(dst, v)
	}
	text, _ := json.Marshal(value) // booleans and nil cannot fail
	return append(dst, text...)
}

func appendTable(dst []byte, d *Data) []byte {
	if d.IsList() {
		dst = append(dst, '[')
		for _, value := range d.All() {
			dst = AppendJSON(appendComma(dst), value)
		}
		return append(dst, ']')
	}
	dst = append(dst, '{')
	for key, value := range d.All() {
		name, ok := key.(string)
		if !ok {
			name = strings.Trim(string(AppendJSON(nil, key)), `"`)
		}
		dst = appendMember(dst, name, value)
	}
	return append(dst, '}')
}

// appendMember adds to the object that is open at the end of dst.
func appendMember(dst []byte, name string, value any) []byte {
	dst = appendString(appendComma(dst), name)
	return AppendJSON(append(dst, ':'), value)
}

// appendComma appends a comma, unless an object or array has just been opened.
func appendComma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}

func appendString(dst []byte, text string) []byte {
	needsEscape := func(c rune) bool { return c < ' ' || c > '~' || strings.ContainsRune(`"\<>&`, c) }
	if strings.ContainsFunc(text, needsEscape) {
		escaped, _ := json.Marshal(text) // a string cannot fail
		return append(dst, escaped...)
	}
	dst = append(dst, '"')
	dst = append(dst, text...)
	return append(dst, '"')
}
