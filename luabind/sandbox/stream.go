package sandbox

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/ctext"
)

// streams is the state of the io library.
type streams struct {
	stdin, stdout *lua.LUserData
	input, output *lua.LUserData // the defaults
	metatable     *lua.LTable
	unclosed      int   // files opened since garbage was last collected, less those closed
	refusal       error // why the latest io.open failed, for a hint

	// All files share one write buffer, so one that a script forgets to close loses nothing.
	pending *bufio.Writer
	target  *stream
}

// settle writes out whatever is buffered for a file.
func (all *streams) settle() error {
	if all.target == nil {
		return nil
	}
	all.target = nil
	return all.pending.Flush()
}

// A stream is the Value of a file handle.
type stream struct {
	sandbox  *Sandbox
	reader   *bufio.Reader     // nil unless it can be read
	writer   io.Writer         // nil unless it can be written
	file     io.ReadSeekCloser // nil for a standard stream
	closed   bool
	mayBlock bool
	waiting  chan error // the end of a read that was still blocked when a run was stopped
}

// TypeName names a handle in error messages.
func (f *stream) TypeName() string { return "file" }

func (s *Sandbox) openForReading(path string) (*stream, error) {
	if s.files == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrPermission)
	}
	if err := s.io.settle(); err != nil {
		return nil, err
	}
	file, err := s.files.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	return &stream{sandbox: s, reader: bufio.NewReader(file), file: file, mayBlock: err != nil || !info.Mode().IsRegular()}, nil
}

func (s *Sandbox) openForWriting(path string, flag int) (*stream, error) {
	if s.files == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrPermission)
	}
	if err := s.io.settle(); err != nil {
		return nil, err
	}
	file, err := s.files.OpenFile(path, flag)
	if err != nil {
		return nil, err
	}
	f := &stream{sandbox: s, writer: file, file: file}
	if flag&os.O_RDWR != 0 {
		f.reader = bufio.NewReader(file)
	}
	return f, nil
}

func (f *stream) Close() error {
	if f.file == nil {
		return errors.New("cannot close standard file")
	}
	f.closed = true
	f.sandbox.io.unclosed = max(0, f.sandbox.io.unclosed-1)
	return errors.Join(f.sandbox.io.settle(), f.file.Close())
}

func (f *stream) Write(data []byte) (int, error) {
	all := &f.sandbox.io
	switch {
	case f.writer == nil:
		return 0, errors.New("the file is not open for writing")
	case f.file == nil:
		return f.writer.Write(data)
	case f.reader != nil && f.reader.Buffered() > 0:
		if _, err := f.Seek(0, io.SeekCurrent); err != nil {
			return 0, err
		}
	}
	if all.target != f {
		if err := all.settle(); err != nil {
			return 0, err
		}
		if all.pending == nil {
			all.pending = bufio.NewWriterSize(nil, 64<<10)
		}
		all.pending.Reset(f.writer)
		all.target = f
	}
	return all.pending.Write(data)
}

func (f *stream) flush() error {
	if flusher, ok := f.writer.(interface{ Flush() error }); ok {
		return flusher.Flush()
	}
	return f.sandbox.io.settle()
}

func (f *stream) Seek(offset int64, whence int) (int64, error) {
	if f.file == nil || f.mayBlock {
		return 0, errors.New("cannot seek in a pipe or standard stream")
	}
	if err := f.sandbox.io.settle(); err != nil {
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
	if err := f.sandbox.meter.Spend(0); err != nil {
		return nil, err
	}
	if f.file == nil {
		if err := f.sandbox.io.stdout.Value.(*stream).flush(); err != nil {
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
	if err := f.sandbox.io.settle(); err != nil {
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
	case <-f.sandbox.meter.Stopped():
	}
	// A reader that heeds the meter itself is about to return, and its owner will want it back.
	const grace = 50 * time.Millisecond
	select {
	case <-f.waiting:
		f.waiting = nil
	case <-time.After(grace):
	}
	return f.sandbox.meter.Err()
}

func (f *stream) Read(data []byte) (int, error) {
	if _, err := f.peek(); err != nil {
		return 0, err
	}
	return f.reader.Read(data)
}

// collect reads as long as take, given the bytes that come next, consumes some
// and asks for more. It returns lua.LNil if the file had already ended.
func (f *stream) collect(L *lua.LState, take func(next []byte) (n int, more bool)) (lua.LValue, error) {
	out := newBuffer(L, 0)
	for more := true; more; {
		next, err := f.peek()
		if errors.Is(err, io.EOF) && len(out.bytes) > 0 {
			break
		} else if errors.Is(err, io.EOF) {
			return lua.LNil, nil
		} else if err != nil {
			return nil, err
		}
		var n int
		n, more = take(next)
		out.grow(n)
		out.bytes = append(out.bytes, next[:n]...)
		if _, err := f.reader.Discard(n); err != nil {
			return nil, err
		}
	}
	return out.finish(), nil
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
			if _, ok := ctext.ParseNumber(string(word) + string(c) + "0"); !ok || c <= ' ' || len(word) == longest {
				return i, false
			}
			word = append(word, c)
		}
		return len(next), true
	})
	if x, ok := ctext.ParseNumber(string(word)); ok && err == nil {
		return lua.LNumber(x), nil
	}
	return lua.LNil, err
}
