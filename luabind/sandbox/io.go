package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/files"
)

func (s *Sandbox) openIO(o Options) {
	s.io.metatable = s.install(s.L.CreateTable(0, 3), library{{"__tostring", fileToString}})
	s.io.metatable.RawSetString("__metatable", lua.LString("file"))
	s.io.metatable.RawSetString("__index", s.install(s.L.CreateTable(0, 7), library{
		{"close", fileClose}, {"flush", fileFlush}, {"lines", fileLines}, {"read", fileRead},
		{"seek", fileSeek}, {"setvbuf", fileFlush}, {"write", fileWrite},
	}))
	sink := func(w io.Writer) *lua.LUserData {
		if w == nil {
			w = io.Discard
		}
		return s.handle(&stream{sandbox: s, writer: w})
	}
	s.io.stdin, s.io.stdout = s.handle(&stream{sandbox: s, reader: o.Stdin, mayBlock: true}), sink(o.Stdout)
	s.io.input, s.io.output = s.io.stdin, s.io.stdout
	functions := s.open("io", library{
		{"close", ioClose}, {"flush", ioFlush}, {"input", chooseDefault(&s.io.input, "r")}, {"lines", ioLines}, {"open", ioOpen},
		{"output", chooseDefault(&s.io.output, "w")}, {"read", ioRead}, {"type", ioType}, {"write", ioWrite},
	})
	functions.RawSetString("stdin", s.io.stdin)
	functions.RawSetString("stdout", s.io.stdout)
	functions.RawSetString("stderr", sink(o.Stderr))
}

func (s *Sandbox) handle(f *stream) *lua.LUserData {
	return &lua.LUserData{Value: f, Env: s.globals, Metatable: s.io.metatable}
}

func toStream(v lua.LValue) *stream {
	if data, ok := v.(*lua.LUserData); ok {
		f, _ := data.Value.(*stream)
		return f
	}
	return nil
}

func usable(L *lua.LState, handle lua.LValue) *stream {
	f := toStream(handle)
	if f == nil {
		wrongType(L, 1, "FILE*")
	} else if f.closed {
		fail(L, "attempt to use a closed file")
	}
	return f
}

// outcome returns true, or nil, a message and a code. Limits are raised instead,
// since few scripts check each write.
func outcome(L *lua.LState, err error) int {
	const failed, missing, forbidden = 1, 2, 13 // as errno has them
	code := failed
	switch _, stopped := errors.AsType[*Stop](err); {
	case err == nil:
		return push(L, lua.LTrue)
	case stopped || errors.Is(err, files.ErrQuota):
		Raise(L, err)
	case errors.Is(err, fs.ErrNotExist):
		code = missing
	case errors.Is(err, fs.ErrPermission):
		code = forbidden
	}
	return push(L, lua.LNil, lua.LString(err.Error()), lua.LNumber(code))
}

