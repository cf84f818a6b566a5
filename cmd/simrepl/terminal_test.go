//go:build linux || darwin

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"simrepl/sim/testenv"
)

const (
	ctrlC, ctrlD, ctrlR, ctrlU, ctrlZ = "\x03", "\x04", "\x12", "\x15", "\x1a"

	upArrow  = "\x1b[A"
	patience = time.Minute
)

// A terminal is a program on a real pseudo-terminal.
type terminal struct {
	t           *testing.T
	dir         string
	cmd         *exec.Cmd
	master, tty *os.File
	before      *term.State

	mu     sync.Mutex
	output []byte
	seen   int // how much of the output was expected already
}

func openTerminal(t *testing.T, dir string, env []string, argv ...string) *terminal {
	t.Helper()
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	m := &terminal{t: t, dir: dir, master: master, tty: tty, cmd: exec.Command(argv[0], argv[1:]...)}
	m.check(pty.Setsize(master, &pty.Winsize{Rows: 24, Cols: 100}))
	m.before = m.mode()
	m.cmd.Dir, m.cmd.Stdin, m.cmd.Stdout, m.cmd.Stderr = dir, tty, tty, tty
	m.cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "GOCOVERDIR=" + t.TempDir(),
		"HOME=" + dir, "TERM=xterm", "NO_COLOR=1"}, env...)
	m.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	m.check(m.cmd.Start())
	t.Cleanup(func() {
		if m.cmd.ProcessState == nil {
			_ = m.cmd.Process.Kill()
			_ = m.cmd.Wait()
		}
		tty.Close()
		master.Close()
	})
	go func() {
		buffer := make([]byte, 1<<16)
		for {
			n, err := master.Read(buffer)
			m.mu.Lock()
			m.output = append(m.output, buffer[:n]...)
			m.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return m
}

// openPrompt starts simrepl in a new folder, and waits for its prompt.
func openPrompt(t *testing.T, args ...string) *terminal {
	t.Helper()
	t.Parallel()
	m := openTerminal(t, t.TempDir(), nil, append([]string{"simrepl"}, args...)...)
	m.ready()
	return m
}

func (m *terminal) check(err error) {
	if m.t.Helper(); err != nil {
		m.t.Fatal(err)
	}
}

func (m *terminal) mode() *term.State {
	state, err := term.GetState(int(m.master.Fd()))
	m.check(err)
	return state
}

func (m *terminal) send(keys string) {
	_, err := m.master.WriteString(keys)
	m.check(err)
}

// expect waits for new output that matches, and returns all up to its end.
func (m *terminal) expect(pattern string) string {
	m.t.Helper()
	re := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		m.mu.Lock()
		fresh := string(m.output[m.seen:])
		m.mu.Unlock()
		if at := re.FindStringIndex(fresh); at != nil {
			m.seen += at[1]
			return fresh[:at[1]]
		}
		if time.Now().After(deadline) {
			m.t.Fatalf("waited in vain for %q in %q", pattern, fresh)
		}
	}
}

// ready waits until a line is being edited, with Ctrl-C as a key, and returns the output before that.
func (m *terminal) ready() string {
	m.t.Helper()
	return m.expect(`\x1b\[\?2004h>+ `)
}

// enter types keys and Enter, and checks what is printed before the next prompt.
func (m *terminal) enter(keys, want string) {
	m.t.Helper()
	m.send(keys + "\r")
	m.expect(`\x1b\[\?2004l`)
	if got := strings.ReplaceAll(m.ready(), "\r", ""); !strings.Contains(got, want) {
		m.t.Fatalf("after %q: got %q, want %q", keys, got, want)
	}
}

// ends waits for the program to end, and checks its exit code and the terminal's mode.
func (m *terminal) ends(code int) {
	m.t.Helper()
	timer := time.AfterFunc(patience, func() { _ = m.cmd.Process.Kill() })
	defer timer.Stop()
	if err := m.cmd.Wait(); m.cmd.ProcessState.ExitCode() != code {
		m.t.Errorf("got %v, want exit code %d", err, code)
	}
	if !reflect.DeepEqual(m.mode(), m.before) {
		m.t.Errorf("the terminal's mode was not restored")
	}
}

func TestTerminalCompletes(t *testing.T) {
	m := openPrompt(t)
	writeFile(t, filepath.Join(m.dir, "my rules", "wind.lua"), "print('blow' .. 'ing')")
	m.enter("w.ti\t", "0\n")
	m.enter("w.rules.min_s\t", "6\n")
	m.enter("#w:transc\t()", "0\n")
	m.enter(":rul\t", "gravity")
	m.enter(":load my\t\t", "blowing")
	m.enter(":load ast\t", "asteroids world")
	m.send("w:ru\t\t")
	m.expect(`run +run_until`)
	m.send(ctrlU + `dofile("my r` + "\t\t")
	m.expect("wind.lua")
	m.enter(`")`, "blowing")
}

