package sandbox_test

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/luabind/sandbox"
)

func TestFilesBehaveAsInLua(t *testing.T) {
	compareWithLua(t, readCases(t, filepath.Join("testdata", "files.txt")))
}

func TestStandardInput(t *testing.T) {
	withInput(t, "Red\r\n 3.5 -2e1x\nrest").expect("print(io.read('*l', '*n', '*n', 1)) for line in io.lines() do print(line) end", "Red\t3.5\t-20\tx\n\nrest")
	withInput(t, "return 6 * 7").expect("print(dofile())", "42")
}

type flushLog struct{ strings.Builder }

func (l *flushLog) Flush() error {
	l.WriteString("<flush>")
	return nil
}

func TestPromptIsFlushedBeforeReading(t *testing.T) {
	var out flushLog
	box := sandbox.New(sandbox.Options{Stdin: bufio.NewReader(strings.NewReader("Red\n")), Stdout: &out})
	defer box.Close()
	fn, err := box.Load("io.write('Name? ') print(io.read()) io.flush()", "test.lua")
	if err == nil {
		_, err = box.Call(fn)
	}
	if err != nil || out.String() != "Name? <flush>Red\n<flush>" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestUnclosedFileLosesNothing(t *testing.T) {
	r := plain(t)
	r.expectError("io.open('a.txt', 'w'):write('one') io.open('b.txt', 'w'):write('two') os.exit(1)", "exit")
	for name, want := range map[string]string{"a.txt": "one", "b.txt": "two"} {
		if got, err := os.ReadFile(filepath.Join(r.dir, name)); string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}

func TestEveryDoorObeysThePolicy(t *testing.T) {
	r := plain(t)
	r.write("../outside.lua", "return 'secret'")
	r.write(".hidden.lua", "return 'secret'")
	r.write("old.txt", "old")
	for _, door := range []string{"assert(io.open(path))", "io.lines(path)", "io.input(path)", "dofile(path)",
		"assert(loadfile(path))"} {
		r.expectError("path = '../outside.lua' "+door, "allow it with --allow")
		r.expectError("path = '.hidden.lua' "+door, "hidden")
	}
	r.expectError("require '../outside'", "not found")
	for _, door := range []string{"assert(io.open(path, 'w'))", "assert(io.open(path, 'a+b'))", "io.output(path)"} {
		r.expectError("path = '../new.txt' "+door, "allow it with --allow")
		r.expectError("path = 'new.lua' "+door, "only these kinds of file")
		r.expectError("path = 'old.txt' "+door, "--overwrite")
	}
	r.expectError("assert(io.open('old.txt', 'r+'))", "--overwrite")
	r.expect("print(io.open('old.txt'):write('new')) print(io.open('old.txt'):read('*a'))",
		"nil\tthe file is not open for writing\t1\nold")
}
