package cli

import "testing"

func FuzzSplitWords(f *testing.F) {
	f.Add(`:load birds "a b" c\ d 'e`)
	f.Fuzz(func(t *testing.T, line string) {
		end := 0
		for _, word := range SplitWords(line) {
			if word.Start < end || word.End > len(line) || len(word.Text) > word.End-word.Start {
				t.Fatalf("got %+v", word)
			}
			end = word.End
		}
	})
}
