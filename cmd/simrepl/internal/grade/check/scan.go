package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"simrepl/sim"
)

const noTime = -1

// A number is a value as it was printed.
type number struct {
	value    float64
	decimals int
}

// A name is a body's, as its file spells it.
type name struct {
	kind sim.KindID
	text string
}

// facts are what a line says, whatever its words.
type facts struct {
	names   []name // in order within each kind of body
	numbers []number

	// A name made of digits cannot be told from a number, so it is among the numbers.
	mentions []name // the names as they come, those of digits too
}

// A line is a row taken apart.
type line struct {
	row
	facts
	time   int
	formal bool // it starts as "Time 5:" does

	words    string // in lower case, each after a space; names are left out
	allWords string // with the names, one of which may be a word of the wording
	leads    bool   // a name comes first
}

// shape is what lines that are worded alike have in common.
func (l *line) shape() string {
	if l.words == "" && len(l.names)+len(l.numbers) > 0 {
		return strconv.Itoa(len(l.names)) + "/" + strconv.Itoa(len(l.numbers))
	}
	return l.words
}

// A scanner takes lines apart, knowing the names of a world's bodies.
type scanner struct {
	exact, folded map[string]name
	firstWords    map[string]bool
	lengths       []int // of the names, longest first
}

func newScanner(w *sim.World) *scanner {
	s := &scanner{exact: map[string]name{}, folded: map[string]name{}, firstWords: map[string]bool{}}
	for _, kind := range w.Game().Bodies {
		for body := range w.Bodies(kind.ID()) {
			text := squeeze(body.Name())
			if _, known := s.exact[text]; known || text == "" {
				continue
			}
			s.exact[text] = name{kind.ID(), text}
			if _, known := s.folded[strings.ToLower(text)]; !known {
				s.folded[strings.ToLower(text)] = s.exact[text]
			}
			s.firstWords[strings.ToLower(text[:wordLength(text)])] = true
			if !slices.Contains(s.lengths, len(text)) {
				s.lengths = append(s.lengths, len(text))
			}
		}
	}
	slices.SortFunc(s.lengths, func(a, b int) int { return b - a })
	return s
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// uncolour takes out the codes that colour text in a terminal.
func uncolour(text string) string {
	parts := strings.Split(text, "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789;"), "m")
	}
	return strings.Join(parts, "")
}

func inWord(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c) }

// wordLength returns the length of the letters and digits that text starts with, or else of its first character.
func wordLength(text string) int {
	switch end := strings.IndexFunc(text, func(c rune) bool { return !inWord(c) }); end {
	case -1:
		return len(text)
	case 0:
		_, size := utf8.DecodeRuneInString(text)
		return size
	default:
		return end
	}
}

// nameAt returns the longest name that text starts with.
func (s *scanner) nameAt(text string) (found name, length int) {
	if !s.firstWords[strings.ToLower(text[:wordLength(text)])] {
		return name{}, 0
	}
	for _, length := range s.lengths {
		if length > len(text) {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(text[:length])
		if next, _ := utf8.DecodeRuneInString(text[length:]); inWord(last) && inWord(next) {
			continue
		}
		if found, ok := s.exact[text[:length]]; ok {
			return found, length
		} else if found, ok := s.folded[strings.ToLower(text[:length])]; ok {
			return found, length
		}
	}
	return name{}, 0
}

// numberAt returns the number that text starts with.
func numberAt(text string) (n number, length int) {
	digitsFrom := func(at int) int { return len(text) - len(strings.TrimLeft(text[at:], "0123456789")) }
	start := len(text) - len(strings.TrimPrefix(text, "-"))
	if length = digitsFrom(start); length == start {
		return n, 0
	}
	if strings.HasPrefix(text[length:], ".") {
		if end := digitsFrom(length + 1); end > length+1 {
			n.decimals, length = end-length-1, end
		}
	}
	if rest := text[length:]; strings.HasPrefix(rest, "e-") || strings.HasPrefix(rest, "e+") {
		if end := digitsFrom(length + 2); end > length+2 {
			n.decimals, length = 15, end
		}
	}
	n.value, _ = strconv.ParseFloat(text[:length], 64) // too large is infinite, which agrees with nothing
	return n, length
}

// timeAt reads the likes of "Time 5", "time: 5" and "t=5".
func timeAt(text string) (time, length int) {
	word := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
	if !slices.Contains([]string{"time", "step", "tick", "turn", "frame"}, strings.ToLower(word)) && !strings.HasPrefix(text, "t=") {
		return noTime, 0
	}
	rest := strings.TrimLeft(text[len(word):], " :=,'")
	if n, size := numberAt(rest); size > 0 && n.value >= 0 && n.value < 1e9 && n.value == float64(int(n.value)) {
		return int(n.value), len(text) - len(rest) + size
	}
	return noTime, 0
}

// scan takes a row apart. If it may have been cut short, a last number or name that could have gone on is left out.
func (s *scanner) scan(r row, cut bool) *line {
	l := &line{row: r, time: noTime}
	var words, allWords []byte
	text := squeeze(uncolour(r.text))
	for rest, first := text, true; rest != ""; {
		c, size := utf8.DecodeRuneInString(rest)
		body, nameLength := s.nameAt(rest)
		n, numberLength := numberAt(rest)
		time, timeLength := timeAt(rest)
		switch {
		case timeLength > 0 && l.time == noTime && (first || nameLength < timeLength):
			size, l.time, l.formal = timeLength, time, first
			words, allWords = append(words, " time"...), append(allWords, " time"...)
		case nameLength > numberLength:
			if size = nameLength; !cut || size < len(rest) || !s.beginsAnother(body) {
				l.names, l.mentions, l.leads = append(l.names, body), append(l.mentions, body), l.leads || first
			}
			allWords = append(append(allWords, ' '), strings.ToLower(body.text)...)
		case numberLength > 0:
			size = numberLength
			if cut && (size == len(rest) || rest[size:] == ".") {
				break
			}
			if first && n.decimals == 0 && n.value >= 0 && n.value < 1e9 && nameLength < size && strings.IndexAny(rest[size:], ":]") == 0 {
				l.time = int(n.value)
				break
			}
			if l.numbers = append(l.numbers, n); nameLength == size {
				l.mentions, l.leads = append(l.mentions, body), l.leads || first
			}
		case inWord(c):
			size = wordLength(rest)
			word := strings.ToLower(rest[:size])
			words, allWords = append(append(words, ' '), word...), append(append(allWords, ' '), word...)
			if strings.HasPrefix(rest[size:], "'s") {
				size += len("'s")
			}
		default:
			rest = rest[size:]
			continue
		}
		rest, first = rest[size:], false
	}
	l.words, l.allWords = string(words), string(allWords)
	slices.SortStableFunc(l.names, func(a, b name) int { return int(a.kind - b.kind) })
	return l
}

func (s *scanner) beginsAnother(n name) bool {
	for other := range s.exact {
		if other != n.text && strings.HasPrefix(other, n.text) {
			return true
		}
	}
	return false
}
