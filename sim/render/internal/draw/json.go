package draw

import (
	"encoding/json"
	"strconv"

	"simrepl/sim/scene"
)

// AppendJSON appends the picture in the compact form that the web page draws:
//
//	{"width", "height", "groups": [{"clip": [x0, y0, x1, y1], "items": [item, ...]}], "colors": [[light, dark], ...]}
//
// An item is [kind, body, stroke, fill, width, ...] and goes on with x, y and
// radius for a circle; the points for a polygon or line; x, y, size, align and
// the text for a text. Stroke and fill are indexes of colors, where 0 is none
// and 1 the paper.
func (p *Picture) AppendJSON(b []byte) []byte {
	colors := []scene.Color{scene.None, scene.Paper}
	indexes := map[scene.Color]int{scene.None: 0, scene.Paper: 1}
	integer := func(v int) { b = append(strconv.AppendInt(b, int64(v), 10), ',') }
	color := func(c scene.Color) {
		i, known := indexes[c]
		if !known {
			i, indexes[c], colors = len(colors), len(colors), append(colors, c)
		}
		integer(i)
	}
	separate := func(i int) {
		if i > 0 {
			b = append(b, ',')
		}
	}
	b = appendTenths(append(b, `{"width":`...), p.Width)
	b = appendTenths(append(b, `,"height":`...), p.Height)
	b = append(b, `,"groups":[`...)
	for i, g := range p.Groups {
		separate(i)
		b = append(appendPoints(append(b, `{"clip":[`...), g.Clip.Min, g.Clip.Max), `],"items":[`...)
		for j := range g.Items {
			item := &g.Items[j]
			separate(j)
			b = append(b, '[')
			integer(int(item.Kind))
			integer(item.Body)
			color(item.Stroke)
			color(item.Fill)
			b = append(appendTenths(b, item.Width), ',')
			if item.Kind == scene.Polygon || item.Kind == scene.Line {
				b = appendPoints(b, item.Points...)
			} else {
				b = appendTenths(append(appendPoints(b, item.At), ','), item.Size)
			}
			if item.Kind == scene.Text {
				b = append(b, ',')
				integer(int(item.Align))
				text, _ := json.Marshal(item.Text) // a string always can be
				b = append(b, text...)
			}
			b = append(b, ']')
		}
		b = append(b, "]}"...)
	}
	b = append(b, `],"colors":[`...)
	for i, c := range colors {
		separate(i)
		b = append(b, `["`+Light.CSS(c)+`","`+Dark.CSS(c)+`"]`...)
	}
	return append(b, "]}"...)
}
