package main

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The files under testdata/release1 were written by the first release, and each
// .out file is what that release printed for them. They must never be regenerated.

func TestLessonsSavedByTheFirstReleaseStillRun(t *testing.T) {
	dir, _ := filepath.Abs("testdata/release1/lessons")
	entries := readFile(t, filepath.Join(dir, "inspect.txt"))
	for _, lesson := range []string{"birds", "ricks", "asteroids", "own_file"} {
		t.Run(lesson, func(t *testing.T) {
			wantStored(t, simrepl(dir, entries, "-i", lesson+".lua"), filepath.Join(dir, lesson+".out"))
		})
	}
}

func TestWorldFilesSavedByTheFirstReleaseStillLoad(t *testing.T) {
	dir, _ := filepath.Abs("testdata/release1/worlds")
	for _, args := range [][]string{
		{"birds", "birds.txt", "pigs.txt"},
		{"ricks", "boards.txt", "ricks.txt"},
		{"asteroids", "asteroids.txt"},
	} {
		t.Run(args[0], func(t *testing.T) {
			wantStored(t, simrepl(dir, "", args...), filepath.Join(dir, args[0]+".out"))
		})
	}
}

func wantStored(t *testing.T, got result, outputPath string) {
	t.Helper()
	if diff := cmp.Diff(readFile(t, outputPath), got.stdout); diff != "" || got.code != 0 || got.stderr != "" {
		t.Errorf("exit code %d, %s\n%s", got.code, got.stderr, diff)
	}
}
