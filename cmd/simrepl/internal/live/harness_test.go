package live_test

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/live"
	"simrepl/cmd/simrepl/internal/prompt"
	"simrepl/scripts"
)

const patience = 30 * time.Second

// A user has a prompt, in a folder of their own.
type user struct {
	testing.TB
	dir     string
	address string
	keys    io.WriteCloser
	lines   chan string
	ended   chan struct{}
}

func newUser(t testing.TB) *user {
	stdin, keys := io.Pipe()
	screen, stdout := io.Pipe()
	u := &user{TB: t, dir: t.TempDir(), keys: keys, lines: make(chan string, 10_000), ended: make(chan struct{})}
	env := cli.Env{
		Games: scripts.BuiltinGames(), Args: []string{"simrepl"},
		Stdin: stdin, Stdout: stdout, Stderr: stdout, Getenv: func(string) string { return "" }, Dir: u.dir,
	}
	go func() {
		defer close(u.ended)
		defer stdout.Close()
		cli.Run(env, "", cli.Limits{}, func(h *cli.Host) error {
			live.Attach(h)
			return prompt.Run(h, nil)
		})
	}()
	go func() {
		for lines := bufio.NewScanner(screen); lines.Scan(); {
			u.lines <- lines.Text()
		}
	}()
	t.Cleanup(u.quit)
	return u
}

func (u *user) quit() {
	u.keys.Close()
	<-u.ended
}

// enter types an entry, and returns all that has been printed since the one before.
func (u *user) enter(entry string) string {
	u.Helper()
	done := rand.Text() // a saved session prints the earlier ones again
	fmt.Fprintf(u.keys, "%s\nprint(%q)\n", entry, done)
	var printed []string
	for timeout := time.After(patience); ; {
		select {
		case line := <-u.lines:
			if line == done {
				return strings.Join(printed, "\n")
			}
			printed = append(printed, line)
		case <-timeout:
			u.Fatalf("the prompt does not answer %q", entry)
		}
	}
}

func (u *user) expect(entry, want string) {
	u.Helper()
	if got := u.enter(entry); got != want {
		u.Fatalf("%s: got %q, want %q", entry, got, want)
	}
}

// viewing returns a user who has typed an entry that opens a view.
func viewing(t testing.TB, entry string) *user {
	u := newUser(t)
	printed := u.enter(entry)
	if u.address = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\w{26}/`).FindString(printed); u.address == "" {
		t.Fatalf("no address in %q", printed)
	}
	return u
}

func (u *user) request(method, address, body string, change func(*http.Request)) (status int, text string) {
	u.Helper()
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	if err != nil {
		u.Fatal(err)
	}
	if change != nil {
		change(request)
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		u.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func (u *user) send(command string) {
	u.Helper()
	if status, text := u.request("POST", u.address+"command", command, nil); status != http.StatusNoContent {
		u.Fatalf("%s: %d %s", command, status, text)
	}
}

type state struct {
	Speed   float64
	Version int
	Playing bool
	Error   string
	Worlds  []struct {
		Run struct {
			Name  string
			Last  int
			Marks []int
		}
		Frame struct{ Time int }
	}
}

// await follows the states, as the page does, until one is as wanted.
func (u *user) await(wanted func(state) bool) state {
	u.Helper()
	s := state{Version: -1}
	for began := time.Now(); time.Since(began) < patience; {
		_, text := u.request("GET", fmt.Sprint(u.address, "state?after=", s.Version), "", nil)
		if err := json.Unmarshal([]byte(text), &s); err != nil {
			u.Fatalf("%v in %.200s", err, text)
		}
		if wanted(s) {
			return s
		}
	}
	u.Fatalf("the state is still %+v", s)
	return s
}

func (u *user) state() state { return u.await(func(state) bool { return true }) }

// swarm is Lua that puts in w so many asteroids, which stay in view for a long run.
func swarm(n int) string {
	return fmt.Sprintf(`w = sim.asteroids.new{stop_on_collision = false, max_steps = 1e9}; for i = 1, %d do `+
		`local x, y, corners = math.random(50, 950), math.random(50, 950), {}; `+
		`for k = 1, 5 do corners[k] = {x + 8 * math.cos(k * 1.25), y + 8 * math.sin(k * 1.25)} end; `+
		`w:add_asteroid{vertices = corners, dx = (math.random() - 0.5) / 5, dy = (math.random() - 0.5) / 5} end; `, n)
}
