package files

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// MaxWritten is the number of bytes that one run may write to files.
	MaxWritten = 1 << 30
	// fileCost is what a new file counts for, so that empty ones cannot fill a disk.
	fileCost   = 4096
	extensions = ".txt .csv .tsv .json .svg .png .gif .html"
)

// A target is a place that may be written.
type target struct {
	path         string // as the user gave it
	folder, name string
	old          fs.FileInfo // nil for a new file
}

func (t target) resolved() string { return filepath.Join(t.folder, t.name) }

// CheckWrite returns the refusal that Write would, and writes nothing. If it
// has to ask the user, a yes holds for the Write that follows.
func (p *Policy) CheckWrite(path string) error {
	_, err := p.scriptTarget(path)
	return err
}

// Write creates or replaces a file for a script, with what fill writes. If
// anything fails the old file stays whole. An error from fill is returned as it is.
func (p *Policy) Write(path string, fill func(io.Writer) error) error {
	t, err := p.scriptTarget(path)
	if err != nil {
		return err
	}
	return p.replace(t, fill)
}

// Overwrites reports whether existing files are replaced without asking.
func (p *Policy) Overwrites() bool { return p.options.Overwrite }

// WriteNamed is Write for a path that the user typed: any folder or extension
// will do, and so will a device or pipe. An existing file still needs a yes.
func (p *Policy) WriteNamed(path string, fill func(io.Writer) error) error {
	if info, err := os.Stat(p.Abs(path)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		device, err := os.OpenFile(p.Abs(path), os.O_WRONLY, 0)
		if err != nil {
			return Describe(path, err)
		}
		return (&Output{p, path, device}).fillAndClose(fill)
	}
	resolved := resolve(p.Abs(path))
	t, err := p.approve(target{path: path, folder: filepath.Dir(resolved), name: filepath.Base(resolved)})
	if err != nil {
		return err
	}
	return p.replace(t, fill)
}

// OpenFile opens a file that a script writes piece by piece. The flags are
// those of os.OpenFile, and must ask for writing.
func (p *Policy) OpenFile(path string, flag int) (*Output, error) {
	if flag&os.O_CREATE == 0 {
		file, err := p.Open(path)
		if err != nil {
			return nil, err
		}
		file.Close()
	}
	t, err := p.scriptTarget(path)
	if err != nil {
		return nil, err
	}
	if t.old == nil || !p.mine[t.resolved()] {
		// Working on a fresh copy leaves alone any other hard link to the old file.
		err := p.replace(t, func(w io.Writer) error {
			if t.old == nil || flag&os.O_TRUNC != 0 {
				return nil
			}
			return p.copyTo(w, path)
		})
		if err != nil {
			return nil, err
		}
	}
	root, err := os.OpenRoot(t.folder)
	if err != nil {
		return nil, Describe(path, err)
	}
	defer root.Close()
	file, err := root.OpenFile(t.name, flag, 0o666)
	if err != nil {
		return nil, Describe(path, err)
	}
	return &Output{p, path, file}, nil
}

func (p *Policy) copyTo(w io.Writer, path string) error {
	file, err := p.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

func (p *Policy) scriptTarget(path string) (target, error) {
	if path == "" {
		return target{}, errNoName
	}
	folder, name, err := locate(p.writable, resolve(p.Abs(path)))
	switch {
	case errors.Is(err, errHidden):
		return target{}, refuse(path, "scripts may not write hidden or system files (choose a name that does not start with a dot)")
	case err != nil:
		return target{}, refuse(path, "scripts may not write outside the working folder (%s)", p.howToAllow(p.writable, path))
	case !slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(name))):
		return target{}, refuse(path, "scripts may write only these kinds of file: %s", extensions)
	}
	return p.approve(target{path: path, folder: folder, name: name})
}

