package luabind

import (
	"fmt"
	"io"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/render/export"
	"simrepl/sim/words"
)

// A Display is where a Runtime shows pictures. The zero value is a pipe, with no browser.
type Display struct {
	// Size returns the columns and rows of Stdout, or zeros if it is not a terminal. It may be nil.
	Size func() (columns, rows int)
	// Color allows colours on Stdout.
	Color bool
	// Progress allows a progress bar on Stderr.
	Progress bool
	// View, if not nil, shows worlds on a live page and returns its address.
	View func(worlds []*sim.World) (address string, err error)
}

const maxViewedWorlds = 6

func pictureMembers() []*member {
	options := optional(arg("options", "table"))
	return []*member{{
		name: "show", params: []param.Param{options},
		doc:     "draws the world in the terminal; the options width and height are in characters",
		example: "w:step(60); w:show()",
		run:     show,
	}, {
		name: "play", params: []param.Param{options},
		doc: "runs the world as an animation in the terminal, or plays a finished run again; " +
			"when piped, it draws only the last frame. The options are those of show, and speed in steps a second",
		example: "w:play{speed = 1000}",
		run:     play,
	}, {
		name: "export", params: []param.Param{arg("path", "string"), options},
		doc: "writes a picture of the present (.svg, .png), " +
			"an animation of the run so far (.gif, .html) or its events (.csv, .json). " +
			`The options are width and height in pixels, theme ("light" or "dark"), title, speed in steps a second, ` +
			"every (the steps between frames), and trace (a table of the positions at every step)",
		example: `w:step(60); w:export("run.svg"); w:export("positions.csv", {trace = true})`,
		run:     exportWorld,
	}}
}

func exportWorld(c call) lua.LValue {
	files := c.files()
	o := c.pictureOptions(1, "width", "height", "theme", "title", "speed", "every", "trace")
	c.callingBack(func() error { return named("export", c.export(c.ownWorld().World, c.text(0), o, files.Write)) })
	return nil
}

func viewMember() *member {
	return &member{
		name: "view", params: []param.Param{arg("world", "world"), arg("...", "world")},
		doc: "shows worlds side by side on a live page, and prints its address; " +
			"the prompt stays usable, and a script waits for Ctrl-C when it ends",
		example: "local v = w:fork(); v.rules.gravity = 0.05; sim.view(w, v)",
		run:     viewWorlds,
	}
}

func viewWorlds(c call) lua.LValue {
	var worlds []*sim.World
	for i := range c.argCount() {
		worlds = append(worlds, c.worldArg(i))
	}
	if len(worlds) > maxViewedWorlds {
		c.failf("got %d worlds; a page shows %d at most", len(worlds), maxViewedWorlds)
	}
	if c.options.Display.View == nil {
		c.failf("this program serves no page")
	}
	address, err := c.options.Display.View(worlds)
	c.check(err)
	c.check(c.print("Open " + address + " in a browser."))
	c.check(flush(c.options.Stdout))
	return nil
}

// pictureOptions reads the argument at position i, which may have the known options.
func (c call) pictureOptions(i int, known ...string) (o export.Options) {
	c.check(eachOption(c.L, c.arg(i), "option", known, func(name string, value lua.LValue) (err error) {
		switch name {
		case "width":
			o.Width, err = toPositiveInt(value)
		case "height":
			o.Height, err = toPositiveInt(value)
		case "every":
			o.Every, err = toPositiveInt(value)
		case "speed":
			o.Speed, err = accept[float64](param.Param{Type: param.Number, Positive: true}, nil, value)
		case "trace":
			o.Trace, err = accept[bool](param.Param{Type: param.Boolean}, nil, value)
		case "title":
			o.Title, err = toText(value)
		case "theme":
			var theme string
			theme, err = accept[string](param.Param{Type: param.Choice, Choices: []string{"light", "dark"}}, nil, value)
			o.Dark = theme == "dark"
		}
		return err
	}))
	return o
}

func toPositiveInt(value lua.LValue) (int, error) {
	n, err := accept[float64](param.Param{Type: param.Whole, Positive: true}, nil, value)
	return int(n), err
}

// Export writes a world to a file that the user named, in the format of its extension.
func (r *Runtime) Export(w *sim.World, path string, o export.Options) error {
	if r.options.Files == nil {
		return errNoFiles
	}
	return r.Do(func() error { return r.export(w, path, o, r.options.Files.WriteNamed) })
}

// A fileWriter makes a file from what fill writes, or leaves the old one if that fails.
type fileWriter func(path string, fill func(io.Writer) error) error

func (r *Runtime) export(w *sim.World, path string, o export.Options, write fileWriter) error {
	format, err := export.FormatOf(path)
	if err != nil {
		return err
	}
	if err := format.Check(o); err != nil {
		return err
	}
	var notes []string
	o.Overlay = r.Overlay
	o.Note = func(text string) { notes = append(notes, text) }
	err = write(path, func(out io.Writer) error {
		if r.options.Display.Progress {
			update, erase := progressBar(r.options.Stderr, path)
			defer erase()
			if err := flush(r.options.Stdout); err != nil {
				return err
			}
			o.Progress = update
		}
		return format.Write(out, w, o)
	})
	if err != nil {
		return err
	}
	for _, text := range notes {
		r.note("%s: %s", path, text)
	}
	return nil
}

// progressBar returns a function that shows how far work has got, once it has gone on for a while, and one to erase it.
func progressBar(out io.Writer, name string) (update func(done, total int), erase func()) {
	const cells = 24
	const delay, interval = 300 * time.Millisecond, 100 * time.Millisecond
	due := time.Now().Add(delay)
	erasure := ""
	update = func(done, total int) {
		if time.Now().Before(due) || total == 0 {
			return
		}
		due = time.Now().Add(interval)
		erasure = "\r\x1b[K"
		full := cells * done / total
		bar := strings.Repeat("█", full) + strings.Repeat("░", cells-full)
		fmt.Fprintf(out, "\r%s %3d%% %.40s", bar, 100*done/total, words.Printable(name))
	}
	return update, func() { fmt.Fprint(out, erasure) }
}
