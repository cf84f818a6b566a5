package sandbox_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/luabind/sandbox"
)

// A gap is a range of lines, in a file of the Lua 5.1 test suite, that asks for
// something the sandbox leaves out.
type gap struct {
	first, last int
	needs       string
	instead     string // code to run in their place
}

// TestLuaSuite runs the suite that comes in gopher-lua's module. Of its other
// files, all and main drive the lua program, api and code need its C test
// library, db needs debug, gc needs Lua's collector, files needs os.tmpname and
// os.remove, and big needs strings of 4 GiB.
func TestLuaSuite(t *testing.T) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/gopher-lua").Output()
	if err != nil {
		t.Fatal(err)
	}
	suite := os.DirFS(filepath.Join(strings.TrimSpace(string(module)), "_lua5.1-tests"))
	for name, gaps := range map[string][]gap{
		"attrib":     {{1, 234, "package and module", ""}},
		"calls":      {{241, 241, "debug", ""}},
		"closure":    {{277, 278, "debug", ""}, {419, 422, "debug", ""}},
		"constructs": {{189, 189, "debug", ""}},
		"errors":     {{111, 111, "__gc", ""}, {142, 168, "debug", ""}},
		"events":     {{332, 357, "debug", ""}},
		"literals":   {{115, 119, "debug", ""}, {161, 174, "os.setlocale", ""}},
		"locals":     nil,
		"math":       {{126, 126, "io.tmpfile", `f = io.open("numbers.txt", "w+")`}},
		"nextvar":    nil,
		"pm":         nil,
		"sort":       nil,
		"strings":    {{145, 166, "os.setlocale", ""}},
		"vararg":     nil,
		"verybig":    {{89, 89, "os.tmpname", `file = "program.txt"`}, {97, 97, "os.remove", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			source, err := fs.ReadFile(suite, name+".lua")
			if err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(string(source), "\n")
			for _, gap := range gaps {
				clear(lines[gap.first-1 : gap.last])
				lines[gap.first-1] = gap.instead
			}
			r := newRig(t, sandbox.Options{Modules: suite})
			if output, err := r.run(strings.Join(lines, "\n")); err != nil || !strings.Contains(output, "OK") {
				t.Errorf("%s\n%s", output, report(err))
			}
		})
	}
}
