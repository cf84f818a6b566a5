package prompt

import (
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
	last string
}

// historyPath returns SIMREPL_HISTORY, or else a file in the user's folder for program state.
func historyPath(getenv func(string) string) string {
	if path := getenv("SIMREPL_HISTORY"); path != "" {
		return path
	}
	for _, place := range [][2]string{{"XDG_STATE_HOME", ""}, {"LocalAppData", ""}, {"HOME", ".local/state"}} {
		if folder := getenv(place[0]); folder != "" {
			return filepath.Join(folder, place[1], "simrepl", "history")
		}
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
	first, size := len(entries), 0
	for ; first > 0 && len(entries)-first < historyEntries && size < historyBytes; first-- {
		size += len(strconv.Quote(entries[first-1]))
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

func (h *history) rewrite(entries []string) {
	draft, err := os.CreateTemp(filepath.Dir(h.path), ".history")
	if err != nil {
		return
	}
	defer os.Remove(draft.Name())
	text := []byte(historyHeading)
	for _, entry := range entries {
		text = strconv.AppendQuote(append(text, '\n'), entry)
	}
	_, err = draft.Write(append(text, '\n'))
	if draft.Close() == nil && err == nil {
		_ = os.Rename(draft.Name(), h.path)
	}
}

func (h *history) add(entry string) {
	if h.path == "" || entry == h.last || len(entry) > longestEntry || os.MkdirAll(filepath.Dir(h.path), 0o700) != nil {
		return
	}
	h.last = entry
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
		line = "\n" + line
	}
	_, _ = file.WriteString(line)
}
