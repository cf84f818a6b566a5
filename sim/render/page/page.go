// Package page is the web page that shows worlds. The same self-contained
// document follows a running program or plays a recording stored in it.
package page

import (
	"bufio"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"strings"
)

//go:embed assets/*.js
var modules embed.FS

//go:embed assets/page.html
var markup string

//go:embed assets/page.css
var style string

// document returns the page's text before and after the place for a recording.
func document(title string) (before, after string) {
	// The modules import each other by name, and the map gives each name its text.
	addresses := map[string]string{}
	files, _ := modules.ReadDir("assets") // these are part of the program, so nothing here fails
	for _, file := range files {
		text, _ := modules.ReadFile("assets/" + file.Name())
		addresses["simrepl/"+file.Name()] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(text)
	}
	imports, _ := json.Marshal(map[string]any{"imports": addresses})
	blanks := strings.NewReplacer(
		"{{title}}", html.EscapeString(title), "{{style}}", style, "{{imports}}", string(imports))
	before, after, _ = strings.Cut(markup, "{{recording}}\n")
	return blanks.Replace(before), after
}

// WriteLive writes the page that asks its server for a [State], at the relative
// address "state", and sends it commands, at "command".
func WriteLive(w io.Writer) error {
	before, after := document("simrepl")
	_, err := io.WriteString(w, before+after)
	return err
}

// A Recording is what an exported page needs besides its frames.
type Recording struct {
	Run   Run     `json:"run"`
	Times []int   `json:"times"` // of the frames
	Speed float64 `json:"speed"` // in steps a second
}

// WriteRecorded writes a page that plays a run. record encodes each [Frame], and then the [Recording].
func WriteRecorded(w io.Writer, title string, record func(*json.Encoder) error) error {
	before, after := document(title)
	out := bufio.NewWriter(w) // keeps its first error for every later write
	_, _ = out.WriteString(before + `<script id="recording" type="application/gzip">`)
	encoded := base64.NewEncoder(base64.StdEncoding, out)
	zipped := gzip.NewWriter(encoded)
	if err := record(json.NewEncoder(zipped)); err != nil {
		return err
	}
	zipped.Close()
	encoded.Close()
	_, _ = out.WriteString("</script>\n" + after)
	return out.Flush()
}
