package stdlib

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/internal/run"
	"simrepl/sim/spell"
)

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
