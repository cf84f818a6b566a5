package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"simrepl/sim/spell"
)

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
	if !isMissing(err) {
		return Describe(path, err)
	}
	message := path + ": no such file"
	dir, base := filepath.Split(path)
	if near := nearestFile(base, p.List(dir)); near != "" {
		message += fmt.Sprintf(" (did you mean %s?)", dir+near)
	}
	return &failure{message: message, cause: fs.ErrNotExist}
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
