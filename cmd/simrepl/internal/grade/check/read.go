package check

import (
	"slices"
	"strconv"
	"strings"
)

// The kinds of record, besides those of the game's events.
const (
	rosterKind  = "roster"
	listingKind = "listing:" // no event is called so
	finishKind  = "finish"

	// printKind starts the kind of a line that heads no event and that no pattern
	// knows, such as one that a rules file prints. Each shape is a kind of its own.
	printKind = "print:"
)

// A record is the roster, an event, a listing of the moving bodies, or the ending.
type record struct {
	*line         // its head
	kind  string  // "" for a line in unknown words
	items []*line // an event's details, or the bodies that the others list

	// Unsure are the lines just before it that may tell of events, or be
	// debugging prints. Each can stand for an event, but none has to.
	unsure []*record

	emptyLists map[string]*line // the lines of an ending that call a list empty
}

func newRecord(kind string, head *line) *record {
	head.owner = &record{line: head, kind: kind}
	return head.owner
}

func (r *record) isPrint() bool { return strings.HasPrefix(r.kind, printKind) }

// A document is an output as results: what it says, whatever its words.
type document struct {
	roster   *record
	events   []*record
	listings []*record
	unsure   []*record    // after the last event
	used     map[int]bool // the numbers of the rows that are surely results
	ended    bool
}

// A reader reads outputs into documents. The student's and ours go through the same one.
type reader struct {
	*scanner
	*description
	learned map[string]*pattern // by shape: the lines of the wording that the description lacks
}

// classify returns the first pattern that a line matches, or unknown.
func (r *reader) classify(l *line) *pattern {
	if p := r.learned[l.shape()]; p != nil {
		return p
	}
	if l.saysDebug() {
		return unknown
	}
	for _, words := range slices.Compact([]string{l.words, l.allWords}) {
		for _, p := range r.Patterns {
			if p.matches(l, words) {
				return p
			}
		}
	}
	return unknown
}

func (l *line) saysDebug() bool { return hasStem(l.words, "debug|dbg") }

// read reads rows, until stop says that it has taken too long. If no line tells
// of an event plainly, as "Time 5: ..." does, it trusts those that have an event's words and facts.
func (r *reader) read(rows []row, stop func(row) bool) *document {
	p := r.parse(rows, stop, false)
	isPlain := func(e *record) bool { return e.kind != finishKind && !e.isPrint() }
	if p.doubted && !slices.ContainsFunc(p.events, isPlain) {
		p = r.parse(rows, stop, true)
	}
	return &p.document
}

func never(row) bool { return false }

// A parser holds a document in the making.
type parser struct {
	*reader
	document
	trusting bool     // of lines that tell of events, though not plainly
	doubted  bool     // it has taken such a line for unsure
	open     *record  // that the next lines may join
	list     *pattern // that began the list of the ending that names join
}

func (r *reader) parse(rows []row, stop func(row) bool, trusting bool) *parser {
	roster := newRecord(rosterKind, &line{})
	p := &parser{reader: r, document: document{roster: roster, used: map[int]bool{}}, trusting: trusting, open: roster}
	for _, row := range rows {
		if stop(row) {
			break
		}
		l := r.scan(row)
		l.pattern = r.classify(l)
		p.take(l)
	}
	return p
}

func (p *parser) take(l *line) {
	role := l.pattern.Role
	if p.open.kind == listingKind && len(p.open.items) > 0 && role != roleStatus {
		p.open = newRecord("", &line{time: noTime}) // the listing is over
	}
	isEntry := role == roleCount || role == rolePlace || role == roleEntry || role == roleStatus && l.time <= 0
	switch {
	case l.cut && l.pattern.AllNumbers: // it may have had more
	case role == roleEnding:
		p.takeEnding(l)
	case role == roleEvent:
		p.takeEvent(l)
	case p.open.kind == finishKind:
		p.takeInEnding(l)
	case role == roleListing:
		p.open = newRecord(listingKind, l)
		p.listings = append(p.listings, p.open)
		p.used[l.number] = true
	case p.open.kind == listingKind && role == roleStatus:
		p.join(p.open, l, "")
	case p.open.kind == rosterKind && isEntry:
		p.join(p.roster, l, p.groupOfEntry(l))
	case (role == roleDetail || role == roleStatus) && p.ownerOfDetail(l) != nil:
		p.join(p.ownerOfDetail(l), l, l.pattern.Label)
	case l.time != noTime && len(l.mentions) > 0:
		p.unsure = append(p.unsure, newRecord("", l))
	}
}

