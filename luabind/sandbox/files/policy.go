// Package files decides which files a script may read and write.
//
// A script opens only regular, non-hidden files under certain folders, judged
// after links are resolved, and the files that the user named.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// Options configures a Policy.
type Options struct {
	Dir       string                 // the working folder, and the base of relative paths; "" is the process's
	Allow     []string               // more folders to read and write
	Overwrite bool                   // replace existing files without asking
	Confirm   func(path string) bool // asks whether to replace a file; nil means no
	Store     Store                  // nil is the operating system's files
}

// A Policy opens files on behalf of one run. It is not safe for concurrent use.
type Policy struct {
	options  Options
	store    Store
	dir      string
	readable []string        // folders, with links resolved
	writable []string        // likewise
	scripts  []string        // folders given to AllowReading
	granted  map[string]bool // files that the user named
	mine     map[string]bool // files that this run wrote
	approved map[string]bool // files that the user agreed to replace
	written  int64           // bytes, towards MaxWritten
}

// New returns a Policy, or an error if one of the folders does not exist.
func New(options Options) (*Policy, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, fmt.Errorf("cannot find the working folder: %w", err)
	}
	p := &Policy{
		options: options, store: cmp.Or[Store](options.Store, disk{}), dir: dir,
		granted: map[string]bool{}, mine: map[string]bool{}, approved: map[string]bool{},
	}
	if err := p.AllowDir(dir); err != nil {
		return nil, err
	}
	p.dir = p.readable[0]
	for _, folder := range options.Allow {
		if err := p.AllowDir(folder); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// AllowDir lets scripts read and write under a folder.
func (p *Policy) AllowDir(dir string) error {
	resolved := p.resolve(dir)
	if !p.isFolder(resolved) {
		return fmt.Errorf("%s: no such folder", dir)
	}
	p.readable = append(p.readable, resolved)
	p.writable = append(p.writable, resolved)
	return nil
}

func (p *Policy) isFolder(absolute string) bool {
	info, err := p.store.Stat(absolute)
	return err == nil && info.IsDir()
}

// AllowReading lets scripts read under a script's own folder, and require
// modules from it.
func (p *Policy) AllowReading(dir string) {
	if slices.Contains(p.scripts, dir) {
		return
	}
	p.scripts = append(p.scripts, dir)
	// A script piped in as /dev/stdin or /dev/fd/63 has no folder of its own.
	if resolved := p.resolve(dir); resolved != "/dev" && resolved != "/dev/fd" {
		p.readable = append(p.readable, resolved)
	}
}

// ModuleDirs returns the folders that require searches, in order: those given
// to AllowReading, latest first, then the working folder.
func (p *Policy) ModuleDirs() []string {
	dirs := append([]string{"."}, p.scripts...)
	slices.Reverse(dirs)
	return dirs
}

// Grant makes a file that the user named readable, even if it is hidden or a pipe.
func (p *Policy) Grant(path string) {
	p.granted[p.resolve(path)] = true
}

// Abs returns path made absolute from the working folder. It checks nothing.
func (p *Policy) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.dir, path)
}

// resolve follows the links in as much of a path as exists, so that a
// refusal does not reveal whether a file outside the policy is there.
func (p *Policy) resolve(path string) string {
	const longestPath = 4096
	path = p.Abs(path)
	rest := ""
	for dir := path; len(path) <= longestPath && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := p.store.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest)
		}
		rest = filepath.Join(filepath.Base(dir), rest)
	}
	return path
}

var (
	errOutside = errors.New("outside the allowed folders")
	errHidden  = errors.New("hidden")
	errNoName  = errors.New("the file name is empty")
)

// locate returns one of the folders that holds the resolved path in plain
// view, and the path within that folder.
func locate(folders []string, resolved string) (folder, name string, err error) {
	err = errOutside
	for _, folder := range folders {
		name, relErr := filepath.Rel(folder, resolved)
		if relErr != nil || !filepath.IsLocal(name) {
			continue
		}
		if !isHidden(name) && !isSystem(resolved) {
			return folder, name, nil
		}
		err = errHidden
	}
	return "", "", err
}

