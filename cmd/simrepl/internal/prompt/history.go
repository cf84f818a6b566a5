package prompt

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The history file is a heading, then one entry a line as a quoted string. Each
// entry is appended in one write, so prompts can share the file, and a damaged
// line costs only itself. History is a convenience: no failure here is reported.
const (
	historyFamily  = "simrepl history "
	historyHeading = historyFamily + "1"

	historyEntries = 1000      // how many are kept
	longestEntry   = 64 << 10  // a longer one is not kept
	historyBytes   = 512 << 10 // what is kept; the file may grow to twice this
)

type history struct {
	path string // "" if none is kept
	last string // the latest entry added
}

// historyPath returns SIMREPL_HISTORY, or else a file in the user's folder for program state.
func historyPath(getenv func(string) string) string {
	if path := getenv("SIMREPL_HISTORY"); path != "" {
		return path
	}
	if folder := cmp.Or(getenv("XDG_STATE_HOME"), getenv("LocalAppData")); folder != "" {
		return filepath.Join(folder, "simrepl", "history")
	}
	if home := getenv("HOME"); home != "" {
		return filepath.Join(home, ".local", "state", "simrepl", "history")
	}
	return ""
}

// load returns the latest entries, oldest first, and trims a file that has grown long.
func (h *history) load() []string {
	data, _ := os.ReadFile(h.path)
	entries, ours := parseHistory(string(data))
	if !ours {
		h.path = ""
		return nil
	}
	first := len(entries)
	for size := 0; first > 0 && len(entries)-first < historyEntries && size < historyBytes; {
		first--
		size += len(strconv.Quote(entries[first]))
	}
	if first > historyEntries || len(data) > 2*historyBytes {
		h.rewrite(entries[first:])
	}
	return entries[first:]
}

// parseHistory returns the entries of a file. It is not ours to change if it
// has another version's heading, or is no history at all.
func parseHistory(text string) (entries []string, ours bool) {
	lines := strings.Split(text, "\n")
	if strings.HasPrefix(text, historyFamily) && lines[0] != historyHeading {
		return nil, false
	}
	for _, line := range lines {
		if entry, err := strconv.Unquote(line); err == nil && line[0] == '"' && entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries, text == "" || entries != nil || slices.Contains(lines, historyHeading)
}

// rewrite replaces the file whole, so that no other prompt sees a part of it.
func (h *history) rewrite(entries []string) {
	lines := []string{historyHeading}
	for _, entry := range entries {
		lines = append(lines, strconv.Quote(entry))
	}
	draft := h.path + "." + rand.Text()
	defer os.Remove(draft)
	if os.WriteFile(draft, []byte(strings.Join(lines, "\n")+"\n"), 0o600) == nil {
		_ = os.Rename(draft, h.path)
	}
}

func (h *history) add(entry string) {
	if h.path == "" || entry == h.last || len(entry) > longestEntry {
		return
	}
	h.last = entry
	_ = os.MkdirAll(filepath.Dir(h.path), 0o700) // if it fails, so does the next call
	file, err := os.OpenFile(h.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	line := strconv.Quote(entry) + "\n"
	var last [1]byte
	if info, err := file.Stat(); err != nil || info.Size() == 0 {
		line = historyHeading + "\n" + line
	} else if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
		line = "\n" + line // after one that was cut short
	}
	_, _ = file.WriteString(line)
}
