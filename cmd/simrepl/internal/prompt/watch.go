package prompt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"simrepl/luabind"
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
	script, err := p.OpenScript(path)
	if err != nil {
		return err
	}
	if stop := p.watches[absolute]; stop != nil {
		stop()
	}
	ctx, stop := context.WithCancel(p.Context)
	p.watches[absolute] = stop
	go poll(ctx, absolute, version, func() {
		// This fails only when the watch or the prompt has ended.
		_ = p.Do(ctx, func() {
			if ctx.Err() == nil {
				p.runAgain(path)
			}
		})
	})
	p.Notef("Watching %s: it runs now, and at each save.", path)
	if err := p.attempt(script); err != nil {
		p.reportFailedSave(path, err)
	}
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

func (p *prompt) runAgain(path string) {
	script, err := p.OpenScript(path)
	if err == nil {
		err = p.attempt(script)
	}
	if err != nil {
		p.reportFailedSave(path, err)
		return
	}
	p.Notef("Ran %s again.", path)
}

func (p *prompt) attempt(script luabind.Script) error {
	err := p.Journal().Attempt(script)
	p.Changed()
	return err
}

func (p *prompt) reportFailedSave(path string, err error) {
	p.Report(err)
	fmt.Fprintf(p.Err, "%s failed, so w and its rules are as they were. Mend it and save again.\n", path)
}