// howToAllow advises on a path that leads outside the folders. It does not tell a script where a link leads.
func (p *Policy) howToAllow(folders []string, path string) string {
	if _, _, err := locate(folders, p.Abs(path)); !errors.Is(err, errOutside) {
		return "a link leads there; allow it by giving that folder to --allow"
	}
	return "allow it with --allow " + words.ShellWord(filepath.Dir(p.Abs(path)))
}

func isHidden(name string) bool {
	return name != "." && strings.Contains("/"+filepath.ToSlash(name), "/.")
}

// isSystem reports whether path is one of the kernel's files, which look
// regular but hold such things as the environment.
func isSystem(path string) bool {
	return strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/")
}

// A failure is a message for users that still answers errors.Is.
type failure struct {
	message string
	cause   error
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.cause }

// refuse returns an error that is fs.ErrPermission.
func refuse(path, format string, args ...any) error {
	return &failure{message: path + ": " + fmt.Sprintf(format, args...), cause: fs.ErrPermission}
}

// Describe words an error of the operating system about path, without the name
// of the system call or of any temporary file.
func Describe(path string, err error) error {
	if isMissing(err) {
		return &failure{message: path + ": no such file", cause: fs.ErrNotExist}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Open opens a file for reading. The error starts with path; it is
// fs.ErrNotExist for a missing file and fs.ErrPermission for a refusal.
func (p *Policy) Open(path string) (File, error) {
	if path == "" {
		return nil, errNoName
	}
	resolved := p.resolve(path)
	if p.granted[resolved] {
		return p.openGranted(path)
	}
	folder, name, err := locate(p.readable, resolved)
	if errors.Is(err, errHidden) {
		const advice = "name it on the command line to allow it"
		return nil, refuse(path, "scripts may not read hidden or system files (%s)", advice)
	}
	if err != nil {
		return nil, refuse(path, "scripts may not read outside the working folder (%s)", p.howToAllow(p.readable, path))
	}
	info, err := p.store.Lstat(folder, name)
	if err != nil {
		return nil, p.cannotRead(path, err)
	}
	if err := checkRegular(path, info); err != nil {
		return nil, err
	}
	file, err := p.store.OpenFile(folder, name, os.O_RDONLY)
	if err != nil {
		return nil, Describe(path, err)
	}
	return file, nil
}

func (p *Policy) openGranted(path string) (File, error) {
	if info, err := p.store.Stat(p.Abs(path)); err == nil && info.IsDir() {
		return nil, checkRegular(path, info)
	}
	file, err := p.store.OpenFile("", p.Abs(path), os.O_RDONLY)
	if err != nil {
		return nil, p.cannotRead(path, err)
	}
	return file, nil
}

// checkRegular judges a file whose links were resolved as far as they go.
func checkRegular(path string, info fs.FileInfo) error {
	switch {
	case info.Mode().IsRegular():
		return nil
	case info.IsDir():
		return fmt.Errorf("%s: is a folder, not a file", path)
	case info.Mode()&fs.ModeSymlink != 0:
		return refuse(path, "is a link that leads nowhere")
	default:
		return refuse(path, "is not a regular file")
	}
}

// cannotRead describes err, and suggests a file from the same folder if scripts
// may read that folder.
func (p *Policy) cannotRead(path string, err error) error {
	dir, base := filepath.Split(path)
	if isMissing(err) {
		if near := nearestFile(base, p.List(dir)); near != "" {
			return fmt.Errorf("%w (did you mean %s?)", Describe(path, err), dir+near)
		}
	}
	return Describe(path, err)
}

func nearestFile(base string, names []string) string {
	for _, name := range names {
		if name == base+filepath.Ext(name) && name != base {
			return name
		}
	}
	return spell.Nearest(base, names)
}

// IsFile reports whether path names a regular file, whether or not scripts may
// read it. It is for hosts, and opens nothing.
func (p *Policy) IsFile(path string) bool {
	info, err := p.store.Stat(p.Abs(path))
	return err == nil && info.Mode().IsRegular()
}

// List returns the names of the visible files in a readable folder.
func (p *Policy) List(dir string) []string {
	resolved := p.resolve(dir)
	if _, _, err := locate(p.readable, resolved); err != nil {
		return nil
	}
	entries, _ := p.store.ReadDir(resolved) // a hint can do without
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !isHidden(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}
