package run

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/internal/compile"
	"simrepl/luabind/sandbox/syntax"
)

// MaxSource is the size of the largest chunk, in bytes.
const MaxSource = 4 << 20

// Load compiles a chunk. A fault in the source is an *Error, which points at it;
// any other error is for the caller to place.
func (s *State) Load(source, name string) (*lua.LFunction, error) {
	return s.load(&compile.Source{Name: name, Text: source}, compile.Script)
}

// LoadScript is Load for the text of a file, which may start with a byte order mark and a "#!" line.
func (s *State) LoadScript(source, name string) (*lua.LFunction, error) {
	if len(source) > MaxSource {
		return nil, tooLarge(name)
	}
	source = strings.TrimPrefix(source, "\uFEFF")
	if strings.HasPrefix(source, "#") {
		source = source[len(syntax.Line(source, 1)):] // its end stays, so that lines keep their numbers
	}
	return s.Load(source, name)
}

// LoadBundled is Load for the program's own Lua, which tracebacks leave out.
func (s *State) LoadBundled(source, name string) (*lua.LFunction, error) {
	return s.load(&compile.Source{Name: name, Text: source, Bundled: true}, compile.Script)
}

// LoadEntry is Load for an entry at the prompt, which is expressions or else statements.
func (s *State) LoadEntry(source, name string) (*lua.LFunction, error) {
	values, onlyValues := strings.CutPrefix(source, "=") // as in lua's own prompt
	fn, valuesErr := s.load(&compile.Source{Name: name, Text: values}, compile.Expressions)
	if valuesErr == nil || onlyValues {
		return fn, valuesErr
	}
	fn, err := s.load(&compile.Source{Name: name, Text: source}, compile.Entry)
	if tellsMore(valuesErr, err) {
		return nil, valuesErr
	}
	return fn, err
}

// tellsMore reports whether a and b are syntax errors, and a got further without losing a hint.
func tellsMore(a, b error) bool {
	first, _ := errors.AsType[*syntax.Error](a)
	second, _ := errors.AsType[*syntax.Error](b)
	if first == nil || second == nil || first.Offset <= second.Offset {
		return false
	}
	return first.Unfinished || first.Hint != "" || second.Hint == ""
}

func tooLarge(name string) error { return fmt.Errorf("%s: Lua source is limited to 4 MiB", name) }

func (s *State) load(source *compile.Source, mode compile.Mode) (*lua.LFunction, error) {
	source.Helpers = s.helpers
	proto, err := s.compile(source, mode)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		e := AsError(fmt.Errorf("%s:%w", source.Name, fault))
		e.source = source
		e.line = fault.Culprit
		e.hint = fault.Hint
		return nil, e
	}
	if err != nil {
		return nil, err
	}
	fn := s.L.NewFunctionFromProto(proto)
	fn.Env = s.Globals
	return fn, nil
}

func (s *State) compile(source *compile.Source, mode compile.Mode) (*lua.FunctionProto, error) {
	const bytesPerSourceByte, bytesPerFunction = 32, 16 << 10
	size := len(source.Text)
	if size > MaxSource {
		return nil, tooLarge(source.Name)
	}
	if err := s.Meter.Spend(size); err != nil {
		return nil, err
	}
	if err := s.Meter.Reserve(size * bytesPerSourceByte); err != nil {
		return nil, err
	}
	chunk, err := stoppable(s, size, func() (*compile.Chunk, error) { return compile.Parse(source, mode) })
	if err != nil {
		return nil, err
	}
	if err := s.Meter.Reserve(chunk.Functions * bytesPerFunction); err != nil {
		return nil, err
	}
	return stoppable(s, size, chunk.Compile)
}

// stoppable runs a stage of compilation, which cannot check the meter. A stage
// for a large source gets a goroutine, to be left behind if the run is stopped.
func stoppable[T any](s *State, size int, stage func() (*T, error)) (*T, error) {
	const quickSize = 32 << 10
	var result *T
	guarded := func() (err error) {
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("%w: %v", ErrInternal, value)
			}
		}()
		result, err = stage()
		return err
	}
	if size <= quickSize {
		err := guarded()
		return result, err
	}
	done := make(chan error, 1)
	go func() { done <- guarded() }()
	select {
	case err := <-done:
		return result, err
	case <-s.Meter.Stopped():
		return nil, s.Meter.Err()
	}
}
