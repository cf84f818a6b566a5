package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/sim/spell"
)

func baseRequire(L *lua.LState) int {
	s, name := sandboxOf(L), argPath(L, 1)
	if module, ok := s.loaded[name]; module == lua.LNil {
		fail(L, "module '%s' requires itself", name)
	} else if ok {
		return push(L, module)
	}
	fn, err := s.findModule(name)
	if err != nil {
		raiseLoadError(L, err)
	}
	s.loaded[name] = lua.LNil
	defer func() {
		if lua.LVIsFalse(s.loaded[name]) { // a module that failed may be mended and tried again
			delete(s.loaded, name)
		}
	}()
	module := call(L, fn, lua.LString(name))
	if module == lua.LNil {
		module = lua.LTrue
	}
	s.loaded[name] = module
	return push(L, module)
}

func (s *Sandbox) findModule(name string) (*lua.LFunction, error) {
	stem := strings.ReplaceAll(name, ".", "/")
	var dirs []string
	if s.files != nil {
		dirs = s.files.ModuleDirs()
	}
	for _, dir := range dirs {
		for _, path := range []string{stem + ".lua", stem + "/init.lua"} {
			if fn, err := s.LoadFile(filepath.Join(dir, path)); !errors.Is(err, fs.ErrNotExist) {
				return fn, err
			}
		}
	}
	if s.modules != nil {
		if source, err := fs.ReadFile(s.modules, stem+".lua"); err == nil {
			return s.LoadBundled(string(source), stem+".lua")
		}
	}
	if base, ok := strings.CutSuffix(name, ".lua"); ok {
		return nil, fmt.Errorf("module '%s' not found (did you mean require %q?)", name, base)
	}
	problem := fmt.Sprintf("module '%s' not found: no file %s.lua", name, stem)
	if near := spell.Nearest(name, s.moduleNames(dirs)); near != "" {
		problem += fmt.Sprintf(" (did you mean %s?)", near)
	}
	return nil, errors.New(problem)
}

// moduleNames lists the modules at the top of each folder, and all the bundled ones.
func (s *Sandbox) moduleNames(dirs []string) []string {
	var paths, names []string
	for _, dir := range dirs {
		paths = append(paths, s.files.List(dir)...)
	}
	if s.modules != nil {
		for _, pattern := range []string{"*.lua", "*/*.lua"} {
			bundled, _ := fs.Glob(s.modules, pattern) // the patterns are well formed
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
