package render

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	imagedraw "image/draw"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/rand"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

func encoder(out io.Writer, scale float64) *Encoder {
	return &Encoder{Out: out, Scale: scale, Spend: func(int) error { return nil }}
}

// pixels returns a picture as its PNG file has it.
func pixels(t *testing.T, p *Picture, scale float64) *image.RGBA {
	t.Helper()
	var file bytes.Buffer
	if err := encoder(&file, scale).PNG(p); err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return decoded.(*image.RGBA)
}

func newScene() *scene.Scene {
	return &scene.Scene{Title: "Title", Status: "Time 0", Field: geom.Box{Max: pt(1000, 1000)}}
}

func disc(x, y float64, name string) scene.Shape {
	return scene.Shape{Kind: scene.Circle, At: pt(x, y), Radius: 20, Stroke: scene.Blue, Fill: scene.Blue, Label: name}
}

func labelsOf(p *Picture) (labels []item) {
	for _, item := range p.groups[len(p.groups)-1].items {
		if item.kind == scene.Text {
			labels = append(labels, item)
		}
	}
	return labels
}

func TestLabelsKeepClearAndInside(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 50 {
		s := newScene()
		for i := range 12 {
			s.Add(scene.Still, disc(float64(random.Intn(500)), float64(random.Intn(500)), fmt.Sprint("Name ", i)))
		}
		p := (&Layout{Bare: true}).Picture(s)
		var boxes []geom.Box
		for _, label := range labelsOf(p) {
			b := rect(label.at.Sub(pt(label.width, label.size).Scale(0.5)), pt(label.width, label.size))
			if slices.ContainsFunc(boxes, b.Touches) || !within(b, p.groups[1].clip) {
				t.Fatalf("%s at %v overlaps another label or leaves the panel", label.text, b)
			}
			boxes = append(boxes, b)
		}
		if len(boxes) < 11 {
			t.Fatalf("only %d of 12 labels found room", len(boxes))
		}
	}
}

func TestACrowdNamesOnlyItsNotables(t *testing.T) {
	s := newScene()
	for i := range 100 {
		shape := disc(float64(i%10*100+50), float64(i/10*100+50), fmt.Sprint("n", i))
		shape.Body = i + 1
		s.Add(scene.Still, shape)
	}
	s.Notable = []int{56}
	if labels := labelsOf((&Layout{Bare: true}).Picture(s)); len(labels) != 1 || labels[0].text != "n55" {
		t.Errorf("labels = %v, want only n55", labels)
	}
}

