package export_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"image"
	"image/gif"
	_ "image/png"
	"io"
	"slices"
	"strings"
	"syscall"
	"testing"

	"simrepl/sim"
	"simrepl/sim/asteroids"
	"simrepl/sim/birds"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/render/export"
	"simrepl/sim/ricks"
)

var paths = []string{"a.svg", "a.png", "a.gif", "a.html", "a.csv", "a.json"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ran(w *sim.World) *sim.World { return must(w, w.Run()) }

func write(w *sim.World, path string, o export.Options) *bytes.Buffer {
	var file bytes.Buffer
	return must(&file, must(export.FormatOf(path)).Write(&file, w, o))
}

func duel(bird, pig string) *sim.World {
	w := birds.Game.New()
	must(w.Add("bird", sim.Fields{"name": bird, "x": 100, "y": 100, "radius": 5, "dx": -10, "dy": 0.5}))
	must(w.Add("pig", sim.Fields{"name": pig, "x": 75, "y": 100, "radius": 5}))
	return ran(w)
}

func TestTables(t *testing.T) {
	w := duel("Hawk", "Noel")
	for _, c := range []struct {
		path  string
		trace bool
		want  string
	}{
		{"a.csv", false, `time,kind,bird,x,y,dx,dy,speed,pig,outcome,text
0,start,Hawk,100,100,-10,0.5,10.012492197250394,,,"Time 0: Hawk starts at (100.0,100.0)"
2,pop,Hawk,80,101,-5,0.5,5.024937810560445,Noel,,"Time 2: Hawk at (80.0,101.0) pops Noel
Time 2: Hawk at (80.0,101.0) has (dx,dy) = (-5.0,0.5)"
2,stop,Hawk,80,101,-5,0.5,5.024937810560445,,,"Time 2: Hawk at location (80.0,101.0) with speed 5.0 stops"
2,finish,,,,,,,,birds,Time 2: All pigs are popped. The birds win!
`},
		{"a.CSV", true, "time,name,x,y,dx,dy\n0,Hawk,100,100,-10,0.5\n1,Hawk,90,100.5,-10,0.5\n2,Hawk,80,101,-5,0.5\n"},
		{"a.json", true, `[
{"kind":"position","time":0,"name":"Hawk","x":100,"y":100,"dx":-10,"dy":0.5},
{"kind":"position","time":1,"name":"Hawk","x":90,"y":100.5,"dx":-10,"dy":0.5},
{"kind":"position","time":2,"name":"Hawk","x":80,"y":101,"dx":-5,"dy":0.5}
]
`},
	} {
		if got := write(w, c.path, export.Options{Trace: c.trace}).String(); got != c.want {
			t.Errorf("%s, trace %v:\n%s\nwant:\n%s", c.path, c.trace, got, c.want)
		}
	}
	var events []struct{ Kind string }
	err := json.Unmarshal(write(w, "a.json", export.Options{}).Bytes(), &events)
	if err != nil || len(events) != 4 || events[1].Kind != "pop" {
		t.Errorf("events = %v, %v", events, err)
	}
}

func TestNamesStayText(t *testing.T) {
	w := duel("=1+1", "</script><i>")
	if err := w.Emit("@kind", sim.Fields{"+field": " -2+3", "text": "\x1b[31mred"}, ""); err != nil {
		t.Fatal(err)
	}
	cells := slices.Concat(must(csv.NewReader(write(w, "a.csv", export.Options{})).ReadAll())...)
	for _, want := range []string{"'=1+1", "</script><i>", "'@kind", "'+field", "' -2+3", `\x1b[31mred`, "-10"} {
		if !slices.Contains(cells, want) {
			t.Errorf("no cell is %q in %q", want, cells)
		}
	}
	for _, path := range []string{"a.html", "a.svg"} {
		file := write(w, path, export.Options{Title: "</title><i>"}).String()
		if strings.Contains(file, "<i>") || strings.Contains(file, "\x1b") {
			t.Errorf("%s holds a name as markup", path)
		}
	}
}

func TestEveryFormatOfEveryGame(t *testing.T) {
	for _, game := range st.Games() {
		for _, w := range []*sim.World{game.New(), ran(game.New()), ran(st.Sample(game))} {
			for _, path := range paths {
				o := export.Options{Width: 200, Every: 10}
				if file := write(w, path, o).Bytes(); len(file) == 0 || !bytes.Equal(file, write(w, path, o).Bytes()) {
					t.Errorf("%s of %s is empty, or differs from one time to the next", path, game.Name)
				}
			}
		}
	}
}

func TestSizes(t *testing.T) {
	w := st.Sample(ricks.Game)
	sizes := []export.Options{{Width: 321}, {Height: 123}, {Width: 640, Height: 360}, {Width: 1, Height: 900}}
	for _, path := range []string{"a.png", "a.gif"} {
		for _, o := range sizes {
			got, _, err := image.DecodeConfig(write(w, path, o))
			if err != nil || o.Width > 0 && got.Width != o.Width || o.Height > 0 && got.Height != o.Height {
				t.Errorf("%s of %d by %d: got %d by %d, %v", path, o.Width, o.Height, got.Width, got.Height, err)
			}
		}
	}
}

func TestALongRunIsThinnedWithANote(t *testing.T) {
	w := asteroids.Game.New()
	if err := w.SetRule("max_steps", 5000); err != nil {
		t.Fatal(err)
	}
	var notes []string
	var done, total int
	file := write(ran(w), "a.gif", export.Options{
		Width:    40,
		Note:     func(text string) { notes = append(notes, text) },
		Progress: func(d, t int) { done, total = d, t },
	})
	frames := len(must(gif.DecodeAll(file)).Image)
	want := []string{"showing one step in 3, to keep to 2000 frames"}
	if frames != 1668 || done != frames || total != frames || !slices.Equal(notes, want) {
		t.Errorf("%d frames, progress %d of %d, notes %q", frames, done, total, notes)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		path string
		o    export.Options
		want string
	}{
		{"a.jpg", export.Options{},
			`a.jpg: unknown extension ".jpg": end the name with one of .svg .png .gif .html .csv .json`},
		{"dir.d/a", export.Options{}, "dir.d/a: no extension: "},
		{"a.png", export.Options{Width: 8193}, "a picture's side is at most 8,192 pixels; got 8193"},
		{"a.png", export.Options{Width: 8192},
			"a picture's side is at most 8,192 pixels, and this one's other side would be "},
		{"a.gif", export.Options{Trace: true}, "trace is for .csv and .json, not .gif"},
	} {
		format, err := export.FormatOf(c.path)
		if err == nil {
			err = format.Write(io.Discard, duel("a", "b"), c.o)
		}
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// A disk has room for so many bytes.
type disk struct{ room int }

func (d *disk) Write(data []byte) (int, error) {
	if d.room -= len(data); d.room < 0 {
		return 0, syscall.ENOSPC
	}
	return len(data), nil
}

type stopped struct{}

func (stopped) Spend(int) error { return errors.ErrUnsupported }

func TestAFullDiskOrALimitStopsEveryFormat(t *testing.T) {
	w, o := duel("a", "b"), export.Options{Width: 200}
	for _, path := range paths {
		w.Meter = nil
		format, size := must(export.FormatOf(path)), write(w, path, o).Len()
		for _, room := range []int{0, size / 2, size - 1} {
			if err := format.Write(&disk{room}, w, o); !errors.Is(err, syscall.ENOSPC) {
				t.Errorf("%s with room for %d of %d bytes: %v", path, room, size, err)
			}
		}
		w.Meter = stopped{}
		if err := format.Write(io.Discard, w, o); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s past a limit: %v", path, err)
		}
	}
}

// A memory is a meter with room for so many bytes.
type memory struct{ room int }

func (*memory) Spend(int) error { return nil }

func (m *memory) Reserve(bytes int) error {
	if m.room -= bytes; m.room < 0 {
		return syscall.ENOMEM
	}
	return nil
}

func TestPixelsAreReservedFirst(t *testing.T) {
	w, o := duel("a", "b"), export.Options{Width: 1000, Height: 1000, Every: 1000}
	for path, room := range map[string]int{"a.png": 3e6, "a.gif": 6e6} {
		w.Meter = &memory{room: room}
		if err := must(export.FormatOf(path)).Write(io.Discard, w, o); !errors.Is(err, syscall.ENOMEM) {
			t.Errorf("%s with %d bytes of memory: %v", path, room, err)
		}
	}
}

func BenchmarkSample(b *testing.B) {
	for _, game := range st.Games() {
		w := ran(st.Sample(game))
		for _, path := range paths[:4] {
			b.Run(game.Name+"/"+path[2:], func(b *testing.B) {
				size := 0
				for b.Loop() {
					size = write(w, path, export.Options{}).Len()
				}
				b.ReportMetric(float64(size)/1024, "KiB")
			})
		}
	}
}

func TestAGameWithNoLookAndNothingThatMoves(t *testing.T) {
	game := birds.Game
	bird := game.Bodies[birds.Bird]
	look := game.Look
	game.Look = nil
	bird.Moves = false
	defer func() {
		game.Look = look
		bird.Moves = true
	}()
	w := st.Sample(game)
	for _, path := range paths {
		if write(w, path, export.Options{Width: 200}).Len() == 0 {
			t.Errorf("%s is empty", path)
		}
	}
	for path, want := range map[string]string{"a.csv": "time\n", "a.json": "[\n]\n"} {
		if got := write(w, path, export.Options{Trace: true}).String(); got != want {
			t.Errorf("the trace in %s is %q, want %q", path, got, want)
		}
	}
}
