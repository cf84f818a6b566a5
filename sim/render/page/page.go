// Package page is the web page that shows worlds. The same self-contained
// document follows a running program or plays a recording stored in it.
package page

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"io/fs"
	"path"
	"strings"
)

//go:embed assets/page.html assets/page.css assets/*.js
var assets embed.FS

func asset(name string) []byte {
	data, _ := assets.ReadFile(path.Join("assets", name)) // part of the program
	return data
}

// document returns the page's text before and after the place for a recording.
func document(title string) (before, after string) {
	// The modules import each other by name, and the map gives each name its text.
	modules := map[string]string{}
	files, _ := fs.Glob(assets, "assets/*.js") // the pattern is valid
	for _, file := range files {
		name := path.Base(file)
		modules["simrepl/"+name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(asset(name))
	}
	imports, _ := json.Marshal(map[string]any{"imports": modules}) // strings cannot fail
	blanks := strings.NewReplacer(
		"{{title}}", html.EscapeString(title),
		"{{style}}", string(asset("page.css")),
		"{{imports}}", string(imports),
	)
	before, after, _ = strings.Cut(string(asset("page.html")), "{{recording}}\n")
	return blanks.Replace(before), after
}

// WriteLive writes the page that asks its server for a [State], at the relative
// address "state", and sends it commands, at "command".
func WriteLive(w io.Writer) error {
	before, after := document("simrepl")
	_, err := io.WriteString(w, before+after)
	return err
}

// A Recorder writes a page that plays a run. The recording is lines of JSON, compressed, in base64.
type Recorder struct {
	out     *bufio.Writer // keeps its first error for every later write
	encoded io.WriteCloser
	zipped  *gzip.Writer
	times   []int
	after   string
}

// NewRecorder begins the page.
func NewRecorder(w io.Writer, title string) *Recorder {
	before, after := document(title)
	r := &Recorder{out: bufio.NewWriter(w), after: after}
	_, _ = r.out.WriteString(before + `<script id="recording" type="application/gzip">`)
	r.encoded = base64.NewEncoder(base64.StdEncoding, r.out)
	r.zipped = gzip.NewWriter(r.encoded)
	return r
}

// Add records the next frame.
func (r *Recorder) Add(frame Frame) error {
	r.times = append(r.times, frame.Time)
	return json.NewEncoder(r.zipped).Encode(frame)
}

// Finish ends the page, which will play at a speed in steps a second.
func (r *Recorder) Finish(run Run, speed float64) error {
	err := json.NewEncoder(r.zipped).Encode(map[string]any{"run": run, "times": r.times, "speed": speed})
	r.zipped.Close()
	r.encoded.Close()
	_, _ = r.out.WriteString("</script>\n" + r.after)
	return cmp.Or(err, r.out.Flush())
}
