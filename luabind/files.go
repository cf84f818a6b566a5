package luabind

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
	"simrepl/sim/param"
	"simrepl/sim/records"
)

var errNoFiles = errors.New("this program gives scripts no access to files")

func (r *Runtime) open(path string) (io.ReadCloser, error) {
	if r.options.Files == nil {
		return nil, errNoFiles
	}
	return r.options.Files.Open(path)
}

// files returns what scripts write through, or raises an error if there is none.
func (c call) files() *sandbox.Files {
	if c.options.Files == nil {
		c.check(errNoFiles)
	}
	return c.options.Files
}

// fileParams describes the paths of a game's files.
func fileParams(game *sim.Game) (params []param.Param) {
	for _, file := range game.Files {
		params = append(params, arg(file.Format.Name+"_file", "string"))
	}
	return params
}

// paths returns the arguments of a member whose parameters are fileParams.
func (c call) paths() []string {
	paths := make([]string, len(c.member.params))
	for i := range paths {
		paths[i] = c.text(i)
	}
	return paths
}

func fileExamples(game *sim.Game) string {
	var paths []string
	for _, file := range game.Files {
		paths = append(paths, `"my-`+file.Format.Name+`.txt"`)
	}
	return commaList(paths)
}

// save writes every file or, if one is refused, none.
func save(c call) lua.LValue {
	files := c.files()
	w := c.ownWorld()
	paths := c.paths()
	contents := make([]bytes.Buffer, len(paths))
	for i, path := range paths {
		same := func(other string) bool { return filepath.Clean(other) == filepath.Clean(path) }
		if slices.ContainsFunc(paths[:i], same) {
			c.failf("%s is named twice: each kind of body needs a file of its own", path)
		}
		c.check(w.Save(w.Game().Files[i], &contents[i]))
		c.check(files.CheckWrite(path))
	}
	for i, path := range paths {
		c.check(files.Write(path, func(out io.Writer) error {
			_, err := contents[i].WriteTo(out)
			return err
		}))
	}
	return nil
}

func readRows(c call) lua.LValue {
	format := c.rowFormat(c.arg(1))
	file, err := c.open(c.text(0))
	raise(c.L, err)
	defer file.Close()
	rows := c.L.NewTable()
	err = records.Read(records.Source{Name: c.text(0), Reader: file}, format, nil, func(record *records.Record) error {
		row := c.L.CreateTable(0, len(format.Columns))
		for i, column := range format.Columns {
			if column.IsNumber() {
				row.RawSetString(column.Name, lua.LNumber(record.Numbers[i]))
			} else {
				row.RawSetString(column.Name, lua.LString(record.Texts[i]))
			}
		}
		rows.Append(row)
		return c.options.Meter.Spend(len(format.Columns))
	})
	raise(c.L, err)
	return rows
}

func (c call) rowFormat(columns lua.LValue) *records.Format {
	names, err := accept[[]string](param.Param{Type: param.Strings}, nil, columns)
	c.check(err)
	format := &records.Format{Name: "rows"}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			c.failf("columns: %q is there twice", name)
		}
		c.check(c.options.Meter.Spend(1 + i))
		column := records.Column{Name: name, Type: records.Number, Aliases: c.columnAliases(name)}
		if name == "name" {
			column.Type = records.Text
		}
		format.Columns = append(format.Columns, column)
	}
	return format
}

// columnAliases returns the spellings that the games' files accept for a column of the given name.
func (r *Runtime) columnAliases(name string) (aliases []string) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	if slices.Contains([]string{"x0", "y0", "xc", "yc"}, name) { // as handouts write a coordinate
		name = name[:1]
		aliases = append(aliases, name)
	}
	for _, game := range r.options.Games {
		for _, file := range game.Files {
			for _, column := range file.Format.Columns {
				if column.Name == name {
					aliases = append(aliases, column.Aliases...)
				}
			}
		}
	}
	return aliases
}