func TestYPointsAsTheSceneSays(t *testing.T) {
	for _, up := range []bool{false, true} {
		s := newScene()
		s.YUp = up
		s.Add(scene.Still, disc(500, 900, ""))
		p := new(Layout).Picture(s)
		if high := p.groups[1].items[0].at.Y < p.Size.Y/2; high != up {
			t.Errorf("YUp = %v, but y = 900 is in the upper half: %v", up, high)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "</text><b>&\x1b[2J\u202e\xff"
	const shown = `</text><b>&\x1b[2J\u202e` + "\ufffd"
	s := newScene()
	s.Title, s.Caption = name, name
	s.AddPanel(scene.Panel{Title: name, Up: scene.Sign{Text: name}, Left: scene.Sign{Text: name}})
	s.Add(scene.Still, disc(500, 500, name))
	s.Add(scene.Custom, scene.Shape{Kind: scene.Text, At: pt(500, 100), Label: name, Stroke: scene.Ink})

	var document bytes.Buffer
	if err := encoder(&document, 1).SVG(new(Layout).Picture(s)); err != nil {
		t.Fatal(err)
	}
	found := 0
	for decoder := xml.NewDecoder(&document); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok && string(text) == shown {
			found++
		}
	}
	if found < 5 {
		t.Errorf("the SVG has the name as text %d times, want 5 or more", found)
	}
	drawing := strings.Join((&Screen{Columns: 80, Rows: 30}).Draw(s), "\n")
	if strings.ContainsAny(drawing, "\x1b\u202e") || !strings.Contains(drawing, shown) {
		t.Errorf("the terminal shows:\n%q", drawing)
	}
}

func TestSVGHasNoRepeatedIDOrEmptyText(t *testing.T) {
	var document strings.Builder
	if err := encoder(&document, 1).SVG(new(Layout).Picture(newScene())); err != nil {
		t.Fatal(err)
	}
	svg := document.String()
	for _, id := range regexp.MustCompile(` id="[^"]*"`).FindAllString(svg, -1) {
		if count := strings.Count(svg, id); count != 1 {
			t.Errorf("%s is there %d times, want once", id, count)
		}
	}
	if strings.Contains(svg, "></text>") {
		t.Errorf("a text is empty:\n%s", svg)
	}
}

func TestGIFFramesMatchThePictures(t *testing.T) {
	var file bytes.Buffer
	var frames Layout
	writer := encoder(&file, 0.4).GIF(frames.Picture(newScene()))
	var want []*image.RGBA
	for frame := range 4 {
		s := newScene()
		s.Add(scene.Moving, disc(float64(100+200*min(frame, 2)), 500, "mover")) // the last frame is like the one before
		if frame > 0 {
			violet := scene.RGB(0x8040c0)
			s.Add(scene.Custom, scene.Shape{Kind: scene.Circle, At: pt(500, 200), Radius: 150, Fill: violet})
		}
		p := frames.Picture(s)
		if err := writer.Frame(p, time.Second/30); err != nil {
			t.Fatal(err)
		}
		want = append(want, pixels(t, p, 0.4))
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	if decoded.LoopCount != 0 {
		t.Errorf("loop count = %d, want 0, which is for ever", decoded.LoopCount)
	}
	if !slices.Equal(decoded.Delay, []int{3, 3, 3, 4}) {
		t.Errorf("delays = %v", decoded.Delay)
	}
	shown := image.NewRGBA(want[0].Rect)
	for i, frame := range decoded.Image {
		imagedraw.Draw(shown, frame.Rect, frame, frame.Rect.Min, imagedraw.Over)
		total, worst := 0.0, 0.0
		for at := range shown.Pix {
			difference := math.Abs(float64(shown.Pix[at]) - float64(want[i].Pix[at]))
			total, worst = total+difference, max(worst, difference)
		}
		if mean := total / float64(len(shown.Pix)); mean > 0.3 || worst > 40 {
			t.Errorf("frame %d is off by %.2f on average and %.0f at worst", i, mean, worst)
		}
	}
}

// A palette of its own in every frame would make a long GIF half as large again.
func TestGIFFramesShareThePaletteOfTheFirst(t *testing.T) {
	var file bytes.Buffer
	writer := encoder(&file, 0.1).GIF(new(Layout).Picture(newScene()))
	s := newScene()
	s.Add(scene.Custom, scene.Shape{At: pt(500, 200), Radius: 150, Fill: scene.RGB(0x8040c0)})
	for range 2 {
		file.Reset()
		if err := writer.Frame(new(Layout).Picture(s), time.Second); err != nil {
			t.Fatal(err)
		}
	}
	if file.Len() > 50 {
		t.Errorf("a frame with no change takes %d bytes", file.Len())
	}
}

func TestRasterPaintsWhereShapesAre(t *testing.T) {
	s := newScene()
	s.Add(scene.Still, scene.Shape{Kind: scene.Circle, At: pt(100, 100), Radius: 50, Fill: scene.Red})
	s.Add(scene.Still, scene.Shape{Kind: scene.Circle, At: pt(300, 100), Radius: 50, Stroke: scene.Green})
	huge := scene.Corners(rect(pt(-1e15, 700), pt(2e15, 1e15)))
	s.Add(scene.Still, scene.Shape{Kind: scene.Polygon, Points: huge, Fill: scene.Blue})
	long := []geom.Point{pt(-1e6, -1e6), pt(650, 650)}
	s.Add(scene.Still, scene.Shape{Kind: scene.Line, Points: long, Stroke: scene.Ink})
	s.Add(scene.Still, scene.Shape{Kind: scene.Circle, At: pt(1e9, 500), Radius: 1e9 - 950, Fill: scene.Orange})
	p := new(Layout).Picture(s)
	painted := pixels(t, p, 2)
	panel := p.groups[1].clip
	for at, want := range map[geom.Point]scene.Color{
		pt(120, 80): scene.Red, pt(300, 100): scene.Field, pt(350, 100): scene.Green,
		pt(250, 100): scene.Green, pt(500, 750): scene.Blue, pt(500, 690): scene.Field,
		pt(500, 500): scene.Ink, pt(510, 500): scene.Field, pt(960, 300): scene.Orange,
		pt(940, 300): scene.Field, pt(1020, 750): scene.Paper,
	} {
		pixel := panel.Min.Add(at.Scale((panel.Max.X - panel.Min.X) / 1000)).Scale(2)
		got, c := painted.RGBAAt(int(pixel.X), int(pixel.Y)), light.value(want)
		if got.R != c.R || got.G != c.G || got.B != c.B {
			t.Errorf("at %v: got %v, want %v", at, got, c)
		}
	}
}

// Whatever the scene, every renderer copes, and a drawing fits its terminal.
func TestOddScenes(t *testing.T) {
	random := rand.New(rand.NewSource(2))
	number := func() float64 {
		size := []float64{0, 1e-300, 1, 500, 1000, 1e15}[random.Intn(6)]
		return size * []float64{1, 1, -1, random.Float64()}[random.Intn(4)]
	}
	point := func() geom.Point { return pt(number(), number()) }
	name := func() string {
		return []string{"", "a", "鳥と豚", "e\u0301", strings.Repeat("long", 300)}[random.Intn(5)]
	}
	for range 400 {
		s := &scene.Scene{Title: name(), Caption: name(), YUp: random.Intn(2) == 0}
		s.Field.Max = pt(math.Abs(number()), math.Abs(number()))
		for range []int{0, 0, 1, 5, 60}[random.Intn(5)] {
			s.AddPanel(scene.Panel{
				Title: name(), Note: name(), Left: scene.Sign{Text: name()}, Up: scene.Sign{Text: name()},
			})
		}
		for range 12 {
			s.Add(scene.Layer(random.Intn(int(scene.LayerCount))), scene.Shape{
				Kind: scene.Kind(random.Intn(5)), Symbol: scene.Symbol(random.Intn(8)),
				Face: faces[random.Intn(4)], Stroke: scene.Red, Fill: scene.Blue.In(scene.Wash),
				At: point(), Radius: math.Abs(number()), Points: []geom.Point{point(), point(), point()},
				Heading: point(), Label: name(),
			})
		}
		p := new(Layout).Picture(s)
		if _, err := json.Marshal(p.Pack()); err != nil {
			t.Fatalf("bad JSON: %v", err)
		}
		pixels(t, p, 0.1)
		screen := Screen{Columns: 20 + random.Intn(150), Rows: 9 + random.Intn(50)}
		lines := screen.Draw(s)
		tooWide := func(line string) bool { return runewidth.StringWidth(line) > screen.Columns }
		if len(lines) > screen.Rows || slices.ContainsFunc(lines, tooWide) {
			t.Fatalf("does not fit %d by %d:\n%s", screen.Columns, screen.Rows, strings.Join(lines, "\n"))
		}
	}
}

var faces = [][]scene.Shape{
	nil,
	{},
	{{Kind: scene.Line, Points: []geom.Point{{X: -0.5}, {X: 0.5}}, Stroke: scene.Ink, Width: 0.1}},
	{{At: geom.Point{X: 0.5}, Radius: 0.2, Fill: scene.Ink}},
}
