package cli

import (
	"errors"
	"io"
	"path/filepath"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/files"
)

// A Script is Lua source, with the name that messages give it.
type Script struct {
	Name, Source string
}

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
func (h *Host) OpenScript(path string) (Script, error) {
	file, err := h.Open(path)
	if err != nil {
		return Script{}, err
	}
	defer file.Close()
	h.Files.AllowReading(filepath.Dir(path))
	return ReadScript(file, path)
}

// ReadScript reads Lua source, but no more of it than it takes for the compiler to refuse it.
func ReadScript(from io.Reader, name string) (Script, error) {
	const enough = 16 << 20
	source, err := io.ReadAll(io.LimitReader(from, enough))
	if err != nil && !errors.As(err, new(*sandbox.Stop)) {
		err = files.Describe(name, err)
	}
	return Script{name, string(source)}, err
}

// RunScript runs a script with args as its "...", and returns its results.
func (h *Host) RunScript(script Script, args ...string) ([]lua.LValue, error) {
	fn, err := h.Lua().Load(script.Source, script.Name)
	if err != nil {
		return nil, err
	}
	values := make([]lua.LValue, len(args))
	for i, arg := range args {
		values[i] = lua.LString(arg)
	}
	return h.Lua().Call(fn, values...)
}
