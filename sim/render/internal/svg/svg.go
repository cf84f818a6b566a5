// Package svg writes pictures as SVG documents.
package svg

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"math"
	"strconv"
	"strings"

	"simrepl/sim/geom"
	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

const head = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %s %s" role="img"` +
	` fill="none" stroke-linecap="round" stroke-linejoin="round"` +
	` font-family="Go, Helvetica, Arial, sans-serif" font-weight="500">
<title>%s</title>
<rect width="100%%" height="100%%"%s/>
`

// The name comes from the box, so that it means the same in every picture of one document.
const clippedGroup = `<clipPath id="clip-%[1]s-%[2]s-%[3]s-%[4]s">` +
	`<rect x="%[1]s" y="%[2]s" width="%[3]s" height="%[4]s"/></clipPath>
<g clip-path="url(#clip-%[1]s-%[2]s-%[3]s-%[4]s)">
`

var anchors = [...]string{
	picture.Middle: "middle", picture.Start: "start", picture.End: "end", picture.Upward: "middle",
}

// Write writes a picture at scale pixels to the unit.
func Write(w io.Writer, p *picture.Picture, theme *picture.Theme, scale float64) error {
	out := bufio.NewWriter(w)
	pixels := p.Pixels(scale)
	fmt.Fprintf(out, head, pixels.X, pixels.Y, number(p.Size.X), number(p.Size.Y),
		html.EscapeString(p.Title), paint("fill", scene.Paper, theme))
	for _, g := range p.Groups {
		size := plane.Size(g.Clip)
		clipped := size != p.Size
		if clipped {
			fmt.Fprintf(out, clippedGroup, number(g.Clip.Min.X), number(g.Clip.Min.Y), number(size.X), number(size.Y))
		}
		for _, item := range g.Items {
			writeItem(out, item, theme)
		}
		if clipped {
			fmt.Fprintln(out, "</g>")
		}
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

func writeItem(out io.Writer, item picture.Item, theme *picture.Theme) {
	style := paint("fill", item.Fill, theme)
	if item.Stroke != scene.None {
		style += paint("stroke", item.Stroke, theme) + ` stroke-width="` + number(item.Width) + `"`
	}
	switch {
	case item.Kind == scene.Circle:
		fmt.Fprintf(out, `<circle cx="%s" cy="%s" r="%s"%s/>`+"\n",
			number(item.At.X), number(item.At.Y), number(item.Size), style)
	case item.Kind == scene.Polygon:
		fmt.Fprintf(out, `<polygon points="%s"%s/>`+"\n", coordinates(item.Points...), style)
	case item.Kind == scene.Line:
		fmt.Fprintf(out, `<polyline points="%s"%s/>`+"\n", coordinates(item.Points...), style)
	case item.Text != "":
		if item.Align == picture.Upward {
			style += ` transform="rotate(-90,` + coordinates(item.At) + `)"`
		}
		fmt.Fprintf(out, `<text x="%s" y="%s" font-size="%s" text-anchor="%s"%s>%s</text>`+"\n",
			number(item.At.X), number(item.At.Y+picture.Baseline*item.Size), number(item.Size),
			anchors[item.Align], style, html.EscapeString(item.Text))
	}
}

// paint returns the attributes that set the fill or the stroke.
func paint(name string, c scene.Color, theme *picture.Theme) string {
	if c == scene.None {
		return ""
	}
	attributes := fmt.Sprintf(` %s="%s"`, name, theme.CSS(c)[:len("#rrggbb")])
	if alpha := theme.NRGBA(c).A; alpha < 255 {
		attributes += fmt.Sprintf(` %s-opacity="%.2f"`, name, float64(alpha)/255)
	}
	return attributes
}

// number returns x with at most one decimal.
func number(x float64) string {
	return strconv.FormatFloat(math.Round(x*10)/10+0, 'f', -1, 64) // adding 0 turns -0 into 0
}

func coordinates(points ...geom.Point) string {
	numbers := make([]string, 0, 2*len(points))
	for _, p := range points {
		numbers = append(numbers, number(p.X), number(p.Y))
	}
	return strings.Join(numbers, ",")
}
