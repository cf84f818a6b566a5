package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"simrepl/sim"
)

const (
	noTime  = -1
	maxTime = 1e9
)

// A number is a value as it was printed.
type number struct {
	value    float64
	decimals int
}

func (n number) isTime() bool {
	return n.value >= 0 && n.value < maxTime && n.value == float64(int(n.value))
}

// A name is a body's, as its file spells it.
type name struct {
	kind int // its position among the game's kinds of body
	text string
}

// facts are what a line says, whatever its words.
type facts struct {
	names   []name // in order within each kind of body
	numbers []number

	// A name made of digits cannot be told from a number, so it is among the numbers.
	mentions []name // the names as they come, those of digits too
}

func (f facts) hasFacts() bool { return len(f.names)+len(f.numbers) > 0 }

// A line is a row taken apart.
type line struct {
	row
	facts
	time           int
	startsWithTime bool // as "Time 5:" does
	startsWithName bool

	words    string // in lower case, each after a space; names are left out
	allWords string // with the names, one of which may be a word of the wording
}

// shape is what lines that are worded alike have in common.
func (l *line) shape() string {
	if l.words == "" && l.hasFacts() {
		return strconv.Itoa(len(l.names)) + "/" + strconv.Itoa(len(l.numbers))
	}
	return l.words
}

// A scanner takes lines apart, knowing the names of a world's bodies.
type scanner struct {
	exact, lowerCase map[string]name
	firstWords       map[string]bool
	lengths          []int // of the names, longest first
}

func newScanner(w *sim.World) *scanner {
	s := &scanner{exact: map[string]name{}, lowerCase: map[string]name{}, firstWords: map[string]bool{}}
	for i, kind := range w.Game().Bodies {
		for body := range w.Bodies(kind.ID()) {
			s.addName(name{kind: i, text: squeeze(body.Name())})
		}
	}
	slices.Sort(s.lengths)
	s.lengths = slices.Compact(s.lengths)
	slices.Reverse(s.lengths)
	return s
}

// addName adds a name, unless an earlier body has it.
func (s *scanner) addName(n name) {
	if _, known := s.exact[n.text]; known || n.text == "" {
		return
	}
	s.exact[n.text] = n
	if _, known := s.lowerCase[strings.ToLower(n.text)]; !known {
		s.lowerCase[strings.ToLower(n.text)] = n
	}
	s.firstWords[strings.ToLower(firstWord(n.text))] = true
	s.lengths = append(s.lengths, len(n.text))
}

// scan takes a row apart.
func (s *scanner) scan(r row) *line { return s.scanCut(r, false) }

// scanCut is scan for a row that may have been cut short. If so, a last number
// or name that could have gone on is left out.
func (s *scanner) scanCut(r row, cut bool) *line {
	b := lineBuilder{scanner: s, line: &line{row: r, time: noTime}, cut: cut, atStart: true}
	rest := squeeze(uncolour(r.text))
	for rest != "" {
		length := b.take(rest)
		if length > 0 {
			b.atStart = false
		} else { // a space or a mark
			_, length = utf8.DecodeRuneInString(rest)
		}
		rest = rest[length:]
	}
	b.line.words = string(b.words)
	b.line.allWords = string(b.allWords)
	slices.SortStableFunc(b.line.names, func(a, b name) int { return a.kind - b.kind })
	return b.line
}

// A lineBuilder is a line in the making.
type lineBuilder struct {
	*scanner
	line            *line
	words, allWords []byte
	cut, atStart    bool
}

