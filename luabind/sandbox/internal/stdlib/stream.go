package stdlib

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/files"
)

// A stream is an open file or a standard stream.
type stream struct {
	all      *ioLibrary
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
func (all *ioLibrary) adopt(f *stream) *stream {
	f.all = all
	f.handle = &lua.LUserData{Value: f, Env: all.state.Globals, Metatable: all.metatable}
	return f
}

// openStream opens a file under the policy, with the flags of os.OpenFile.
func (all *ioLibrary) openStream(path string, flag int) (*stream, error) {
	if all.policy == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrPermission)
	}
	if err := all.flushFiles(); err != nil {
		return nil, err
	}
	file, err := all.policy.OpenFile(path, flag)
	if err != nil {
		return nil, err
	}
	all.unclosed++
	info, err := file.Stat()
	f := &stream{file: file, mayBlock: err != nil || !info.Mode().IsRegular()}
	if flag&os.O_WRONLY == 0 {
		f.reader = bufio.NewReader(file)
	}
	if flag != os.O_RDONLY {
		f.writer = file
	}
	return all.adopt(f), nil
}

// flushFiles writes out whatever is buffered for a file.
func (all *ioLibrary) flushFiles() error {
	if all.buffered == nil {
		return nil
	}
	all.buffered = nil
	return all.buffer.Flush()
}

func (f *stream) close() error {
	if f.file == nil {
		return errors.New("cannot close standard file")
	}
	f.closed = true
	f.all.unclosed = max(0, f.all.unclosed-1)
	return errors.Join(f.all.flushFiles(), f.file.Close())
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
	all := f.all
	if all.buffered != f {
		if err := all.flushFiles(); err != nil {
			return err
		}
		if all.buffer == nil {
			all.buffer = bufio.NewWriterSize(nil, 64<<10)
		}
		all.buffer.Reset(f.writer)
		all.buffered = f
	}
	_, err := all.buffer.Write(data)
	return err
}

func (f *stream) flush() error {
	if flusher, ok := f.writer.(interface{ Flush() error }); ok {
		return flusher.Flush()
	}
	return f.all.flushFiles()
}

func (f *stream) seek(offset int64, whence int) (int64, error) {
	if f.file == nil || f.mayBlock {
		return 0, errors.New("cannot seek in a pipe or standard stream")
	}
	if err := f.all.flushFiles(); err != nil {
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
	if err := f.all.state.Meter.Spend(0); err != nil {
		return nil, err
	}
	if f.file == nil { // show any prompt first
		if err := f.all.stdout.flush(); err != nil {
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
	if err := f.all.flushFiles(); err != nil {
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
	case <-f.all.state.Meter.Stopped():
	}
	// A reader that heeds the meter itself is about to return, and its owner will want it back.
	const grace = 50 * time.Millisecond
	select {
	case <-f.waiting:
		f.waiting = nil
	case <-time.After(grace):
	}
	return f.all.state.Meter.Err()
}

func (f *stream) Read(data []byte) (int, error) {
	if _, err := f.peek(); err != nil {
		return 0, err
	}
	return f.reader.Read(data)
}
