package files

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	exists       bool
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
	if info, err := p.store.Stat(p.Abs(path)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		device, err := p.store.OpenFile("", p.Abs(path), os.O_WRONLY)
		if err != nil {
			return Describe(path, err)
		}
		out := &output{File: device, policy: p, path: path}
		err = out.fill(fill)
		return cmp.Or(err, out.Close())
	}
	resolved := p.resolve(path)
	t, err := p.approve(target{path: path, folder: filepath.Dir(resolved), name: filepath.Base(resolved)})
	if err != nil {
		return err
	}
	return p.replace(t, fill)
}

// OpenFile is Open with the flags of os.OpenFile, for a file that a script may write piece by piece.
func (p *Policy) OpenFile(path string, flag int) (File, error) {
	if flag == os.O_RDONLY {
		return p.Open(path)
	}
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
	if !t.exists || !p.mine[t.resolved()] {
		// Working on a fresh copy leaves alone any other hard link to the old file.
		err := p.replace(t, func(w io.Writer) error {
			if !t.exists || flag&os.O_TRUNC != 0 {
				return nil
			}
			return p.copyTo(w, path)
		})
		if err != nil {
			return nil, err
		}
	}
	file, err := p.store.OpenFile(t.folder, t.name, flag)
	if err != nil {
		return nil, Describe(path, err)
	}
	return &output{File: file, policy: p, path: path}, nil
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
	folder, name, err := locate(p.writable, p.resolve(path))
	switch {
	case errors.Is(err, errHidden):
		const advice = "choose a name that does not start with a dot"
		return target{}, refuse(path, "scripts may not write hidden or system files (%s)", advice)
	case err != nil:
		advice := p.howToAllow(p.writable, path)
		return target{}, refuse(path, "scripts may not write outside the working folder (%s)", advice)
	case !slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(name))):
		return target{}, refuse(path, "scripts may write only these kinds of file: %s", extensions)
	}
	return p.approve(target{path: path, folder: folder, name: name})
}

// approve looks at what is in the target's place, and asks before replacing it.
func (p *Policy) approve(t target) (target, error) {
	resolved := t.resolved()
	old, err := p.store.Lstat("", resolved)
	switch {
	case isMissing(err) && p.isFolder(filepath.Dir(resolved)):
		return t, nil
	case isMissing(err):
		return t, &failure{message: t.path + ": no such folder as " + filepath.Dir(t.path), cause: fs.ErrNotExist}
	case err != nil:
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
	t.exists = true
	return t, nil
}

// replace puts what fill writes in the target's place, unless anything fails.
func (p *Policy) replace(t target, fill func(io.Writer) error) error {
	if err := p.charge(t.path, fileCost); err != nil {
		return err
	}
	var fillErr error
	err := p.store.Replace(t.folder, t.name, func(file File) error {
		out := &output{File: file, policy: p, path: t.path}
		fillErr = out.fill(fill)
		return fillErr
	})
	if fillErr != nil {
		return fillErr
	}
	if err != nil {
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

// An output is an open file whose writes count towards MaxWritten.
type output struct {
	File
	policy *Policy
	path   string
}

func (o *output) Write(data []byte) (int, error) {
	if err := o.policy.charge(o.path, int64(len(data))); err != nil {
		return 0, err
	}
	n, err := o.File.Write(data)
	if err != nil {
		return n, Describe(o.path, err)
	}
	return n, nil
}

// Seek counts a gap left past the end as written.
func (o *output) Seek(offset int64, whence int) (int64, error) {
	info, err := o.Stat()
	if err != nil {
		return 0, err
	}
	position, err := o.File.Seek(offset, whence)
	if err != nil {
		return 0, err
	}
	if err := o.policy.charge(o.path, max(0, position-info.Size())); err != nil {
		_, back := o.File.Seek(0, io.SeekEnd)
		return 0, errors.Join(err, back)
	}
	return position, nil
}

func (o *output) Close() error {
	if err := o.File.Close(); err != nil {
		return Describe(o.path, err)
	}
	return nil
}

// fill writes through a buffer.
func (o *output) fill(write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(o, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
