package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/scripts"
	"simrepl/sim/testenv"
)

// TestMain also puts the test binary on PATH as simrepl.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"simrepl": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command "exits CODE PROGRAM ARGS".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if stderr := ts.ReadFile("stderr"); strings.Contains(stderr, "goroutine ") || strings.Contains(stderr, "\x1b") {
		ts.Fatalf("a Go trace or colour on standard error")
	}
}

type result struct {
	stdout, stderr string
	code           int
}

// simrepl runs the command inside the test.
func simrepl(dir, stdin string, args ...string) result {
	var stdout, stderr strings.Builder
	code := run(testEnv(dir, strings.NewReader(stdin), &stdout, &stderr, args...))
	return result{stdout.String(), stderr.String(), code}
}

func testEnv(dir string, stdin io.Reader, stdout, stderr io.Writer, args ...string) cli.Env {
	return cli.Env{
		Args: append([]string{"simrepl"}, args...), Stdin: stdin, Stdout: stdout, Stderr: stderr,
		Getenv: func(string) string { return "" }, Dir: dir, Games: scripts.BuiltinGames(),
	}
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCourseOutputs(t *testing.T) {
	for game, folder := range map[string]string{"birds": "birds-2014", "ricks": "ricks"} {
		dir := testenv.Shared(t, "course/"+folder)
		outputs, _ := filepath.Glob(filepath.Join(dir, "out*.txt"))
		if len(outputs) < 3 {
			t.Fatalf("%s has only %d outputs", dir, len(outputs))
		}
		for _, output := range outputs {
			t.Run(game+"/"+filepath.Base(output), func(t *testing.T) {
				suffix := strings.TrimPrefix(filepath.Base(output), "out")
				answers := "board" + suffix + "\nrick" + suffix + "\n"
				want := readFile(t, output)
				if game == "birds" {
					answers = "birds" + suffix + "\npigs" + suffix + "\n"
					// The course's own slip: its Time 0 line prints y with no decimal.
					start := strings.Index(want, "Time 0")
					end := start + strings.Index(want[start:], ")")
					want = want[:end] + ".0" + want[end:]
				}
				got := simrepl(dir, answers, game, "--wording", "course")
				if diff := cmp.Diff(want, got.stdout); diff != "" || got.code != 0 || got.stderr != "" {
					t.Errorf("exit code %d, %s\n%s", got.code, got.stderr, diff)
				}
			})
		}
	}
}

func TestStopsEndABlockedRead(t *testing.T) {
	for _, args := range [][]string{{"birds"}, {"-"}, {"-e", "io.read()"}, {"-e", "sim.ask('?')"}} {
		t.Run(strings.Join(args, " "), func(t *testing.T) {
			silent, never := io.Pipe()
			defer never.Close()
			var stderr strings.Builder
			withTimeout := append([]string{"--timeout=30ms"}, args...)
			if code := run(testEnv(t.TempDir(), silent, io.Discard, &stderr, withTimeout...)); code != 3 {
				t.Errorf("after a timeout: exit code %d: %s", code, &stderr)
			}
			interrupts := make(chan os.Signal, 1)
			interrupts <- os.Interrupt
			env := testEnv(t.TempDir(), silent, io.Discard, &stderr, args...)
			env.Interrupts = interrupts
			if code := run(env); code != 130 {
				t.Errorf("after Ctrl-C: exit code %d: %s", code, &stderr)
			}
		})
	}
}

func TestTimeoutEndsABlockedWrite(t *testing.T) {
	unread, full := io.Pipe()
	defer unread.Close()
	env := testEnv(t.TempDir(), nil, full, io.Discard, "--timeout=30ms", "-e", "while true do print(1) end")
	if code := run(env); code != 3 {
		t.Errorf("exit code %d", code)
	}
}

type brokenWriter struct{ err error }

func (b brokenWriter) Write([]byte) (int, error) { return 0, b.err }

func TestFailedOutput(t *testing.T) {
	for _, args := range [][]string{{"birds", "--sample"}, {"-e", "while true do pcall(print, 1) end"}} {
		for err, want := range map[error]result{
			syscall.EPIPE:           {code: 141},
			errors.New("disk full"): {stderr: "simrepl: standard output: disk full\n", code: 1},
		} {
			var stderr strings.Builder
			code := run(testEnv(t.TempDir(), nil, brokenWriter{err}, &stderr, args...))
			if got := (result{stderr: stderr.String(), code: code}); got != want {
				t.Errorf("%v, %v: got %+v, want %+v", args, err, got, want)
			}
		}
	}
}

func TestErrorsComeAfterTheOutputBeforeThem(t *testing.T) {
	var both strings.Builder
	run(testEnv(t.TempDir(), nil, &both, &both, "-e", `print(1) io.stderr:write("2\n") print(3) error("4", 0)`))
	if want := "1\n2\n3\nsimrepl: "; !strings.HasPrefix(both.String(), want) {
		t.Errorf("got %q, want %q", &both, want)
	}
}

func TestEveryCommandHasHelp(t *testing.T) {
	top := simrepl("", "", "--help").stdout
	for _, command := range commands(scripts.BuiltinGames()) {
		got := simrepl("", "", command.Name, "--help")
		listed := strings.Contains(top, "\n  "+command.Name+" ")
		if !listed || got.code != 0 || !strings.Contains(got.stdout, "--timeout") {
			t.Errorf("%s: %+v", command.Name, got)
		}
		for line := range strings.Lines(top + got.stdout) {
			if len(line) > 81 {
				t.Errorf("%s: a line is too long: %s", command.Name, line)
			}
		}
	}
}

func TestAnOversizedScriptIsRefusedWhole(t *testing.T) {
	got := simrepl("", "#!simrepl\nprint(1)"+strings.Repeat(" ", 5<<20))
	if want := (result{stderr: "simrepl: stdin: Lua source is limited to 4 MiB\n", code: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLongEntries(t *testing.T) {
	entries := "t = {\n" + strings.Repeat("{'end', f = function() end}, -- }\n", 500) + "}\n" +
		"s = [[\n" + strings.Repeat("it's { open\n", 500) + "]]\n" +
		"--[[\n" + strings.Repeat("a comment (\n", 500) + "]]\n#t, #s\n"
	if got, want := simrepl("", entries, "-i"), (result{stdout: "500\t6000\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func BenchmarkGameCommand(b *testing.B) {
	for b.Loop() {
		if got := simrepl("", "", "birds", "--sample"); got.code != 0 {
			b.Fatal(got)
		}
	}
}

func BenchmarkEntry(b *testing.B) {
	var entries strings.Builder
	for i := range b.N {
		fmt.Fprintf(&entries, "x = %d\n", i)
	}
	if got := simrepl("", entries.String(), "-i"); got.stderr != "" {
		b.Fatal(got)
	}
}
