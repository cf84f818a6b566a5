// Package spell suggests the name that a user probably meant.
package spell

import (
	"fmt"
	"strings"
)

// Nearest returns the candidate closest to word, or "" if none is close enough
// to be a likely slip. Letter case and underscores are ignored, and the earlier
// of two equally close candidates wins.
func Nearest(word string, candidates []string) string {
	typed := normalize(word)
	best := ""
	bestDistance := (len(typed) + 5) / 4 // A candidate must be closer than this.
	if len(typed) > 2 {
		bestDistance = min(max(bestDistance, 2), 4)
	}
	for _, candidate := range candidates {
		known := normalize(candidate)
		lengthGap := max(len(known)-len(typed), len(typed)-len(known))
		if candidate == word || lengthGap >= bestDistance {
			continue
		}
		if d := distance(typed, known); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Hint returns the end of a message about an unknown word: " (did you mean X?)"
// if a candidate is close, else a list of the candidates if they are few, else "".
func Hint(word string, candidates []string) string {
	const longestList = 20
	if near := Nearest(word, candidates); near != "" {
		return fmt.Sprintf(" (did you mean %s?)", near)
	}
	if len(candidates) == 0 || len(candidates) > longestList {
		return ""
	}
	return fmt.Sprintf(" (choose from %s)", strings.Join(candidates, ", "))
}

func normalize(word string) []rune {
	return []rune(strings.ToLower(strings.ReplaceAll(word, "_", "")))
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	// The last three rows of the table of distances between the prefixes of a and b.
	older := make([]int, len(b)+1)
	previous := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
