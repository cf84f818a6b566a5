// Package page is the web page that shows worlds. The same self-contained
// document follows a running program or plays a recording stored in it.
package page

import (
	"bufio"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"path"
)

//go:embed assets/page.html assets/page.css assets/*.js
var assets embed.FS

// policy lets the page reach nothing but the server that it came from.
const policy = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; connect-src 'self' data:"

const icon = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E%3Ccircle cx='1' cy='1' r='1' fill='%23d9480f'/%3E%3C/svg%3E"

func asset(name string) []byte {
	data, _ := assets.ReadFile(path.Join("assets", name)) // part of the program
	return data
}

// write writes the document. Record, if not nil, adds to the end of its body.
func write(w io.Writer, title string, record func(io.Writer) error) error {
	// The modules import each other by name, and the map gives each name its text.
	modules := map[string]string{}
	entries, _ := assets.ReadDir("assets")
	for _, entry := range entries {
		if name := entry.Name(); path.Ext(name) == ".js" {
			modules["simrepl/"+name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(asset(name))
		}
	}
	imports, _ := json.Marshal(modules) // strings cannot fail
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="%s">
<title>%s</title>
<link rel="icon" href="%s">
<style>
%s</style>
<script type="importmap">{"imports": %s}</script>
<script type="module">import "simrepl/main.js";</script>
</head>
<body>
%s`, policy, html.EscapeString(title), icon, asset("page.css"), imports, asset("page.html"))
	if record != nil {
		if err := record(out); err != nil {
			return err
		}
	}
	fmt.Fprint(out, "</body>\n</html>\n")
	return out.Flush()
}

// WriteLive writes the page that asks its server for states, at the relative
// address "state", and sends it commands, at "command".
func WriteLive(w io.Writer) error { return write(w, "simrepl", nil) }

// WriteRecording writes a page that plays a run at a speed in steps a second.
// Frames is to call add with the JSON of the frame at each of the times, and then return that of the run.
func WriteRecording(w io.Writer, title string, times []int, speed float64, frames func(add func(frame []byte) error) (run []byte, err error)) error {
	return write(w, title, func(out io.Writer) error {
		fmt.Fprint(out, `<script id="recording" type="application/gzip">`)
		encoded := base64.NewEncoder(base64.StdEncoding, out)
		zipped := gzip.NewWriter(encoded)
		run, err := frames(func(frame []byte) error {
			_, err := zipped.Write(append(frame, '\n'))
			return err
		})
		if err != nil {
			return err
		}
		err = json.NewEncoder(zipped).Encode(map[string]any{"run": json.RawMessage(run), "times": times, "speed": speed})
		if err != nil {
			return err
		}
		zipped.Close() // a failed write is reported by the next
		encoded.Close()
		_, err = io.WriteString(out, "</script>\n")
		return err
	})
}
