package files_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/luabind/sandbox/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp returns a policy for the folder "work", which has a neighbour "work2".
// Each file holds its own name.
func setUp(t *testing.T, options files.Options) *files.Policy {
	top := t.TempDir()
	for _, name := range []string{"work/birds.txt", "work/run.sh", "work/.env", "work/.git/log.txt",
		"work/sub/pigs.txt", "work2/secret.txt"} {
		must(t, os.MkdirAll(filepath.Join(top, filepath.Dir(name)), 0o777))
		must(t, os.WriteFile(filepath.Join(top, name), []byte(filepath.Base(name)), 0o600))
	}
	options.Dir = filepath.Join(top, "work")
	p, err := files.New(options)
	must(t, err)
	return p
}

func read(p *files.Policy, path string) string {
	file, err := p.Open(path)
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func fresh(w io.Writer) error {
	_, err := io.WriteString(w, "fresh")
	return err
}

func expectRead(t *testing.T, p *files.Policy, path, want string) {
	t.Helper()
	if got := read(p, path); !strings.Contains(got, want) {
		t.Errorf("reading %s: got %q, want %q", path, got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestReading(t *testing.T) {
	p := setUp(t, files.Options{})
	for path, want := range map[string]string{
		"bird.txt":            "bird.txt: no such file (did you mean birds.txt?)",
		"birds":               "birds: no such file (did you mean birds.txt?)",
		"sub/pig.txt":         "did you mean sub/pigs.txt?",
		"birds.txt/x":         "no such file",
		"sub":                 "sub: is a folder",
		"":                    "the file name is empty",
		".env":                "hidden",
		".git/log.txt":        "hidden",
		"../work2/secret.txt": "--allow",
		"../work2/secrt.txt":  "--allow", // neither a hint nor a sign that it is missing
	} {
		expectRead(t, p, path, want)
	}
	if got := read(p, "sub/../birds.txt") + read(p, p.Abs("sub/pigs.txt")) + read(p,
		"env"); got != "birds.txtpigs.txtenv: no such file" {
		t.Errorf("got %q", got)
	}
	p.Grant(".env")
	p.AllowReading("../work2")
	if got := read(p, "./.env") + read(p, "../work2/secret.txt"); got != ".envsecret.txt" {
		t.Errorf("got %q", got)
	}
	expectError(t, p.Write("../work2/new.txt", fresh), "--allow")
	must(t, p.AllowDir("../work2"))
	must(t, p.Write("../work2/new.txt", fresh))
	expectError(t, p.AllowDir("nowhere"), "nowhere: no such folder")
}

func TestLinksAreJudgedByTheirTargets(t *testing.T) {
	p := setUp(t, files.Options{Overwrite: true})
	for link, target := range map[string]string{
		"out.txt": "../work2/secret.txt", "door": "../work2", "env.txt": ".env", "script.txt": "run.sh",
		"dangling.txt": "../work2/new.txt", "loop.txt": "loop.txt", "alias.txt": "birds.txt",
	} {
		if err := os.Symlink(target, p.Abs(link)); err != nil {
			t.Skip(err)
		}
	}
	for _, path := range []string{"out.txt", "door/secret.txt", "door/new.txt", "env.txt", "dangling.txt", "loop.txt"} {
		_, readErr := p.Open(path)
		_, openErr := p.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
		for _, err := range []error{readErr, openErr, p.Write(path, fresh)} {
			if !errors.Is(err, fs.ErrPermission) {
				t.Errorf("%s: got %v, want a refusal", path, err)
			}
		}
	}
	expectError(t, p.Write("script.txt", fresh), "only these kinds")
	must(t, p.Write("alias.txt", fresh))
	expectRead(t, p, "birds.txt", "fresh")

	must(t, os.Link(p.Abs("../work2/secret.txt"), p.Abs("hard.txt")))
	file, err := p.OpenFile("hard.txt", os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	must(t, err)
	must(t, errors.Join(fresh(file), file.Close()))
	expectRead(t, p, "hard.txt", "secret.txtfresh")
	if text, _ := os.ReadFile(p.Abs("../work2/secret.txt")); string(text) != "secret.txt" {
		t.Errorf("the other link now holds %q", text)
	}
}

func TestWriting(t *testing.T) {
	asked, answer := 0, false
	p := setUp(t, files.Options{Confirm: func(string) bool { asked++; return answer }})
	must(t, p.Write("new.CSV", fresh))
	must(t, p.Write("./new.CSV", fresh))
	expectError(t, p.Write("birds.txt", fresh), "birds.txt: already exists (replace it with --overwrite)")
	expectError(t, p.WriteNamed("run.sh", fresh), "--overwrite")
	expectError(t, p.Write("new.lua", fresh), ".txt .csv")
	expectError(t, p.Write(".new.txt", fresh), "hidden")
	expectError(t, p.Write("out/new.txt", fresh), "no such folder as out")
	must(t, p.WriteNamed("../work2/session.lua", fresh))

	asked, answer = 0, true
	must(t, p.CheckWrite("birds.txt"))
	broken := errors.New("broken")
	if err := p.Write("birds.txt", func(w io.Writer) error { return errors.Join(fresh(w), broken) }); !errors.Is(err,
		broken) {
		t.Errorf("got %v", err)
	}
	if got := read(p, "birds.txt"); got != "birds.txt" {
		t.Errorf("a failed write left %q", got)
	}
	must(t, p.Write("birds.txt", fresh))
	expectRead(t, p, "birds.txt", "fresh")
	if drafts, _ := filepath.Glob(p.Abs(".simrepl*")); asked != 1 || len(drafts) > 0 {
		t.Errorf("asked %d times, and left %v", asked, drafts)
	}
}

func TestQuota(t *testing.T) {
	p := setUp(t, files.Options{})
	file, err := p.OpenFile("sparse.txt", os.O_WRONLY|os.O_CREATE)
	must(t, err)
	defer file.Close()
	_, err = file.Seek(files.MaxWritten+1, io.SeekStart)
	expectError(t, err, "at most 1 GiB")
	_, err = file.Seek(files.MaxWritten-10_000, io.SeekStart)
	must(t, err)
	_, err = file.Write(make([]byte, 10_000))
	expectError(t, err, "sparse.txt: one run may write at most 1 GiB")
}

func TestAdviceOnALinkDoesNotNameAnAllowedFolder(t *testing.T) {
	p := setUp(t, files.Options{})
	if err := os.Symlink(p.Abs("../work2/secret.txt"), p.Abs("link.txt")); err != nil {
		t.Skip(err)
	}
	const advice = "(a link leads there; allow it by giving that folder to --allow)"
	expectRead(t, p, "link.txt", advice)
	expectError(t, p.Write("link.txt", fresh), advice)
}
