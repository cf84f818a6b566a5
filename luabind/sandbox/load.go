package sandbox

import (
	"errors"
	"fmt"
	"io"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind/sandbox/files"
	"simrepl/luabind/sandbox/rewrite"
	"simrepl/luabind/sandbox/syntax"
)

// MaxSource is the size of the largest chunk, in bytes.
const MaxSource = 4 << 20

// Load compiles source, skipping any byte order mark and "#!" line. The name is
// what messages call it. The error is an *Error.
func (s *Sandbox) Load(source, name string) (*lua.LFunction, error) {
	return s.compile(&rewrite.Source{Name: name, Text: withoutHeader(source)}, syntax.Script)
}

// LoadBundled is Load for the program's own Lua, which tracebacks leave out.
func (s *Sandbox) LoadBundled(source, name string) (*lua.LFunction, error) {
	return s.compile(&rewrite.Source{Name: name, Text: source, Bundled: true}, syntax.Script)
}

// LoadFile is Load for a file that the policy lets scripts read.
func (s *Sandbox) LoadFile(path string) (*lua.LFunction, error) {
	file, err := s.openForReading(path)
	if err != nil {
		return nil, loadError(err)
	}
	defer file.Close()
	return s.loadStream(file, path)
}

func (s *Sandbox) loadStream(r io.Reader, name string) (*lua.LFunction, error) {
	source, err := io.ReadAll(io.LimitReader(r, MaxSource+1))
	if _, stopped := errors.AsType[*Stop](err); stopped {
		return nil, loadError(err)
	} else if err != nil {
		return nil, loadError(files.Describe(name, err))
	}
	if len(source) > MaxSource {
		return nil, tooLarge(name)
	}
	return s.Load(string(source), name)
}

// LoadEntry compiles an entry at the prompt. Expressions return their values,
// and top-level locals become globals, so that later entries see them.
func (s *Sandbox) LoadEntry(source, name string) (*lua.LFunction, error) {
	values := strings.TrimPrefix(source, "=") // as in lua's own prompt
	fn, asValues := s.compile(&rewrite.Source{Name: name, Text: values}, syntax.Expressions)
	if asValues == nil || values != source {
		return fn, asValues
	}
	fn, err := s.compile(&rewrite.Source{Name: name, Text: source}, syntax.Entry)
	first, _ := errors.AsType[*syntax.Error](asValues)
	second, _ := errors.AsType[*syntax.Error](err)
	if first != nil && second != nil && first.Offset > second.Offset && (second.Hint == "" || first.Hint != "" || first.Unfinished) {
		return nil, asValues
	}
	return fn, err
}

// Unfinished reports whether err is a syntax error that more lines could mend.
func Unfinished(err error) bool {
	fault, ok := errors.AsType[*syntax.Error](err)
	return ok && fault.Unfinished
}

// withoutHeader keeps the end of a "#!" line, so that lines keep their numbers.
func withoutHeader(source string) string {
	source = strings.TrimPrefix(source, "\uFEFF")
	if strings.HasPrefix(source, "#") {
		return source[len(syntax.Line(source, 1)):]
	}
	return source
}

func loadError(err error) *Error {
	_, stopped := errors.AsType[*Stop](err)
	return &Error{Message: err.Error(), value: lua.LString(err.Error()), cause: err, fatal: stopped || errors.Is(err, ErrInternal)}
}

func tooLarge(name string) *Error {
	return loadError(fmt.Errorf("%s: Lua source is limited to 4 MiB", name))
}

func (s *Sandbox) compile(source *rewrite.Source, mode syntax.Mode) (*lua.LFunction, error) {
	if len(source.Text) > MaxSource {
		return nil, tooLarge(source.Name)
	}
	proto, err := s.translate(source, mode)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		message := source.Name + ":" + fault.Error()
		return nil, &Error{Message: message, value: lua.LString(message), cause: fault, source: source, line: fault.Culprit, hint: fault.Hint}
	} else if err != nil {
		return nil, loadError(err)
	}
	fn := s.L.NewFunctionFromProto(proto)
	fn.Env = s.globals
	return fn, nil
}

