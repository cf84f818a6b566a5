package stdlib

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/number"
	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/internal/run"
)

// A stream is an open file or a standard stream.
type stream struct {
	lib      *Library
	handle   *lua.LUserData // what scripts hold
	reader   *bufio.Reader  // nil unless it can be read
	writer   io.Writer      // nil unless it can be written
	file     files.File     // nil for a standard stream
	closed   bool
	mayBlock bool
	waiting  chan error // the end of a read that was still blocked when a run was stopped
}

// TypeName names a handle in error messages.
func (f *stream) TypeName() string { return "file" }

// adopt completes a new stream.
func (lib *Library) adopt(f *stream) *stream {
	f.lib = lib
	f.handle = &lua.LUserData{Value: f, Env: lib.state.Globals, Metatable: lib.fileMetatable}
	return f
}

// openStream opens a file under the policy, with the flags of os.OpenFile.
func (lib *Library) openStream(path string, flag int) (*stream, error) {
	if lib.options.Files == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrPermission)
	}
	if err := lib.flushFiles(); err != nil {
		return nil, err
	}
	file, err := lib.options.Files.OpenFile(path, flag)
	if err != nil {
		return nil, err
	}
	lib.unclosed++
	info, err := file.Stat()
	f := &stream{file: file, mayBlock: err != nil || !info.Mode().IsRegular()}
	if flag&os.O_WRONLY == 0 {
		f.reader = bufio.NewReader(file)
	}
	if flag != os.O_RDONLY {
		f.writer = file
	}
	return lib.adopt(f), nil
}

// flushFiles writes out whatever is buffered for a file.
func (lib *Library) flushFiles() error {
	if lib.buffered == nil {
		return nil
	}
	lib.buffered = nil
	return lib.buffer.Flush()
}

func (f *stream) close() error {
	if f.file == nil {
		return errors.New("cannot close standard file")
	}
	f.closed = true
	f.lib.unclosed = max(0, f.lib.unclosed-1)
	return errors.Join(f.lib.flushFiles(), f.file.Close())
}

func (f *stream) write(data []byte) error {
	switch {
	case f.writer == nil:
		return errors.New("the file is not open for writing")
	case f.file == nil:
		_, err := f.writer.Write(data)
		return err
	case f.reader != nil && f.reader.Buffered() > 0:
		if _, err := f.seek(0, io.SeekCurrent); err != nil { // gives back what was read ahead
			return err
		}
	}
	lib := f.lib
	if lib.buffered != f {
		if err := lib.flushFiles(); err != nil {
			return err
		}
		if lib.buffer == nil {
			lib.buffer = bufio.NewWriterSize(nil, 64<<10)
		}
		lib.buffer.Reset(f.writer)
		lib.buffered = f
	}
	_, err := lib.buffer.Write(data)
	return err
}

func (f *stream) flush() error {
	if flusher, ok := f.writer.(interface{ Flush() error }); ok {
		return flusher.Flush()
	}
	return f.lib.flushFiles()
}

func (f *stream) seek(offset int64, whence int) (int64, error) {
	if f.file == nil || f.mayBlock {
		return 0, errors.New("cannot seek in a pipe or standard stream")
	}
	if err := f.lib.flushFiles(); err != nil {
		return 0, err
	}
	if f.reader == nil {
		return f.file.Seek(offset, whence)
	}
	if whence == io.SeekCurrent {
		offset -= int64(f.reader.Buffered())
	}
	position, err := f.file.Seek(offset, whence)
	if err == nil {
		f.reader.Reset(f.file)
	}
	return position, err
}

// peek returns some of the bytes that come next, without consuming them.
func (f *stream) peek() ([]byte, error) {
	if f.reader == nil {
		return nil, errors.New("the file is not open for reading")
	}
	if err := f.lib.state.Meter.Spend(0); err != nil {
		return nil, err
	}
	if f.file == nil { // show any prompt first
		if err := f.lib.stdout.flush(); err != nil {
			return nil, err
		}
	}
	if f.waiting != nil || f.reader.Buffered() == 0 {
		if err := f.refill(); err != nil {
			return nil, err
		}
	}
	return f.reader.Peek(f.reader.Buffered())
}

// refill reads more, but waits no longer than the run lasts.
func (f *stream) refill() error {
	if err := f.lib.flushFiles(); err != nil {
		return err
	}
	read := func() error {
		_, err := f.reader.Peek(1)
		return err
	}
	if !f.mayBlock {
		return read()
	}
	if f.waiting == nil {
		done := make(chan error, 1)
		f.waiting = done
		go func() { done <- read() }()
	}
	select {
	case err := <-f.waiting:
		f.waiting = nil
		return err
	case <-f.lib.state.Meter.Stopped():
	}
	// A reader that heeds the meter itself is about to return, and its owner will want it back.
	const grace = 50 * time.Millisecond
	select {
	case <-f.waiting:
		f.waiting = nil
	case <-time.After(grace):
	}
	return f.lib.state.Meter.Err()
}

func (f *stream) Read(data []byte) (int, error) {
	if _, err := f.peek(); err != nil {
		return 0, err
	}
	return f.reader.Read(data)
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
			if len(word) == 0 && inClass(c, 's') {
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
