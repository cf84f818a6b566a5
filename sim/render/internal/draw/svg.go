package draw

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"math"
	"strconv"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

// appendTenths appends v rounded to one decimal, without a trailing ".0".
func appendTenths(b []byte, v float64) []byte {
	tenths := int64(math.Round(v * 10))
	if tenths < 0 {
		b, tenths = append(b, '-'), -tenths
	}
	b = strconv.AppendInt(b, tenths/10, 10)
	if tenths%10 != 0 {
		b = append(b, '.', byte('0'+tenths%10))
	}
	return b
}

// appendPoints appends coordinates, separated by commas.
func appendPoints(b []byte, points ...geom.Point) []byte {
	for i, p := range points {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendTenths(append(appendTenths(b, p.X), ','), p.Y)
	}
	return b
}

// WriteSVG writes the picture as an SVG document, scale pixels to the unit.
func (p *Picture) WriteSVG(w io.Writer, theme Theme, scale float64) error {
	out := bufio.NewWriter(w)
	n := func(v float64) []byte { return appendTenths(nil, v) }
	paint := func(name string, c scene.Color) string {
		if c == scene.None {
			return ""
		}
		attribute := fmt.Sprintf(` %s="%s"`, name, theme.CSS(c)[:len("#rrggbb")])
		if alpha := theme.NRGBA(c).A; alpha < 255 {
			attribute += fmt.Sprintf(` %s-opacity="%.2f"`, name, float64(alpha)/255)
		}
		return attribute
	}
	size := p.pixels(scale)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %s %s" role="img"`+
		` fill="none" stroke-linecap="round" stroke-linejoin="round" font-family="Go, Helvetica, Arial, sans-serif" font-weight="500">`+"\n",
		size.X, size.Y, n(p.Width), n(p.Height))
	fmt.Fprintf(out, "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\"%s/>\n", html.EscapeString(p.Title), paint("fill", scene.Paper))
	for _, g := range p.Groups {
		// The name comes from the box, so that it means the same in every picture of one document.
		extent := g.Clip.Max.Sub(g.Clip.Min)
		id := fmt.Sprintf("clip-%s-%s-%s-%s", n(g.Clip.Min.X), n(g.Clip.Min.Y), n(extent.X), n(extent.Y))
		clipped := extent != pt(p.Width, p.Height)
		if clipped {
			fmt.Fprintf(out, `<clipPath id="%s"><rect x="%s" y="%s" width="%s" height="%s"/></clipPath>`+"\n"+`<g clip-path="url(#%[1]s)">`+"\n",
				id, n(g.Clip.Min.X), n(g.Clip.Min.Y), n(extent.X), n(extent.Y))
		}
		for _, item := range g.Items {
			style := paint("fill", item.Fill)
			if item.Stroke != scene.None {
				style += fmt.Sprintf(`%s stroke-width="%s"`, paint("stroke", item.Stroke), n(item.Width))
			}
			switch {
			case item.Kind == scene.Circle:
				fmt.Fprintf(out, `<circle cx="%s" cy="%s" r="%s"%s/>`+"\n", n(item.At.X), n(item.At.Y), n(item.Size), style)
			case item.Kind == scene.Polygon:
				fmt.Fprintf(out, `<polygon points="%s"%s/>`+"\n", appendPoints(nil, item.Points...), style)
			case item.Kind == scene.Line:
				fmt.Fprintf(out, `<polyline points="%s"%s/>`+"\n", appendPoints(nil, item.Points...), style)
			case item.Text != "":
				if item.Align == Upward {
					style += fmt.Sprintf(` transform="rotate(-90,%s)"`, appendPoints(nil, item.At))
				}
				anchor := [...]string{Middle: "middle", Start: "start", End: "end", Upward: "middle"}[item.Align]
				fmt.Fprintf(out, `<text x="%s" y="%s" font-size="%s" text-anchor="%s"%s>%s</text>`+"\n",
					n(item.At.X), n(item.At.Y+baseline*item.Size), n(item.Size), anchor, style, html.EscapeString(item.Text))
			}
		}
		if clipped {
			fmt.Fprint(out, "</g>\n")
		}
	}
	fmt.Fprint(out, "</svg>\n")
	return out.Flush()
}