func (s *Sandbox) translate(source *rewrite.Source, mode syntax.Mode) (*lua.FunctionProto, error) {
	const bytesPerSourceByte, bytesPerFunction = 32, 16 << 10
	size := len(source.Text)
	if err := s.meter.Spend(size); err != nil {
		return nil, err
	}
	if err := s.meter.Reserve(size * bytesPerSourceByte); err != nil {
		return nil, err
	}
	chunk, err := stoppable(s.meter, size, func() (*syntax.Chunk, error) { return syntax.Parse(source.Text, mode) })
	if err != nil {
		return nil, err
	}
	if err := s.meter.Reserve(chunk.Functions * bytesPerFunction); err != nil {
		return nil, err
	}
	return stoppable(s.meter, size, func() (*lua.FunctionProto, error) { return rewrite.Compile(chunk, source, &s.helpers) })
}

// stoppable runs a stage of compilation, which cannot check the meter. A stage
// for a large source gets a goroutine, to be left behind if the run is stopped.
func stoppable[T any](meter *Meter, size int, stage func() (*T, error)) (*T, error) {
	const quickSize = 32 << 10
	var result *T
	done := make(chan error, 1)
	run := func() {
		var err error
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("%w: %v", ErrInternal, value)
			}
			done <- err
		}()
		result, err = stage()
	}
	if size <= quickSize {
		run()
		err := <-done
		return result, err
	}
	go run()
	select {
	case err := <-done:
		return result, err
	case <-meter.Stopped():
		return nil, meter.Err()
	}
}

// loaded returns the results of load and its kin: the function, or nil and a message.
func loaded(L *lua.LState, fn *lua.LFunction, err error) int {
	e, failed := errors.AsType[*Error](err)
	if !failed {
		return push(L, fn)
	} else if e.fatal {
		Raise(L, e.cause)
	}
	return push(L, lua.LNil, e.value)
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

func loadText(L *lua.LState, text, name string) int {
	fn, err := sandboxOf(L).compile(&rewrite.Source{Name: chunkName(name), Text: text}, syntax.Script)
	return loaded(L, fn, err)
}

func baseLoadString(L *lua.LState) int {
	text := argString(L, 1)
	return loadText(L, text, optString(L, 2, text))
}

func baseLoad(L *lua.LState) int {
	reader, name := argFunction(L, 1), optString(L, 2, "=(load)")
	var text strings.Builder
	for text.Len() <= MaxSource {
		L.SetTop(0)
		L.Push(reader)
		if e := catch(L); e != nil {
			return push(L, lua.LNil, e.Value())
		}
		piece, ok := toText(L.Get(1))
		if !ok && L.Get(1) != lua.LNil {
			return push(L, lua.LNil, lua.LString("reader function must return a string"))
		} else if piece == "" {
			break
		}
		spend(L, 1)
		text.WriteString(piece[:min(len(piece), MaxSource+1)])
	}
	return loadText(L, text.String(), name)
}

// loadArgument loads the file named by the first argument, or else standard input.
func loadArgument(L *lua.LState) (*lua.LFunction, error) {
	s := sandboxOf(L)
	if L.Get(1) == lua.LNil {
		return s.loadStream(s.io.stdin.Value.(*stream), "stdin")
	}
	return s.LoadFile(argPath(L, 1))
}

func baseLoadFile(L *lua.LState) int {
	fn, err := loadArgument(L)
	return loaded(L, fn, err)
}

// raiseLoadError points at a syntax error itself, and for any other at the caller.
func raiseLoadError(L *lua.LState, err error) {
	if e, ok := errors.AsType[*Error](err); ok && e.source == nil {
		err = e.cause
	}
	Raise(L, err)
}

func baseDoFile(L *lua.LState) int {
	fn, err := loadArgument(L)
	if err != nil {
		raiseLoadError(L, err)
	}
	L.SetTop(0)
	L.Push(fn)
	L.Call(0, lua.MultRet)
	return L.GetTop()
}