func (p *parser) join(owner *record, l *line, group string) {
	l.owner = owner
	l.group = group
	owner.items = append(owner.items, l)
	p.used[l.number] = true
}

func (p *parser) addEvent(r *record) {
	r.unsure = p.unsure
	p.unsure = nil
	p.events = append(p.events, r)
	p.used[r.number] = true
	if !r.isPrint() {
		p.open = r
	}
}

func (p *parser) takeEvent(l *line) {
	r := newRecord(l.pattern.Kind, l)
	complete := l.pattern.isComplete(l)
	if l.pattern.learned || l.startsWithTime && complete || p.trusting && (complete || len(l.numbers) >= 2) {
		p.addEvent(r)
		return
	}
	p.doubted = true
	p.unsure = append(p.unsure, r)
	if p.open.time != r.time {
		p.open = r
	}
}

// ownerOfDetail returns the open event, or one in unknown words that comes just before l, or nil.
func (p *parser) ownerOfDetail(l *line) *record {
	openFits := p.open.kind == l.pattern.Kind
	owner := p.open
	if len(p.unsure) > 0 {
		last := p.unsure[len(p.unsure)-1]
		if last.kind == "" && last.number+len(last.items) == l.number-1 && (!openFits || p.open.time != last.time) {
			owner = last
		}
	}
	// Just under its event, a detail with another time is a wrong result. Elsewhere it is a debugging print.
	justUnder := l.pattern.Role == roleDetail && owner.number == l.number-1
	if owner == p.open && !openFits || timesDiffer(l.time, owner.time) && !justUnder {
		return nil
	}
	return owner
}

// groupOfEntry tells a line of the roster by the entry that it goes on from, or the kind of body that it starts with.
func (p *parser) groupOfEntry(l *line) string {
	if l.pattern.Of != "" {
		for _, earlier := range slices.Backward(p.roster.items) {
			if earlier.pattern.Label == l.pattern.Of && len(earlier.mentions) > 0 {
				return l.pattern.Label + " of " + earlier.mentions[0].text
			}
		}
	} else if l.startsWithName {
		return l.pattern.Label + strconv.Itoa(l.mentions[0].kind)
	}
	return l.pattern.Label
}

func (p *parser) takeEnding(l *line) {
	if len(l.numbers) == 0 && hasStem(l.words, p.Zero) {
		l.numbers = []number{{value: 0}}
	}
	if p.open.kind != finishKind || p.open.pattern.Label != l.pattern.Label {
		p.addEvent(newRecord(finishKind, l))
		p.open.emptyLists = map[string]*line{}
	}
	p.ended = true
	p.list = l.pattern
	p.used[l.number] = true
	for _, heading := range p.Patterns {
		if heading.Inline && heading.matches(l, l.words) {
			p.list = heading
			p.takeNames(l)
			l.names, l.numbers, l.mentions = nil, nil, nil
			break
		}
	}
}

func (p *parser) takeInEnding(l *line) {
	switch role := l.pattern.Role; {
	case role == roleNobody:
		l.owner = p.open
		p.list = unknown
		p.open.emptyLists[l.pattern.List] = l
	case role == roleHeading:
		p.list = l.pattern
		p.takeNames(l)
	case role == roleStatus && !p.list.NamesOnly:
		p.join(p.open, l, l.pattern.List)
	case p.list.List != "" && l.time == noTime && !l.saysDebug():
		p.takeNames(l)
	}
}

// takeNames adds each body that a line lists to the ending's present list.
func (p *parser) takeNames(l *line) {
	for _, n := range p.listedIn(l) {
		p.join(p.open, &line{row: l.row, time: noTime, names: []name{n}, pattern: unknown}, p.list.List)
	}
}

// listedIn returns the bodies that a line of an ending lists.
func (d *description) listedIn(l *line) []name {
	if len(l.mentions) > 0 && hasStem(l.allWords, d.Title) { // the names after the first say where it is
		pastTitle := func(n name) bool { return !slices.Contains(strings.Fields(d.Title), strings.ToLower(n.text)) }
		first := max(slices.IndexFunc(l.mentions, pastTitle), 0)
		return l.mentions[first : first+1]
	}
	saysMore := len(l.names)+len(l.numbers) > len(l.mentions)
	isSentence := !l.startsWithName && !strings.ContainsAny(l.text, ":[")
	_, afterColon, hasColon := strings.Cut(l.text, ":")
	isHeading := hasColon && isBlank(afterColon) // in which a word happens to be a name
	if saysMore || isSentence || isHeading {
		return nil
	}
	return l.mentions
}
