//go:build unix

package files_test

import (
	"os"
	"syscall"
	"testing"

	"simrepl/luabind/sandbox/files"
)

func TestPipeNeedsGrant(t *testing.T) {
	p := setUp(t, files.Options{Overwrite: true})
	must(t, syscall.Mkfifo(p.Abs("pipe.txt"), 0o600))
	expectRead(t, p, "pipe.txt", "not a regular file")
	expectError(t, p.Write("pipe.txt", fresh), "not a regular file")
	p.Grant("pipe.txt")
	written := make(chan error)
	go func() { written <- os.WriteFile(p.Abs("pipe.txt"), []byte("piped"), 0) }()
	expectRead(t, p, "pipe.txt", "piped")
	must(t, <-written)
}
