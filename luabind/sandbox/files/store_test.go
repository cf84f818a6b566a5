package files_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"simrepl/luabind/sandbox/files"
)

// A memoryStore has no links, and writes only whole files.
type memoryStore struct{ contents fstest.MapFS }

func key(root, name string) string {
	path := filepath.Join(root, name)
	return strings.TrimPrefix(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
}

func (m memoryStore) EvalSymlinks(path string) (string, error) { return path, nil }
func (m memoryStore) Stat(path string) (fs.FileInfo, error)    { return m.Lstat("", path) }

func (m memoryStore) Lstat(root, name string) (fs.FileInfo, error) {
	return m.contents.Stat(key(root, name))
}

func (m memoryStore) ReadDir(path string) ([]fs.DirEntry, error) {
	return m.contents.ReadDir(key("", path))
}

func (m memoryStore) OpenFile(root, name string, flag int) (files.File, error) {
	if flag != os.O_RDONLY {
		return nil, errors.ErrUnsupported
	}
	file, err := m.contents.Open(key(root, name))
	return &memoryFile{File: file}, err
}

func (m memoryStore) Replace(root, name string, fill func(files.File) error) error {
	var file memoryFile
	if err := fill(&file); err != nil {
		return err
	}
	m.contents[key(root, name)] = &fstest.MapFile{Data: file.written.Bytes(), Mode: 0o600}
	return nil
}

type memoryFile struct {
	fs.File
	written bytes.Buffer
}

func (f *memoryFile) Write(data []byte) (int, error) { return f.written.Write(data) }
func (f *memoryFile) Seek(int64, int) (int64, error) { return 0, errors.ErrUnsupported }

func TestAnotherStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not on disk")
	store := memoryStore{fstest.MapFS{key(dir, "birds.txt"): {Data: []byte("Red"), Mode: 0o600}}}
	p, err := files.New(files.Options{Dir: dir, Store: store})
	must(t, err)
	expectRead(t, p, "birds.txt", "Red")
	expectRead(t, p, "bird.txt", "did you mean birds.txt?")
	expectRead(t, p, "../birds.txt", "--allow")
	expectError(t, p.Write("birds.txt", fresh), "--overwrite")
	must(t, p.Write("new.txt", fresh))
	expectRead(t, p, "new.txt", "fresh")
	if !p.IsFile("new.txt") {
		t.Error("new.txt is not a file")
	}
}
