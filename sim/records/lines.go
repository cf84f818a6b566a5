package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const blockBytes = 64 << 10

// A lineReader cuts a file into lines that end in LF, CRLF or CR.
type lineReader struct {
	raw    *io.LimitedReader
	text   io.Reader // raw, with its byte-order mark decoded
	buffer []byte
	start  int // where the unread part of buffer starts
	// lf and cr are where the last search for each byte ended. Remembering them
	// spares a search of the whole buffer, on every line, for the one not in use.
	lf, cr int
	atEnd  bool
	number int   // of the last line returned
	err    error // why next returned false, if not for the end of the file
}

func newLineReader(r io.Reader) (*lineReader, error) {
	size := int64(blockBytes)
	if file, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		info, err := file.Stat()
		switch {
		case err != nil: // Reading will report it, if it matters.
		case info.IsDir():
			return nil, errors.New("this is a folder, not a file")
		case info.Size() > maxFileBytes:
			return nil, errFileSize
		case info.Mode().IsRegular():
			size = min(size, info.Size()+1024)
		}
	}
	raw := &io.LimitedReader{R: r, N: maxFileBytes + 1}
	text := transform.NewReader(bufio.NewReaderSize(raw, int(size)), unicode.BOMOverride(transform.Nop))
	return &lineReader{raw: raw, text: text, buffer: make([]byte, 0, size), lf: -1, cr: -1}, nil
}

// next returns the next line without its ending. It is valid until the next call.
func (l *lineReader) next() ([]byte, bool) {
	for l.err == nil {
		if l.lf < l.start {
			l.lf = l.find('\n')
		}
		if l.cr < l.start {
			l.cr = l.find('\r')
		}
		end := min(l.lf, l.cr)
		line := l.buffer[l.start:end]
		switch {
		case len(line) > maxLineBytes:
			l.err = &Error{Line: l.number + 1, Err: longLineRefusal(line)}
		case !l.atEnd && end+1 >= len(l.buffer): // A last CR may be half of a CRLF.
			l.fill()
		case l.start == len(l.buffer):
			return nil, false
		default:
			if l.lf == end+1 {
				end++
			}
			l.start = min(end+1, len(l.buffer))
			l.number++
			return line, true
		}
	}
	return nil, false
}

// find returns the place of the next unread c, or else the end of the buffer.
func (l *lineReader) find(c byte) int {
	if i := bytes.IndexByte(l.buffer[l.start:], c); i >= 0 {
		return l.start + i
	}
	return len(l.buffer)
}

// fill moves the unread bytes to the front of the buffer and fills the rest.
func (l *lineReader) fill() {
	unread, buffer := l.buffer[l.start:], l.buffer[:cap(l.buffer)]
	if len(unread) > len(buffer)/2 {
		buffer = make([]byte, 2*len(buffer))
	}
	n := copy(buffer, unread)
	var err error
	for n < len(buffer) && err == nil {
		var more int
		more, err = l.text.Read(buffer[n:])
		n += more
	}
	l.buffer, l.start, l.lf, l.cr = buffer[:n], 0, -1, -1

	var pathErr *fs.PathError
	switch {
	case l.raw.N == 0:
		l.err = errFileSize
	case errors.Is(err, io.EOF):
		l.atEnd = true
	case errors.As(err, &pathErr):
		l.err = pathErr.Err // The caller names the file.
	default:
		l.err = err
	}
}

func longLineRefusal(line []byte) error {
	if bytes.IndexByte(line, 0) >= 0 {
		return checkText(line)
	}
	return errLineSize
}

// checkText refuses a line that is not UTF-8 text.
func checkText(line []byte) error {
	if bytes.IndexByte(line, 0) >= 0 {
		return errors.New("the file is not plain text (it holds a NUL byte); save it as UTF-8 text, or from a spreadsheet as CSV UTF-8")
	}
	if utf8.Valid(line) {
		return nil
	}
	for {
		c, size := utf8.DecodeRune(line)
		if c == utf8.RuneError && size == 1 {
			return fmt.Errorf("byte 0x%02X is not UTF-8; save the file as UTF-8 text, or from a spreadsheet as CSV UTF-8", line[0])
		}
		line = line[size:]
	}
}
