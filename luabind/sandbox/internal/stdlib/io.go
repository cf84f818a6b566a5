package stdlib

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/limit"
	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/internal/run"
)

func (lib *Library) openIO() {
	L := lib.state.L
	lib.state.Flush = lib.flushFiles
	lib.fileMetatable = lib.install(L.CreateTable(0, 3), functions{{"__tostring", fileToString}})
	lib.fileMetatable.RawSetString("__metatable", lua.LString("file"))
	lib.fileMetatable.RawSetString("__index", lib.install(L.CreateTable(0, 7), functions{
		{"close", fileClose}, {"flush", fileFlush}, {"lines", fileLines}, {"read", fileRead},
		{"seek", fileSeek}, {"setvbuf", fileFlush}, {"write", fileWrite},
	}))
	lib.stdin = lib.adopt(&stream{reader: lib.options.Stdin, mayBlock: true})
	lib.stdout = lib.adopt(&stream{writer: lib.options.Stdout})
	lib.input = lib.stdin
	lib.output = lib.stdout
	table := lib.open("io", functions{
		{"close", lib.ioClose}, {"flush", lib.ioFlush}, {"input", lib.chooseDefault(&lib.input, "r")},
		{"lines", lib.ioLines}, {"open", lib.ioOpen}, {"output", lib.chooseDefault(&lib.output, "w")},
		{"read", lib.ioRead}, {"type", ioType}, {"write", lib.ioWrite},
	})
	table.RawSetString("stdin", lib.stdin.handle)
	table.RawSetString("stdout", lib.stdout.handle)
	table.RawSetString("stderr", lib.adopt(&stream{writer: lib.options.Stderr}).handle)
}

func toStream(v lua.LValue) *stream {
	if data, ok := v.(*lua.LUserData); ok {
		f, _ := data.Value.(*stream)
		return f
	}
	return nil
}

// argFile returns the first argument, an open file.
func argFile(L *lua.LState) *stream {
	f := toStream(L.Get(1))
	if f == nil {
		wrongType(L, 1, "FILE*")
	}
	return stillOpen(L, f)
}

func stillOpen(L *lua.LState, f *stream) *stream {
	if f.closed {
		run.Fail(L, "attempt to use a closed file")
	}
	return f
}

func isStop(err error) bool {
	_, stopped := errors.AsType[*limit.Stop](err)
	return stopped
}

// pushStatus pushes true, or nil, a message and a code. Limits are raised instead,
// since few scripts check each write.
func pushStatus(L *lua.LState, err error) int {
	const failed, missing, forbidden = 1, 2, 13 // as errno has them
	code := failed
	switch {
	case err == nil:
		return run.Push(L, lua.LTrue)
	case isStop(err) || errors.Is(err, files.ErrQuota):
		run.Raise(L, err)
	case errors.Is(err, fs.ErrNotExist):
		code = missing
	case errors.Is(err, fs.ErrPermission):
		code = forbidden
	}
	return run.Push(L, lua.LNil, lua.LString(err.Error()), lua.LNumber(code))
}

var openFlags = map[string]int{
	"r":  os.O_RDONLY,
	"r+": os.O_RDWR,
	"w":  os.O_WRONLY | os.O_CREATE | os.O_TRUNC,
	"w+": os.O_RDWR | os.O_CREATE | os.O_TRUNC,
	"a":  os.O_WRONLY | os.O_CREATE | os.O_APPEND,
	"a+": os.O_RDWR | os.O_CREATE | os.O_APPEND,
}

func (lib *Library) openFile(L *lua.LState, path, mode string) (f *stream, err error) {
	const cost, mostUnclosed = 1000, 200
	vm.Spend(L, cost)
	if lib.unclosed >= mostUnclosed {
		lib.unclosed = 0
		if err := lib.state.Meter.Collect(); err != nil { // closes the files that scripts dropped
			return nil, err
		}
	}
	if flag, ok := openFlags[strings.NewReplacer("b", "", "t", "").Replace(mode)]; ok {
		f, err = lib.openStream(path, flag)
	} else {
		err = fmt.Errorf("%s: invalid mode %q (choose from r, w, a, r+, w+, a+)", path, mode)
	}
	lib.state.OpenError = err
	return f, err
}

