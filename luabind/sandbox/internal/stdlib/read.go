package stdlib

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/number"
	"simrepl/luabind/sandbox/internal/run"
)

// read reads by the formats from argument first on, up to the first that fails.
func read(L *lua.LState, f *stream, first int) int {
	if L.GetTop() < first {
		L.Push(lua.LString("*l"))
	}
	last := L.GetTop()
	for n := first; n <= last; n++ {
		value, err := readFormat(L, f, n)
		if err != nil {
			return pushStatus(L, err)
		}
		L.Push(value)
		if value == lua.LNil {
			break
		}
	}
	return L.GetTop() - last
}

func readFormat(L *lua.LState, f *stream, n int) (lua.LValue, error) {
	if L.Get(n).Type() == lua.LTNumber {
		return f.readBytes(L, max(0, argInt(L, n)))
	}
	format, _ := run.AsString(L.Get(n))
	switch {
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

// lines pushes an iterator over the lines of f.
func lines(L *lua.LState, f *stream, closeAtEnd bool) int {
	return run.Push(L, L.NewFunction(func(L *lua.LState) int {
		if f.closed {
			run.Fail(L, "file is already closed")
		}
		line, err := f.readLine(L)
		if line == lua.LNil && closeAtEnd {
			err = f.close()
		}
		if err != nil {
			run.Raise(L, err)
		}
		if line == lua.LNil {
			return 0
		}
		return run.Push(L, line)
	}))
}

// collect reads as long as take, given the bytes that come next, consumes some
// and asks for more. It returns lua.LNil if the file had already ended.
func (f *stream) collect(L *lua.LState, take func(next []byte) (n int, more bool)) (lua.LValue, error) {
	out := run.NewBuffer(L, 0)
	for {
		next, err := f.peek()
		switch {
		case errors.Is(err, io.EOF) && len(out.Bytes) > 0:
			return out.Finish(), nil
		case errors.Is(err, io.EOF):
			return lua.LNil, nil
		case err != nil:
			return nil, err
		}
		n, more := take(next)
		out.AddBytes(next[:n])
		if _, err := f.reader.Discard(n); err != nil {
			return nil, err
		}
		if !more {
			return out.Finish(), nil
		}
	}
}

func (f *stream) readBytes(L *lua.LState, count int) (lua.LValue, error) {
	return f.collect(L, func(next []byte) (int, bool) {
		n := min(count, len(next))
		count -= n
		return n, count > 0
	})
}

// readLine drops the end of the line, whether that is "\n" or "\r\n".
func (f *stream) readLine(L *lua.LState) (lua.LValue, error) {
	value, err := f.collect(L, func(next []byte) (int, bool) {
		if i := bytes.IndexByte(next, '\n'); i >= 0 {
			return i + 1, false
		}
		return len(next), true
	})
	if text, ok := value.(lua.LString); ok {
		if line, ended := strings.CutSuffix(string(text), "\n"); ended {
			return lua.LString(strings.TrimSuffix(line, "\r")), nil
		}
	}
	return value, err
}

func (f *stream) readNumber(L *lua.LState) (lua.LValue, error) {
	const longest = 400
	var word []byte
	_, err := f.collect(L, func(next []byte) (int, bool) {
		for i, c := range next {
			if len(word) == 0 && (c == ' ' || '\t' <= c && c <= '\r') {
				continue
			}
			// Take a byte if some number starts that way.
			_, startsNumber := number.Parse(string(word) + string(c) + "0")
			if !startsNumber || c <= ' ' || len(word) == longest {
				return i, false
			}
			word = append(word, c)
		}
		return len(next), true
	})
	if x, ok := number.Parse(string(word)); ok && err == nil {
		return lua.LNumber(x), nil
	}
	return lua.LNil, err
}
