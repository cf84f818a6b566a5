package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/files"
)

// Open opens a file that the user named, which scripts may then read too.
func (h *Host) Open(path string) (io.ReadCloser, error) {
	h.Files.Grant(path)
	file, err := h.Files.Open(path)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// OpenScript reads a Lua file that the user named, and lets scripts read its folder.
func (h *Host) OpenScript(path string) (luabind.Script, error) {
	file, err := h.Open(path)
	if err != nil {
		return luabind.Script{}, err
	}
	defer file.Close()
	h.Files.AllowReading(filepath.Dir(path))
	return ReadScript(file, path)
}

// ReadScript reads Lua source, or refuses it as soon as it is too long.
func ReadScript(from io.Reader, name string) (luabind.Script, error) {
	source, err := io.ReadAll(io.LimitReader(from, sandbox.MaxSource+1))
	if err != nil && !errors.As(err, new(*sandbox.Stop)) {
		err = files.Describe(name, err)
	} else if len(source) > sandbox.MaxSource {
		err = fmt.Errorf("%s: Lua source is limited to %d MiB", name, sandbox.MaxSource>>20)
	}
	return luabind.Script{Name: name, Source: string(source)}, err
}