func TestTerminalPaste(t *testing.T) {
	const block = "local\tfunction f(x)\r\tlocal\ty\t= x\t-- twice\r" +
		"\tif y\tthen\r\t\treturn y * 2, (\"a\tb\"):byte(2)\r\tend\rend\rprint(f(21))\r"
	m := openPrompt(t)
	m.send("\x1b[200~" + block + "\x1b[201~")
	m.expect("42\t9\r\n")
	m.ready()
	m.send(strings.ReplaceAll(block, "21", "22"))
	m.expect("44\t9\r\n")
	m.ready()
	const line = "n = n + 1\t-- a paste that is much longer than the terminal's buffer\r"
	m.send("\x1b[200~n = 0\r" + strings.Repeat(line, 300) + "print(n * 2)\r\x1b[201~")
	m.expect(`\b600\r\n`)
}

func TestTerminalCtrlC(t *testing.T) {
	m := openPrompt(t)
	m.enter("kept = 6 * 7", "")
	m.send("print('loop' .. 'ing') while true do end\r")
	m.expect("looping")
	m.send(ctrlC)
	m.expect("interrupted")
	m.ready()
	m.send("half a line")
	m.expect("a line")
	m.send(ctrlC)
	m.ready()
	m.enter("function unfinished()", ">> ")
	m.send("x")
	m.expect("x")
	m.send(ctrlC)
	m.ready()
	m.enter("kept", "42\n")
}

