package sandbox_test

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/luabind/sandbox"
)

// A rig is a sandbox in an empty folder, with its output captured.
type rig struct {
	*sandbox.Sandbox
	t   testing.TB
	dir string
	out strings.Builder
}

func newRig(t testing.TB, options sandbox.Options) *rig {
	t.Helper()
	r := &rig{t: t, dir: t.TempDir()}
	if options.Files == nil {
		files, err := sandbox.NewFiles(sandbox.FileOptions{Dir: r.dir})
		if err != nil {
			t.Fatal(err)
		}
		options.Files = files
	}
	options.Stdout, options.Stderr = &r.out, &r.out
	r.Sandbox = sandbox.New(options)
	t.Cleanup(r.Close)
	t.Cleanup(r.Meter().Close)
	return r
}

func plain(t testing.TB) *rig { return newRig(t, sandbox.Options{}) }

func limited(t testing.TB, limits sandbox.Limits) *rig {
	return newRig(t, sandbox.Options{Meter: sandbox.NewMeter(limits)})
}

func withInput(t testing.TB, input string) *rig {
	return newRig(t, sandbox.Options{Stdin: bufio.NewReader(strings.NewReader(input))})
}

// run runs source as test.lua, and returns what it printed.
func (r *rig) run(source string) (string, error) {
	r.out.Reset()
	fn, err := r.Load(source, "test.lua")
	if err == nil {
		_, err = r.Call(fn)
	}
	return r.out.String(), err
}

func (r *rig) expect(source, want string) {
	r.t.Helper()
	got, err := r.run(source)
	if err != nil {
		r.t.Errorf("%s\nfailed: %s", source, report(err))
	} else if got = strings.TrimSuffix(got, "\n"); got != want {
		r.t.Errorf("%s\n got %q\nwant %q", source, got, want)
	}
}

func (r *rig) expectError(source, want string) {
	r.t.Helper()
	if _, err := r.run(source); !strings.Contains(report(err), want) {
		r.t.Errorf("%s\n got %s\nwant %s", source, report(err), want)
	}
}

func (r *rig) write(name, text string) {
	r.t.Helper()
	path := filepath.Join(r.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		r.t.Fatal(err)
	}
}

func report(err error) string {
	if e, ok := errors.AsType[*sandbox.Error](err); ok {
		return e.Report()
	} else if err != nil {
		return "not a *sandbox.Error: " + err.Error()
	}
	return "no error"
}
