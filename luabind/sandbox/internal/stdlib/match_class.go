package stdlib

import "strings"

// inClass reports whether c matches the escape %class.
func inClass(c, class byte) bool {
	letter := 'a' <= c|0x20 && c|0x20 <= 'z'
	digit := '0' <= c && c <= '9'
	var in bool
	switch class | 0x20 {
	case 'a':
		in = letter
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = digit
	case 'l':
		in = 'a' <= c && c <= 'z'
	case 'p':
		in = '!' <= c && c <= '~' && !letter && !digit
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = 'A' <= c && c <= 'Z'
	case 'w':
		in = letter || digit
	case 'x':
		in = digit || 'a' <= c|0x20 && c|0x20 <= 'f'
	case 'z':
		in = c == 0
	default:
		return c == class
	}
	return in == (class >= 'a') // a capital letter means the opposite
}

// inSet reports whether c matches a set, given without its brackets.
func inSet(c byte, set string) bool {
	wanted := set[0] != '^'
	if !wanted {
		set = set[1:]
	}
	for set != "" {
		var in bool
		switch {
		case set[0] == '%':
			// A percent sign can come last only after a range took the one before it.
			class := byte(']')
			if len(set) > 1 {
				class = set[1]
			}
			in = inClass(c, class)
			set = set[min(2, len(set)):]
		case len(set) > 2 && set[1] == '-':
			in = set[0] <= c && c <= set[2]
			set = set[3:]
		default:
			in = set[0] == c
			set = set[1:]
		}
		if in {
			return wanted
		}
	}
	return !wanted
}

// inItem reports whether c matches an item: a dot, an escape, a set or a plain byte.
func inItem(c byte, item string) bool {
	switch item[0] {
	case '.':
		return true
	case '%':
		return inClass(c, item[1])
	case '[':
		return inSet(c, item[1:len(item)-1])
	default:
		return item[0] == c
	}
}

// cutItem splits off the item that pattern starts with.
func (m *matcher) cutItem(pattern string) (item, rest string) {
	switch pattern[0] {
	case '%':
		if len(pattern) < 2 {
			m.fail("malformed pattern (ends with '%')")
		}
		return pattern[:2], pattern[2:]
	case '[':
		first := len(pattern) - len(strings.TrimPrefix(pattern[1:], "^"))
		for i := first; i < len(pattern); i++ {
			if pattern[i] == '%' {
				i++
			} else if pattern[i] == ']' && i > first {
				return pattern[:i+1], pattern[i+1:]
			}
		}
		m.fail("malformed pattern (missing ']')")
	}
	return pattern[:1], pattern[1:]
}
