package render

import (
	"bufio"
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

const svgHead = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %s %s" role="img"` +
	` fill="none" stroke-linecap="round" stroke-linejoin="round"` +
	` font-family="Go, Helvetica, Arial, sans-serif" font-weight="500">
<title>%s</title>
<rect width="100%%" height="100%%"%s/>
`

// The name comes from the box, so that it means the same in every picture of one document.
const svgGroup = `<clipPath id="clip-%[1]s-%[2]s-%[3]s-%[4]s">` +
	`<rect x="%[1]s" y="%[2]s" width="%[3]s" height="%[4]s"/></clipPath>
<g clip-path="url(#clip-%[1]s-%[2]s-%[3]s-%[4]s)">
`

var anchors = [...]string{centered: "middle", fromLeft: "start", fromRight: "end", upward: "middle"}

// SVG writes a picture as an SVG document.
func (e *Encoder) SVG(p *Picture) error {
	out := bufio.NewWriter(e.Out)
	pixels := e.Pixels(p)
	fmt.Fprintf(out, svgHead, pixels.X, pixels.Y, short(p.Size.X), short(p.Size.Y),
		html.EscapeString(p.title), e.svgPaint("fill", scene.Paper))
	for _, g := range p.groups {
		if size := sizeOf(g.clip); size == p.Size { // several groups have this box, and an id may not repeat
			fmt.Fprintln(out, "<g>")
		} else {
			fmt.Fprintf(out, svgGroup, short(g.clip.Min.X), short(g.clip.Min.Y), short(size.X), short(size.Y))
		}
		for _, it := range g.items {
			if it.kind != scene.Text || it.text != "" {
				fmt.Fprintln(out, e.svgElement(it))
			}
		}
		fmt.Fprintln(out, "</g>")
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

func (e *Encoder) svgElement(it item) string {
	style := e.svgPaint("fill", it.fill)
	if it.stroke != scene.None {
		style += e.svgPaint("stroke", it.stroke) + ` stroke-width="` + short(it.width) + `"`
	}
	switch it.kind {
	case scene.Circle:
		return fmt.Sprintf(`<circle cx="%s" cy="%s" r="%s"%s/>`, short(it.at.X), short(it.at.Y), short(it.size), style)
	case scene.Polygon:
		return fmt.Sprintf(`<polygon points="%s"%s/>`, svgPoints(it.points...), style)
	case scene.Line:
		return fmt.Sprintf(`<polyline points="%s"%s/>`, svgPoints(it.points...), style)
	}
	if it.align == upward {
		style += ` transform="rotate(-90,` + svgPoints(it.at) + `)"`
	}
	return fmt.Sprintf(`<text x="%s" y="%s" font-size="%s" text-anchor="%s"%s>%s</text>`, short(it.at.X),
		short(it.at.Y+baseline*it.size), short(it.size), anchors[it.align], style, html.EscapeString(it.text))
}

// svgPaint returns the attributes that set the fill or the stroke.
func (e *Encoder) svgPaint(name string, c scene.Color) string {
	if c == scene.None {
		return ""
	}
	attributes := fmt.Sprintf(` %s="%.7s"`, name, e.theme().css(c))
	if alpha := e.theme().value(c).A; alpha < 255 {
		attributes += fmt.Sprintf(` %s-opacity="%.2f"`, name, float64(alpha)/255)
	}
	return attributes
}

// short returns x with at most one decimal.
func short(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64) }

func svgPoints(points ...geom.Point) string {
	var numbers []string
	for _, p := range points {
		numbers = append(numbers, short(p.X), short(p.Y))
	}
	return strings.Join(numbers, ",")
}
