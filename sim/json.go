package sim

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"simrepl/sim/decimal"
)

// AppendJSON appends e as one JSON object: its kind, time, public fields and
// text. A body is its name.
func (e Event) AppendJSON(dst []byte) ([]byte, error) {
	text, err := e.Text()
	if err != nil {
		return dst, err
	}
	dst = appendJSONHead(dst, e.kind.Name, e.time)
	for _, name := range e.FieldNames() {
		dst = appendJSONField(dst, name, e.Shown(name))
	}
	return append(appendJSONField(dst, "text", strings.Trim(text, "\n")), '}'), nil
}

// AppendPositionJSON appends where a moving body is now, as an object of kind "position".
func (b Body) AppendPositionJSON(dst []byte) []byte {
	dst = appendJSONField(appendJSONHead(dst, "position", b.w.time), "name", b.Name())
	for _, f := range [...]*Field{b.kind.field("board"), b.kind.x, b.kind.y, b.kind.dx, b.kind.dy} {
		if f != nil {
			dst = appendJSONField(dst, f.Name, f.Value(b))
		}
	}
	return append(dst, '}')
}

func appendJSONHead(dst []byte, kind string, time int) []byte {
	dst = AppendJSON(append(dst, `{"kind":`...), kind)
	return strconv.AppendInt(append(dst, `,"time":`...), int64(time), 10)
}

func appendJSONField(dst []byte, name string, value any) []byte {
	return AppendJSON(append(appendJSONText(append(dst, ','), name), ':'), value)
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
	case Body:
		return AppendJSON(dst, nameOf(v))
	case *Data:
		return v.appendJSON(dst)
	case string:
		return appendJSONText(dst, v)
	}
	text, _ := json.Marshal(value) // booleans and nil cannot fail
	return append(dst, text...)
}

func appendJSONText(dst []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' || strings.ContainsRune(`"\<>&`, c) }) {
		return append(append(append(dst, '"'), text...), '"')
	}
	escaped, _ := json.Marshal(text) // a string cannot fail
	return append(dst, escaped...)
}

func (d *Data) appendJSON(dst []byte) []byte {
	brackets := "{}"
	isList := d.Len() > 0 && d.Len() == d.current().size()
	if isList {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	separator := ""
	for key, value := range d.All() {
		if dst, separator = append(dst, separator...), ","; !isList {
			name, ok := key.(string)
			if !ok {
				name = strings.Trim(string(AppendJSON(nil, key)), `"`)
			}
			dst = append(AppendJSON(dst, name), ':')
		}
		dst = AppendJSON(dst, value)
	}
	return append(dst, brackets[1])
}