// mustOpen opens the file that the first argument names.
func (lib *Library) mustOpen(L *lua.LState, mode string) *stream {
	f, err := lib.openFile(L, argPath(L, 1), mode)
	if err != nil {
		run.Raise(L, err)
	}
	return f
}

func (lib *Library) ioOpen(L *lua.LState) int {
	f, err := lib.openFile(L, argPath(L, 1), optString(L, 2, "r"))
	if err != nil {
		return pushStatus(L, err)
	}
	return run.Push(L, f.handle)
}

// chooseDefault returns io.input or io.output.
func (lib *Library) chooseDefault(current **stream, mode string) lua.LGFunction {
	return func(L *lua.LState) int {
		if lua.LVCanConvToString(L.Get(1)) {
			*current = lib.mustOpen(L, mode)
		} else if L.Get(1) != lua.LNil {
			*current = argFile(L)
		}
		return run.Push(L, (*current).handle)
	}
}

func (lib *Library) ioClose(L *lua.LState) int {
	if L.GetTop() == 0 {
		L.Push(lib.output.handle)
	}
	return fileClose(L)
}

func (lib *Library) ioLines(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return lines(L, stillOpen(L, lib.input), false)
	}
	return lines(L, lib.mustOpen(L, "r"), true)
}

func (lib *Library) ioFlush(L *lua.LState) int {
	return pushStatus(L, stillOpen(L, lib.output).flush())
}

func (lib *Library) ioWrite(L *lua.LState) int { return write(L, stillOpen(L, lib.output), 1) }
func (lib *Library) ioRead(L *lua.LState) int  { return read(L, stillOpen(L, lib.input), 1) }

func fileClose(L *lua.LState) int { return pushStatus(L, argFile(L).close()) }
func fileFlush(L *lua.LState) int { return pushStatus(L, argFile(L).flush()) }
func fileWrite(L *lua.LState) int { return write(L, argFile(L), 2) }
func fileRead(L *lua.LState) int  { return read(L, argFile(L), 2) }
func fileLines(L *lua.LState) int { return lines(L, argFile(L), false) }

func ioType(L *lua.LState) int {
	f := toStream(argAny(L, 1))
	switch {
	case f == nil:
		return run.Push(L, lua.LNil)
	case f.closed:
		return run.Push(L, lua.LString("closed file"))
	default:
		return run.Push(L, lua.LString("file"))
	}
}

func fileToString(L *lua.LState) int {
	f := toStream(L.Get(1))
	if f == nil || f.closed {
		return run.Push(L, lua.LString("file (closed)"))
	}
	return run.Push(L, lua.LString("file ("+run.Address(L, f.handle)+")"))
}

func fileSeek(L *lua.LState) int {
	f := argFile(L)
	name := optString(L, 2, "cur")
	whence := slices.Index([]string{io.SeekStart: "set", io.SeekCurrent: "cur", io.SeekEnd: "end"}, name)
	if whence < 0 {
		badArgument(L, 2, "invalid option '"+name+"'")
	}
	position, err := f.seek(int64(optInt(L, 3, 0)), whence)
	if err != nil {
		return pushStatus(L, err)
	}
	return run.Push(L, lua.LNumber(position))
}

// write writes the arguments from first on. As in Lua, those before a bad one are written.
func write(L *lua.LState, f *stream, first int) int {
	out := run.NewBuffer(L, 0)
	n := first
	for n <= L.GetTop() && out.AddValue(L.Get(n)) {
		n++
	}
	err := f.write(out.Release())
	if n <= L.GetTop() {
		wrongType(L, n, "string")
	}
	return pushStatus(L, err)
}