// take adds the time, name, number or word that text starts with, and returns its length.
func (b *lineBuilder) take(text string) int {
	l := b.line
	time, timeLength := timeAt(text)
	body, nameLength := b.nameAt(text)
	n, numberLength := numberAt(text)
	switch {
	case timeLength > 0 && l.time == noTime && (b.atStart || nameLength < timeLength):
		l.time = time
		l.startsWithTime = b.atStart
		b.addWord("time")
		return timeLength

	case nameLength > numberLength:
		mayGoOn := b.cut && nameLength == len(text) && b.beginsAnother(body)
		if !mayGoOn {
			l.names = append(l.names, body)
			b.mention(body)
		}
		b.allWords = appendWord(b.allWords, body.text)
		return nameLength

	case numberLength > 0:
		after := text[numberLength:]
		isName := nameLength == numberLength
		switch {
		case b.cut && (after == "" || after == "."): // it may go on
		case b.atStart && !isName && n.decimals == 0 && n.isTime() && strings.IndexAny(after, ":]") == 0:
			l.time = int(n.value) // as in "5:" or "[5]"
		default:
			l.numbers = append(l.numbers, n)
			if isName {
				b.mention(body)
			}
		}
		return numberLength
	}

	if c, _ := utf8.DecodeRuneInString(text); !inWord(c) {
		return 0
	}
	word := firstWord(text)
	b.addWord(word)
	return len(text) - len(strings.TrimPrefix(text[len(word):], "'s"))
}

func (b *lineBuilder) mention(n name) {
	b.line.mentions = append(b.line.mentions, n)
	if b.atStart {
		b.line.startsWithName = true
	}
}

func (b *lineBuilder) addWord(word string) {
	b.words = appendWord(b.words, word)
	b.allWords = appendWord(b.allWords, word)
}

func appendWord(words []byte, word string) []byte {
	return append(append(words, ' '), strings.ToLower(word)...)
}

// nameAt returns the longest name that text starts with.
func (s *scanner) nameAt(text string) (found name, length int) {
	if !s.firstWords[strings.ToLower(firstWord(text))] {
		return name{}, 0
	}
	for _, length := range s.lengths {
		if length > len(text) {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(text[:length])
		next, _ := utf8.DecodeRuneInString(text[length:])
		if inWord(last) && inWord(next) {
			continue
		}
		if found, ok := s.exact[text[:length]]; ok {
			return found, length
		}
		if found, ok := s.lowerCase[strings.ToLower(text[:length])]; ok {
			return found, length
		}
	}
	return name{}, 0
}

func (s *scanner) beginsAnother(n name) bool {
	for other := range s.exact {
		if other != n.text && strings.HasPrefix(other, n.text) {
			return true
		}
	}
	return false
}

// numberAt returns the number that text starts with.
func numberAt(text string) (n number, length int) {
	rest, found := cutDigits(strings.TrimPrefix(text, "-"), "")
	if !found {
		return n, 0
	}
	if after, found := cutDigits(rest, "."); found {
		n.decimals = len(rest) - len(after) - len(".")
		rest = after
	}
	for _, exponent := range []string{"e-", "e+"} {
		if after, found := cutDigits(rest, exponent); found {
			n.decimals = 15
			rest = after
			break
		}
	}
	length = len(text) - len(rest)
	n.value, _ = strconv.ParseFloat(text[:length], 64) // too large is infinite, which agrees with nothing
	return n, length
}

// cutDigits returns what follows a prefix and one or more digits, if text starts with those.
func cutDigits(text, prefix string) (after string, found bool) {
	digits, found := strings.CutPrefix(text, prefix)
	after = strings.TrimLeft(digits, "0123456789")
	return after, found && len(after) < len(digits)
}

// timeAt reads the likes of "Time 5", "time: 5" and "t=5".
func timeAt(text string) (time, length int) {
	rest := strings.TrimLeftFunc(text, unicode.IsLetter)
	word := strings.ToLower(text[:len(text)-len(rest)])
	if !slices.Contains([]string{"time", "step", "tick", "turn", "frame"}, word) && !strings.HasPrefix(text, "t=") {
		return noTime, 0
	}
	rest = strings.TrimLeft(rest, " :=,'")
	n, digits := numberAt(rest)
	if digits == 0 || !n.isTime() {
		return noTime, 0
	}
	return int(n.value), len(text) - len(rest) + digits
}

func inWord(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c) }

// firstWord returns the letters and digits that text starts with, or else its first character.
func firstWord(text string) string {
	length := len(text) - len(strings.TrimLeftFunc(text, inWord))
	if length == 0 {
		_, length = utf8.DecodeRuneInString(text)
	}
	return text[:length]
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
