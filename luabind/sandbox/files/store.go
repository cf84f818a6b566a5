package files

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// A File is an open file. Reading or writing fails unless it was opened for that.
type File interface {
	fs.File
	io.Writer
	io.Seeker
}

// A Store holds the files that a Policy guards. Paths are absolute, and errors
// are as package os gives them. Where a method takes a root, name lies within
// that folder and no link may lead out of it; with no root, name is a path.
type Store interface {
	EvalSymlinks(path string) (string, error)
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Lstat(root, name string) (fs.FileInfo, error)
	// OpenFile takes the flags of os.OpenFile.
	OpenFile(root, name string, flag int) (File, error)
	// Replace hands fill an empty file, which takes the place of name unless fill fails or panics.
	Replace(root, name string, fill func(File) error) error
}

// disk is the Store of the operating system.
type disk struct{}

func (disk) EvalSymlinks(path string) (string, error)   { return filepath.EvalSymlinks(path) }
func (disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

func (disk) Lstat(root, name string) (fs.FileInfo, error) {
	if root == "" {
		return os.Lstat(name)
	}
	folder, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Lstat(name)
}

func (disk) OpenFile(root, name string, flag int) (File, error) {
	if root == "" {
		return os.OpenFile(name, flag, 0o666)
	}
	folder, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.OpenFile(name, flag, 0o666)
}

// Replace fills a temporary file beside the old one, then renames it.
func (disk) Replace(root, name string, fill func(File) error) error {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer folder.Close()
	draft := filepath.Join(filepath.Dir(name), fmt.Sprintf(".simrepl-%016x", rand.Uint64()))
	file, err := folder.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove(draft) }() // it is gone already if all went well
	defer file.Close()
	if old, err := folder.Lstat(name); err == nil && old.Mode().IsRegular() {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := fill(file); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return folder.Rename(draft, name)
}
