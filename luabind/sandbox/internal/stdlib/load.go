package stdlib

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/vm"
	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/internal/run"
	"simrepl/luabind/sandbox/syntax"
	"simrepl/sim/spell"
)

// pushLoaded pushes the results of load and its kin: the function, or nil and a message.
func pushLoaded(L *lua.LState, fn *lua.LFunction, err error) int {
	if err == nil {
		return run.Push(L, fn)
	}
	if run.IsFatal(err) {
		run.Raise(L, err)
	}
	return run.Push(L, lua.LNil, lua.LString(err.Error()))
}

// chunkName shortens the name that a script gave to a chunk, as Lua does.
func chunkName(given string) string {
	const longest = 43
	if strings.HasPrefix(given, "=") || strings.HasPrefix(given, "@") {
		return given[1:]
	}
	name := syntax.Line(given[:min(len(given), longest)], 1)
	if name != given {
		name += "..."
	}
	return `[string "` + name + `"]`
}

func (lib *Library) loadString(L *lua.LState) int {
	text := argString(L, 1)
	fn, err := lib.state.Load(text, chunkName(optString(L, 2, text)))
	return pushLoaded(L, fn, err)
}

func (lib *Library) load(L *lua.LState) int {
	reader := argFunction(L, 1)
	name := optString(L, 2, "=(load)")
	var text strings.Builder
	for text.Len() <= run.MaxSource {
		L.SetTop(0)
		L.Push(reader)
		if e := run.Catch(L); e != nil {
			return run.Push(L, lua.LNil, e.Value())
		}
		piece, ok := run.AsString(L.Get(1))
		if !ok && L.Get(1) != lua.LNil {
			return run.Push(L, lua.LNil, lua.LString("reader function must return a string"))
		}
		if piece == "" {
			break
		}
		vm.Spend(L, 1)
		text.WriteString(piece[:min(len(piece), run.MaxSource+1)])
	}
	fn, err := lib.state.Load(text.String(), chunkName(name))
	return pushLoaded(L, fn, err)
}

func (lib *Library) loadFile(L *lua.LState) int {
	fn, err := lib.loadArgument(L)
	return pushLoaded(L, fn, err)
}

func (lib *Library) doFile(L *lua.LState) int {
	fn, err := lib.loadArgument(L)
	if err != nil {
		run.Raise(L, err)
	}
	L.SetTop(0)
	L.Push(fn)
	L.Call(0, lua.MultRet)
	return L.GetTop()
}

// loadArgument loads the file named by the first argument, or else standard input.
func (lib *Library) loadArgument(L *lua.LState) (*lua.LFunction, error) {
	if L.Get(1) == lua.LNil {
		return lib.loadStream(lib.stdin, "stdin")
	}
	return lib.loadPath(argPath(L, 1))
}

func (lib *Library) loadPath(path string) (*lua.LFunction, error) {
	file, err := lib.openStream(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.close()
	return lib.loadStream(file, path)
}

func (lib *Library) loadStream(from *stream, name string) (*lua.LFunction, error) {
	source, err := io.ReadAll(io.LimitReader(from, run.MaxSource+1))
	if isStop(err) {
		return nil, err
	}
	if err != nil {
		return nil, files.Describe(name, err)
	}
	return lib.state.LoadScript(string(source), name)
}

func (lib *Library) require(L *lua.LState) int {
	name := argPath(L, 1)
	module := lib.loaded[name]
	if module == lua.LNil {
		run.Fail(L, "module '%s' requires itself", name)
	}
	if module != nil {
		return run.Push(L, module)
	}
	fn, err := lib.findModule(name)
	if err != nil {
		run.Raise(L, err)
	}
	lib.loaded[name] = lua.LNil
	defer func() {
		if lua.LVIsFalse(lib.loaded[name]) { // a module that failed may be mended and tried again
			delete(lib.loaded, name)
		}
	}()
	module = run.Call(L, fn, lua.LString(name))
	if module == lua.LNil {
		module = lua.LTrue
	}
	lib.loaded[name] = module
	return run.Push(L, module)
}

func (lib *Library) findModule(name string) (*lua.LFunction, error) {
	stem := strings.ReplaceAll(name, ".", "/")
	var dirs []string
	if lib.options.Files != nil {
		dirs = lib.options.Files.ModuleDirs()
	}
	for _, dir := range dirs {
		for _, path := range []string{stem + ".lua", stem + "/init.lua"} {
			if fn, err := lib.loadPath(filepath.Join(dir, path)); !errors.Is(err, fs.ErrNotExist) {
				return fn, err
			}
		}
	}
	if lib.options.Modules != nil {
		if source, err := fs.ReadFile(lib.options.Modules, stem+".lua"); err == nil {
			return lib.state.LoadBundled(string(source), stem+".lua")
		}
	}
	if base, ok := strings.CutSuffix(name, ".lua"); ok {
		return nil, fmt.Errorf("module '%s' not found (did you mean require %q?)", name, base)
	}
	missing := fmt.Errorf("module '%s' not found: no file %s.lua", name, stem)
	if near := spell.Nearest(name, lib.moduleNames(dirs)); near != "" {
		return nil, fmt.Errorf("%w (did you mean %s?)", missing, near)
	}
	return nil, missing
}

// moduleNames lists the modules at the top of each folder, and all the bundled ones.
func (lib *Library) moduleNames(dirs []string) []string {
	var paths, names []string
	for _, dir := range dirs {
		paths = append(paths, lib.options.Files.List(dir)...)
	}
	if lib.options.Modules != nil {
		for _, pattern := range []string{"*.lua", "*/*.lua"} {
			bundled, _ := fs.Glob(lib.options.Modules, pattern) // the patterns are well formed
			paths = append(paths, bundled...)
		}
	}
	for _, path := range paths {
		if stem, ok := strings.CutSuffix(path, ".lua"); ok {
			names = append(names, strings.ReplaceAll(stem, "/", "."))
		}
	}
	return names
}