func openFile(L *lua.LState, path, mode string) (*lua.LUserData, error) {
	const cost, mostUnclosed = 1000, 200
	s := sandboxOf(L)
	spend(L, cost)
	if s.io.unclosed++; s.io.unclosed > mostUnclosed {
		s.io.unclosed = 0
		if err := s.meter.Collect(); err != nil { // closes the files that scripts dropped
			return nil, err
		}
	}
	var f *stream
	var err error
	switch strings.NewReplacer("b", "", "t", "").Replace(mode) {
	case "r":
		f, err = s.openForReading(path)
	case "r+":
		f, err = s.openForWriting(path, os.O_RDWR)
	case "w":
		f, err = s.openForWriting(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	case "w+":
		f, err = s.openForWriting(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
	case "a":
		f, err = s.openForWriting(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	case "a+":
		f, err = s.openForWriting(path, os.O_RDWR|os.O_CREATE|os.O_APPEND)
	default:
		err = fmt.Errorf("%s: invalid mode %q (choose from r, w, a, r+, w+, a+)", path, mode)
	}
	if err != nil {
		s.io.unclosed--
		s.io.refusal = err
		return nil, err
	}
	s.io.refusal = nil
	return s.handle(f), nil
}

func mustOpen(L *lua.LState, mode string) *lua.LUserData {
	handle, err := openFile(L, argPath(L, 1), mode)
	if err != nil {
		Raise(L, err)
	}
	return handle
}

func ioOpen(L *lua.LState) int {
	handle, err := openFile(L, argPath(L, 1), optString(L, 2, "r"))
	if err != nil {
		return outcome(L, err)
	}
	return push(L, handle)
}

// chooseDefault returns io.input or io.output.
func chooseDefault(current **lua.LUserData, mode string) lua.LGFunction {
	return func(L *lua.LState) int {
		if v := L.Get(1); lua.LVCanConvToString(v) {
			*current = mustOpen(L, mode)
		} else if v != lua.LNil {
			usable(L, v)
			*current = v.(*lua.LUserData)
		}
		return push(L, *current)
	}
}

func ioType(L *lua.LState) int {
	switch f := toStream(argAny(L, 1)); {
	case f == nil:
		return push(L, lua.LNil)
	case f.closed:
		return push(L, lua.LString("closed file"))
	default:
		return push(L, lua.LString("file"))
	}
}

func fileToString(L *lua.LState) int {
	f := toStream(L.Get(1))
	if f == nil || f.closed {
		return push(L, lua.LString("file (closed)"))
	}
	return push(L, lua.LString(fmt.Sprintf("file (0x%08x)", f.sandbox.addresses.of(refer(f)))))
}

func ioClose(L *lua.LState) int {
	if L.GetTop() == 0 {
		L.Push(sandboxOf(L).io.output)
	}
	return fileClose(L)
}

func fileClose(L *lua.LState) int { return outcome(L, usable(L, L.Get(1)).Close()) }
func fileFlush(L *lua.LState) int { return outcome(L, usable(L, L.Get(1)).flush()) }
func ioFlush(L *lua.LState) int   { return outcome(L, usable(L, sandboxOf(L).io.output).flush()) }
func fileWrite(L *lua.LState) int { return write(L, usable(L, L.Get(1)), 2) }
func ioWrite(L *lua.LState) int   { return write(L, usable(L, sandboxOf(L).io.output), 1) }
func fileRead(L *lua.LState) int  { return read(L, usable(L, L.Get(1)), 2) }
func ioRead(L *lua.LState) int    { return read(L, usable(L, sandboxOf(L).io.input), 1) }
func fileLines(L *lua.LState) int { return lines(L, usable(L, L.Get(1)), false) }

func ioLines(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return lines(L, usable(L, sandboxOf(L).io.input), false)
	}
	return lines(L, toStream(mustOpen(L, "r")), true)
}

func fileSeek(L *lua.LState) int {
	f, name := usable(L, L.Get(1)), optString(L, 2, "cur")
	whence := slices.Index([]string{io.SeekStart: "set", io.SeekCurrent: "cur", io.SeekEnd: "end"}, name)
	if whence < 0 {
		badArgument(L, 2, "invalid option '"+name+"'")
	}
	position, err := f.Seek(int64(optInt(L, 3, 0)), whence)
	if err != nil {
		return outcome(L, err)
	}
	return push(L, lua.LNumber(position))
}

// write writes the arguments from first on.
func write(L *lua.LState, f *stream, first int) int {
	out := newBuffer(L, 0)
	bad := first
	for bad <= L.GetTop() && out.addValue(L.Get(bad)) {
		bad++
	}
	_, err := f.Write(out.release())
	if bad <= L.GetTop() {
		wrongType(L, bad, "string")
	}
	return outcome(L, err)
}

// read reads by the formats from argument first on, up to the first that fails.
func read(L *lua.LState, f *stream, first int) int {
	if L.GetTop() < first {
		L.Push(lua.LString("*l"))
	}
	last := L.GetTop()
	for n := first; n <= last; n++ {
		value, err := readFormat(L, f, n)
		if err != nil {
			return outcome(L, err)
		}
		if L.Push(value); value == lua.LNil {
			break
		}
	}
	return L.GetTop() - last
}

func readFormat(L *lua.LState, f *stream, n int) (lua.LValue, error) {
	if L.Get(n).Type() == lua.LTNumber {
		return f.readBytes(L, max(0, argInt(L, n)))
	}
	switch format, _ := toText(L.Get(n)); {
	case strings.HasPrefix(format, "*l"):
		return f.readLine(L)
	case strings.HasPrefix(format, "*n"):
		return f.readNumber(L)
	case strings.HasPrefix(format, "*a"):
		value, err := f.readBytes(L, math.MaxInt)
		if value == lua.LNil {
			value = lua.LString("")
		}
		return value, err
	}
	badArgument(L, n, `invalid format; choose from "*l", "*n", "*a" or a count`)
	return nil, nil
}

func lines(L *lua.LState, f *stream, closeAtEnd bool) int {
	return push(L, L.NewFunction(func(L *lua.LState) int {
		if f.closed {
			fail(L, "file is already closed")
		}
		line, err := f.readLine(L)
		if line == lua.LNil && closeAtEnd {
			err = f.Close()
		}
		if err != nil {
			Raise(L, err)
		} else if line == lua.LNil {
			return 0
		}
		return push(L, line)
	}))
}
