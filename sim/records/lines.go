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

const blockBytes = 32 << 10

// A line is the text of one line, without its ending, and its number.
type line struct {
	text   []byte
	number int
}

// A lineReader cuts a file into lines that end in LF, CRLF or CR.
type lineReader struct {
	raw    *io.LimitedReader
	text   io.Reader // raw, with its byte-order mark decoded
	unread bytes.Buffer
	atEnd  bool
	count  int
	ending byte  // of the last line; looking for it first keeps each search short
	err    error // why next gave no line, if not for the end of the file
}

func newLineReader(r io.Reader) (*lineReader, error) {
	if file, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		info, err := file.Stat()
		switch {
		case err != nil: // Reading will report it, if it matters.
		case info.IsDir():
			return nil, errors.New("this is a folder, not a file")
		case info.Size() > maxFileBytes:
			return nil, errFileSize
		}
	}
	raw := &io.LimitedReader{R: r, N: maxFileBytes + 1}
	text := transform.NewReader(bufio.NewReaderSize(raw, blockBytes), unicode.BOMOverride(transform.Nop))
	return &lineReader{raw: raw, text: text, ending: '\n'}, nil
}

// next returns the next line, whose text is valid until the next call.
func (l *lineReader) next() (line, bool) {
	for l.err == nil {
		data := l.unread.Bytes()
		otherEnding := '\n' + '\r' - l.ending
		end := lengthBefore(data[:lengthBefore(data, l.ending)], otherEnding)
		switch {
		case end > maxLineBytes && bytes.IndexByte(data[:end], 0) >= 0:
			l.err = locate(errNotText, l.count+1)
		case end > maxLineBytes:
			l.err = locate(errLineSize, l.count+1)
		case end+1 >= len(data) && !l.atEnd: // A last CR may be half of a CRLF.
			l.fill()
		case len(data) == 0:
			return line{}, false
		default:
			length := end + 1
			if length < len(data) {
				l.ending = data[end]
				if data[end] == '\r' && data[length] == '\n' {
					length++
				}
			}
			l.unread.Next(length)
			l.count++
			return line{text: data[:end], number: l.count}, true
		}
	}
	return line{}, false
}

func (l *lineReader) fill() {
	_, err := io.CopyN(&l.unread, l.text, blockBytes)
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

// lengthBefore returns the place of the first c in text, or else its length.
func lengthBefore(text []byte, c byte) int {
	if i := bytes.IndexByte(text, c); i >= 0 {
		return i
	}
	return len(text)
}

const asText = "as UTF-8 text, or from a spreadsheet as CSV UTF-8"

var errNotText = errors.New("the file is not plain text (it holds a NUL byte); save it " + asText)

// checkText refuses a line that is not UTF-8 text.
func checkText(text []byte) error {
	if bytes.IndexByte(text, 0) >= 0 {
		return errNotText
	}
	if utf8.Valid(text) {
		return nil
	}
	for {
		c, size := utf8.DecodeRune(text)
		if c == utf8.RuneError && size == 1 {
			return fmt.Errorf("byte 0x%02X is not UTF-8; save the file %s", text[0], asText)
		}
		text = text[size:]
	}
}
