package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"simrepl/sim"
)

// These are compiled on demand, so that other commands start no slower.
var (
	numeral    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d+(?:\.(\d+))?(e[-+]\d+)?`) })
	colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*m?`) })
)

const noTime = -1

func timesDiffer(a, b int) bool { return a != b && a != noTime && b != noTime }

// A number is a value as it was printed.
type number struct {
	value    float64
	decimals int
}

func (n number) String() string { return strconv.FormatFloat(n.value, 'f', n.decimals, 64) }

func (n number) isTime() bool {
	return n.value >= 0 && n.value < 1e9 && n.value == float64(int(n.value))
}

// A name is a body's, as its file spells it.
type name struct {
	kind int // its position among the game's kinds of body
	text string
}

// A line is a row taken apart.
type line struct {
	row
	time     int
	names    []name   // in order within each kind of body
	numbers  []number // with any name made of digits, which cannot be told from a number
	mentions []name   // the names as they come, those of digits too
	words    string   // in lower case, each after a space; names are left out
	allWords string   // with the names, one of which may be a word of the wording

	startsWithTime, startsWithName bool

	// The parser adds these.
	pattern *pattern
	owner   *record
	group   string // only lines of the same group are compared
}

func (l *line) hasFacts() bool { return len(l.names)+len(l.numbers) > 0 }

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
	longest          map[string]int // the length of a name, by its first word in lower case
}

func newScanner(w *sim.World) *scanner {
	s := &scanner{exact: map[string]name{}, lowerCase: map[string]name{}, longest: map[string]int{}}
	for i, kind := range slices.Backward(w.Game().Bodies) { // so that a shared name is of the first kind
		for body := range w.Bodies(kind.ID()) {
			n := name{kind: i, text: squeeze(body.Name())}
			lower := strings.ToLower(n.text)
			s.exact[n.text] = n
			s.lowerCase[lower] = n
			s.longest[firstWord(lower)] = max(s.longest[firstWord(lower)], len(n.text))
		}
	}
	return s
}

// scan takes a row apart. Of one that is cut, it leaves out a last number or name that could have gone on.
func (s *scanner) scan(r row) *line {
	l := &line{row: r, time: noTime, pattern: unknown}
	var words, allWords []byte
	atStart := true
	for rest := squeeze(colourCode().ReplaceAllString(r.text, "")); rest != ""; {
		word := firstWord(rest)
		length := len(word)
		time, timeLength := timeAt(rest)
		body, nameLength := s.nameAt(rest, word)
		n, numberLength := numberAt(rest)
		switch {
		case timeLength > 0 && l.time == noTime && (atStart || nameLength < timeLength):
			length = timeLength
			l.time = time
			l.startsWithTime = atStart
			words, allWords = appendWord(words, "time"), appendWord(allWords, "time")
		case nameLength > numberLength:
			length = nameLength
			allWords = appendWord(allWords, body.text)
			if !r.cut || length < len(rest) || !s.beginsAnother(body) {
				l.names = append(l.names, body)
				l.mention(body, atStart)
			}
		case numberLength > 0 && r.cut && strings.HasPrefix(".", rest[numberLength:]):
			length = len(rest)
		case numberLength > nameLength && atStart && n.isTime() && strings.IndexAny(rest, ":]") == numberLength:
			length = numberLength
			l.time = int(n.value) // as in "5:" or "[5]"
		case numberLength > 0:
			length = numberLength
			l.numbers = append(l.numbers, n)
			if nameLength == numberLength {
				l.mention(body, atStart)
			}
		case strings.ContainsFunc(word, inWord):
			length = len(rest) - len(strings.TrimPrefix(rest[length:], "'s"))
			words, allWords = appendWord(words, word), appendWord(allWords, word)
		default: // a space or a mark
			rest = rest[length:]
			continue
		}
		rest = strings.TrimPrefix(rest[length:], " ")
		atStart = false
	}
	l.words, l.allWords = string(words), string(allWords)
	slices.SortStableFunc(l.names, func(a, b name) int { return a.kind - b.kind })
	return l
}

func (l *line) mention(n name, atStart bool) {
	l.mentions = append(l.mentions, n)
	l.startsWithName = l.startsWithName || atStart
}

func appendWord(words []byte, word string) []byte {
	return append(append(words, ' '), strings.ToLower(word)...)
}

// nameAt returns the longest name that text starts with, given its first word.
func (s *scanner) nameAt(text, word string) (found name, length int) {
	for end := min(len(text), s.longest[strings.ToLower(word)]); end > 0; end-- {
		last, _ := utf8.DecodeLastRuneInString(text[:end])
		next, _ := utf8.DecodeRuneInString(text[end:])
		if inWord(last) && inWord(next) {
			continue
		}
		if found, ok := s.exact[text[:end]]; ok {
			return found, end
		}
		if found, ok := s.lowerCase[strings.ToLower(text[:end])]; ok {
			return found, end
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
	if digits := strings.TrimPrefix(text, "-"); digits == "" || digits[0] < '0' || digits[0] > '9' {
		return n, 0
	}
	parts := numeral().FindStringSubmatch(text)
	whole, fraction, exponent := parts[0], parts[1], parts[2]
	n.value, _ = strconv.ParseFloat(whole, 64) // too large is infinite, which agrees with nothing
	n.decimals = len(fraction)
	if exponent != "" {
		n.decimals = 15
	}
	return n, len(whole)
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
	_, first := utf8.DecodeRuneInString(text)
	return text[:max(first, len(text)-len(strings.TrimLeftFunc(text, inWord)))]
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