func TestTerminalCtrlCInARunThenSave(t *testing.T) {
	m := openPrompt(t, "asteroids", "--sample", "-i", "--set", "stop_on_collision=false", "--set", "max_steps=1e12")
	m.enter("w.asteroids[1].data.mark = 1", "")
	m.send(":run\r")
	m.expect("collides with")
	m.send(ctrlC)
	m.expect("interrupted")
	m.ready()
	m.enter(":save lecture.lua", "Saved lecture.lua")
	const probe = "print('at', w.time, w.asteroids[1].x, w.asteroids[1].data.mark)"
	m.send(probe + "\r")
	want := regexp.MustCompile(`at\t[^\r]*`).FindString(m.expect(`at\t\d+\t.*\t1\r`))
	if got := simrepl(m.dir, probe, "-i", "lecture.lua"); !strings.HasSuffix(got.stdout, want+"\n") {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestTerminalHistory(t *testing.T) {
	m := openPrompt(t)
	m.enter(`s = "`+strings.Repeat("日本語é", 12)+`" .. "needle"`, "")
	m.enter("t = [[two", "")
	m.enter("lines]] -- and a comment", "")
	m.send(ctrlD)
	m.ends(0)

	m = openTerminal(t, m.dir, nil, "simrepl")
	m.ready()
	m.enter(upArrow, "")
	m.enter(`t == "two\nlines"`, "true\n")
	m.send(ctrlR + "needle")
	m.expect("`needle': s = ")
	m.enter("", "")
	m.enter("#s", "138\n")
}

func TestTerminalWatch(t *testing.T) {
	m := openPrompt(t)
	path := filepath.Join(m.dir, "rules.lua")
	writeFile(t, path, "w.rules.gravity = 1")
	m.enter(":watch rules.lua", "Watching")
	m.enter(":step 5", "")
	m.send("w.rules.gra")
	m.expect("gra")
	writeFile(t, path, "w.rules.gravity = 2; w:step(9); w.birds[1].x = 0; w = nil; error('bro' .. 'ken')")
	m.expect("broken")
	m.expect("as they were")
	m.expect("> w.rules.gra") // the line is shown again
	m.enter("vity, w.time, w.birds[1].x", "1\t5\t125\n")

	writeFile(t, path+".new", "w.rules.gravity = 3")
	m.check(os.Rename(path+".new", path))
	m.expect("Ran rules.lua")
	m.enter("w.rules.gravity", "3\n")

	writeFile(t, path, "print('loop' .. 'ing') w.rules.gravity = 4 while true do end")
	m.expect("looping")
	m.send(ctrlC)
	m.expect("as they were")
	m.ready()
	m.enter(":save kept.lua", "Saved")
	got := simrepl(m.dir, "print(w.rules.gravity, w.time)", "-i", "kept.lua")
	if !strings.HasSuffix(got.stdout, "3\t5\n") {
		t.Errorf("got %+v", got)
	}
}

func TestTerminalQuestions(t *testing.T) {
	m := openPrompt(t)
	path := filepath.Join(m.dir, "old.lua")
	writeFile(t, path, "precious")
	for _, answer := range []string{"", "y"} {
		m.send(":save old.lua\r")
		m.expect(`\x1b\[\?2004h.*Replace it\? \[y/N\] `)
		m.enter(answer, "old.lua")
		if kept := readFile(t, path) == "precious"; kept != (answer == "") {
			t.Errorf("after %q, the file was kept: %v", answer, kept)
		}
	}
	m.send("sim.ask('Name' .. '? '):upper()\r")
	m.expect(`\x1b\[\?2004hName\? `)
	m.enter("rick", "RICK")
	m.send("io.read()\r")
	m.expect(`\x1b\[\?2004h`)
	m.send("x")
	m.expect("x")
	m.send(ctrlC)
	m.expect("interrupted")
	m.ready()
	m.enter("1 + 1", "2\n")
}

func TestTerminalTimeoutCountsForEachEntry(t *testing.T) {
	m := openPrompt(t, "--timeout", "300ms")
	m.enter("x = 5 while true do end", "time limit")
	m.send("sim.ask('Well? ')\r")
	m.expect("time limit")
	m.ready()
	m.enter("x", "5\n")
}

func TestTerminalIsRestored(t *testing.T) {
	signal := func(s syscall.Signal) func(*terminal) {
		return func(m *terminal) { m.check(m.cmd.Process.Signal(s)) }
	}
	keys := func(keys string) func(*terminal) { return func(m *terminal) { m.send(keys) } }
	for name, way := range map[string]struct {
		leave func(*terminal)
		code  int
	}{
		"quit":    {keys(":quit\r"), 0},
		"Ctrl-D":  {keys(ctrlD), 0},
		"os.exit": {keys("os.exit(7)\r"), 7},
		"SIGTERM": {signal(syscall.SIGTERM), 143},
		"SIGHUP":  {signal(syscall.SIGHUP), 129},
		"SIGQUIT": {signal(syscall.SIGQUIT), 131},
		"SIGTERM in a loop": {func(m *terminal) {
			m.send("print('loop' .. 'ing') while true do end\r")
			m.expect("looping")
			signal(syscall.SIGTERM)(m)
		}, 143},
	} {
		t.Run(name, func(t *testing.T) {
			m := openPrompt(t)
			if reflect.DeepEqual(m.mode(), m.before) {
				t.Fatal("the terminal is not raw at the prompt")
			}
			way.leave(m)
			m.ends(way.code)
		})
	}
}

func TestTerminalCtrlZ(t *testing.T) {
	t.Parallel()
	m := openTerminal(t, t.TempDir(), nil, testenv.Program(t, "sh"), "-mc", "simrepl; echo away; read line; fg")
	m.ready()
	m.send("6 *")
	m.expect(`6 \*`)
	m.send(ctrlZ)
	m.expect("away")
	if !reflect.DeepEqual(m.mode(), m.before) {
		t.Errorf("the shell got a raw terminal")
	}
	m.send("\r")
	m.expect(`> 6 \*`)
	m.enter(" 7", "42\n")
	m.send(ctrlD)
	m.ends(0)
}

func TestDumbTerminal(t *testing.T) {
	t.Parallel()
	m := openTerminal(t, t.TempDir(), []string{"TERM=dumb", "NO_COLOR="}, "simrepl")
	all := m.expect("> ")
	m.send("print('loop' .. 'ing') while true do end\r")
	all += m.expect("looping")
	m.send(ctrlC)
	all += m.expect(`(?s)interrupted.*\n> `)
	m.send(ctrlC)
	all += m.expect("\n> ")
	m.send("6 * 7\r")
	if all += m.expect("42\r\n> "); strings.Contains(all, "\x1b") {
		t.Errorf("escape codes in %q", all)
	}
	m.send(ctrlD)
	m.ends(0)
}

func TestTerminalColour(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		m := openTerminal(t, t.TempDir(), []string{setting}, "simrepl", "missing.lua")
		if got := m.expect("no such file"); strings.Contains(got, "\x1b[31m") != want {
			t.Errorf("%s: got %q", setting, got)
		}
		m.ends(1)
	}
}

func TestTerminalGameQuestions(t *testing.T) {
	t.Parallel()
	m := openTerminal(t, t.TempDir(), nil, "simrepl", "birds")
	m.expect("birds file ==> ")
	m.send("mine.txt\r")
	if got := m.expect("pigs file ==> "); strings.Count(got, "mine.txt") != 1 {
		t.Errorf("the answer should show once: %q", got)
	}
	m.send(ctrlC)
	m.ends(130)
}

func TestTerminalTour(t *testing.T) {
	m := openPrompt(t, "demo", "tour")
	m.enter("", "")
	m.enter(ctrlU+"6 * 7", "goes back to the tour")
	for shown := ""; !strings.Contains(shown, "the prompt is yours"); {
		m.send("\r")
		if shown = m.ready(); strings.Contains(shown, "prompt:1:") && !strings.Contains(shown, "deflect") {
			t.Fatalf("a lesson failed: %s", shown)
		}
	}
	m.enter("v.done", "true\n")
}