// approve looks at what is in the target's place, and asks before replacing it.
func (p *Policy) approve(t target) (target, error) {
	resolved := t.resolved()
	old, err := os.Lstat(resolved)
	if isMissing(err) {
		if info, err := os.Stat(filepath.Dir(resolved)); err != nil || !info.IsDir() {
			return t, &failure{fmt.Sprintf("%s: no such folder as %s", t.path, filepath.Dir(t.path)), fs.ErrNotExist}
		}
		return t, nil
	} else if err != nil {
		return t, Describe(t.path, err)
	}
	if err := checkRegular(t.path, old); err != nil {
		return t, err
	}
	if old.Mode().Perm()&0o200 == 0 {
		return t, refuse(t.path, "is read-only")
	}
	if !p.options.Overwrite && !p.mine[resolved] && !p.approved[resolved] {
		if p.options.Confirm == nil || !p.options.Confirm(t.path) {
			return t, refuse(t.path, "already exists (replace it with --overwrite)")
		}
		p.approved[resolved] = true
	}
	t.old = old
	return t, nil
}

// replace fills a temporary file beside the target, then renames it.
func (p *Policy) replace(t target, fill func(io.Writer) error) error {
	if err := p.charge(t.path, fileCost); err != nil {
		return err
	}
	root, err := os.OpenRoot(t.folder)
	if err != nil {
		return Describe(t.path, err)
	}
	defer root.Close()
	draft := filepath.Join(filepath.Dir(t.name), fmt.Sprintf(".simrepl-%016x", rand.Uint64()))
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Describe(t.path, err)
	}
	defer func() { _ = root.Remove(draft) }() // it is gone already if all went well
	defer file.Close()                        // fill may panic, as a Lua error does
	if t.old != nil {
		if err := file.Chmod(t.old.Mode().Perm()); err != nil {
			return Describe(t.path, err)
		}
	}
	if err := (&Output{p, t.path, file}).fillAndClose(fill); err != nil {
		return err
	}
	if err := root.Rename(draft, t.name); err != nil {
		return Describe(t.path, err)
	}
	p.mine[t.resolved()] = true
	return nil
}

// ErrQuota is the cause of the error for writing more than MaxWritten.
var ErrQuota = errors.New("one run may write at most 1 GiB")

func (p *Policy) charge(path string, bytes int64) error {
	if bytes > MaxWritten-p.written {
		return fmt.Errorf("%s: %w", path, ErrQuota)
	}
	p.written += bytes
	return nil
}

// An Output is an open file whose writes count towards MaxWritten.
type Output struct {
	policy *Policy
	path   string
	file   *os.File
}

// Write implements io.Writer.
func (o *Output) Write(data []byte) (int, error) {
	if err := o.policy.charge(o.path, int64(len(data))); err != nil {
		return 0, err
	}
	n, err := o.file.Write(data)
	if err != nil {
		return n, Describe(o.path, err)
	}
	return n, nil
}

// Read implements io.Reader.
func (o *Output) Read(data []byte) (int, error) { return o.file.Read(data) }

// Seek implements io.Seeker. A gap left past the end counts as written.
func (o *Output) Seek(offset int64, whence int) (int64, error) {
	info, err := o.file.Stat()
	if err != nil {
		return 0, err
	}
	position, err := o.file.Seek(offset, whence)
	if err != nil {
		return 0, err
	}
	if err := o.policy.charge(o.path, max(0, position-info.Size())); err != nil {
		_, back := o.file.Seek(0, io.SeekEnd)
		return 0, errors.Join(err, back)
	}
	return position, nil
}

// Close implements io.Closer.
func (o *Output) Close() error {
	if err := o.file.Close(); err != nil {
		return Describe(o.path, err)
	}
	return nil
}

func (o *Output) fillAndClose(fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(o, 64<<10)
	err := fill(buffer)
	if err == nil {
		err = buffer.Flush()
	}
	if closeErr := o.Close(); err == nil {
		return closeErr
	}
	return err
}
