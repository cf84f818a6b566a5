package prompt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"
)

// A file is run once it has looked the same twice, since an editor may save in pieces.
const pollPeriod = 60 * time.Millisecond

func (p *prompt) watch(args []string) error {
	switch {
	case len(args) == 0 && len(p.watches) == 0:
		return errors.New("usage: :watch FILE.lua")
	case len(args) == 0:
		for _, path := range slices.Sorted(maps.Keys(p.watches)) {
			p.Notef("Watching %s.", path)
		}
		return nil
	case args[0] == "off":
		for _, stop := range p.watches {
			stop()
		}
		clear(p.watches)
		p.Notef("No file is watched now.")
		return nil
	}
	return p.startWatching(args[0])
}

func (p *prompt) startWatching(path string) error {
	absolute := p.Files.Abs(path)
	version, _ := os.Stat(absolute) // OpenScript words the error better
	if _, err := p.OpenScript(path); err != nil {
		return err
	}
	if stop := p.watches[absolute]; stop != nil {
		stop()
	}
	ctx, stop := context.WithCancel(p.Context)
	p.watches[absolute] = stop
	go poll(ctx, absolute, version, func() {
		// This fails only when the watch or the prompt has ended.
		_ = p.Request(ctx, func() {
			if ctx.Err() == nil && p.attempt(path) {
				p.Notef("Ran %s again.", path)
			}
		})
	})
	p.Notef("Watching %s: it runs now, and at each save.", path)
	p.attempt(path)
	return nil
}

// poll calls saved at each new version of a file, until ctx ends. It goes by
// name, so that it follows an editor that renames a new file over the old.
func poll(ctx context.Context, path string, known os.FileInfo, saved func()) {
	previous := known
	for ctx.Err() == nil {
		time.Sleep(pollPeriod)
		now, err := os.Stat(path)
		if err == nil && now.Mode().IsRegular() && sameVersion(now, previous) && !sameVersion(now, known) {
			known = now
			saved()
		}
		previous = now
	}
}

func sameVersion(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// attempt runs a watched file, and reports whether it succeeded.
func (p *prompt) attempt(path string) bool {
	defer p.Changed()
	script, err := p.OpenScript(path)
	if err == nil {
		err = p.Journal().Attempt(script)
	}
	if err != nil {
		p.Report(err)
		fmt.Fprintf(p.Err, "%s failed, so w and its rules are as they were. Mend it and save again.\n", path)
	}
	return err == nil
}
