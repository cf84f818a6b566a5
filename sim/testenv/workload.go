package testenv

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// A Workload is a generated world, in files.
type Workload struct {
	Args  []string          // of the command that runs it: the game, --set flags and files
	Rules map[string]string // what those flags set
	Files []string
}

// NewWorkload writes the peers' seeded world of n bodies into a temporary folder.
func NewWorkload(t testing.TB, game string, n int, seed int64) Workload {
	t.Helper()
	python, generator := Program(t, "python3"), Shared(t, "peers/workload.py")
	command := exec.Command(python, generator, game, strconv.Itoa(n), strconv.FormatInt(seed, 10), t.TempDir())
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("workload.py: %v", err)
	}
	w := Workload{Args: strings.Fields(string(printed)), Rules: map[string]string{}}
	for i := 1; i < len(w.Args); i++ {
		if w.Args[i] == "--set" {
			i++
			name, value, _ := strings.Cut(w.Args[i], "=")
			w.Rules[name] = value
		} else {
			w.Files = append(w.Files, w.Args[i])
		}
	}
	return w
}

// Lua returns Lua that loads the workload into the global w.
func (w Workload) Lua() string {
	source := "w = sim." + w.Args[0] + `.load([[` + strings.Join(w.Files, "]], [[") + "]])\n"
	for name, value := range w.Rules {
		source += "w.rules." + name + " = " + value + "\n"
	}
	return source
}
