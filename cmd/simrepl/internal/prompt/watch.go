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
	path, absolute := args[0], p.Files.Abs(args[0])
	seen, _ := os.Stat(absolute) // OpenScript words the error better
	script, err := p.OpenScript(path)
	if err != nil {
		return err
	}
	if stop := p.watches[absolute]; stop != nil {
		stop()
	}
	ctx, stop := context.WithCancel(context.Background())
	p.watches[absolute] = stop
	go p.poll(ctx, path, absolute, seen)
	p.Notef("Watching %s: it runs now, and at each save.", path)
	p.reportSave(path, p.Attempt(script))
	return nil
}

// poll runs a file whenever it has changed. It goes by name, so that it follows
// an editor that saves by renaming a new file over the old.
func (p *prompt) poll(ctx context.Context, path, absolute string, ran os.FileInfo) {
	ticker := time.NewTicker(pollPeriod)
	defer ticker.Stop()
	for previous := ran; ; {
		select {
		case <-ctx.Done():
			return
		case <-p.Closed():
			return
		case <-ticker.C:
		}
		now, err := os.Stat(absolute)
		if err == nil && now.Mode().IsRegular() && sameVersion(now, previous) && !sameVersion(now, ran) {
			ran = now
			// This fails only when the watch or the prompt has ended.
			_ = p.Do(ctx, func(*luabind.Runtime) error {
				if ctx.Err() == nil {
					p.runSave(path)
				}
				return nil
			})
		}
		previous = now
	}
}

func sameVersion(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (p *prompt) runSave(path string) {
	script, err := p.OpenScript(path)
	if err == nil {
		err = p.Attempt(script)
	}
	if p.reportSave(path, err); err == nil {
		p.Notef("Ran %s again.", path)
	}
}

func (p *prompt) reportSave(path string, err error) {
	if err != nil {
		p.Report(err)
		fmt.Fprintf(p.Err, "%s failed, so w and its rules are as they were. Mend it and save again.\n", path)
	}
}
