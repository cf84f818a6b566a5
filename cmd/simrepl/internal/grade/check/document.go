package check

import (
	"slices"
	"strconv"
	"strings"

	"simrepl/sim"
)

// A document is an output as results: what it says, whatever its words.
type document struct {
	roster   []item
	records  []*record // the last is empty, to hold the hints after all the others
	listings []*listing
	used     map[int]bool // the numbers of the rows that are surely results
	lastTime int
	ended    bool
}

// An item is a line of a record or list, and the group that it is in.
type item struct {
	*line
	label string
	whole bool
}

// A record is one event.
type record struct {
	kind, outcome string // kind is "" for a line in unknown words
	time          int
	lines         []item // its head, then its details

	// Of an ending: the items of its lists, and the lists that it calls empty.
	items, empty []item

	// Hints are the lines just before it that may tell of events, or be
	// debugging prints. Each can stand for an event, but none has to.
	hints []*record
}

func (r *record) head() *line { return r.lines[0].line }

// A listing gives the moving bodies at some time.
type listing struct {
	heading *line
	early   bool // it may have been printed before the step of that time, not after
	items   []item
}

// A reader reads outputs into documents. The student's and ours go through the same one.
type reader struct {
	*scanner
	patterns []*pattern
	learned  map[string]*pattern // by shape: the lines of a rules file's own wording
}

func newReader(w *sim.World) *reader {
	return &reader{newScanner(w), patterns(w.Game()), map[string]*pattern{}}
}

func (r *reader) classify(l *line) (p *pattern, learned bool) {
	if p := r.learned[l.shape()]; p != nil {
		return p, true
	}
	if hasStem(l.words, "debug|dbg") {
		return nil, false
	}
	for _, words := range slices.Compact([]string{l.words, l.allWords}) {
		for _, p := range r.patterns {
			if p.matches(l, words) {
				return p, false
			}
		}
	}
	return nil, false
}

// A parse is a document in the making.
type parse struct {
	document
	hints   []*record
	open    *record  // that details join
	listing *listing // that statuses join
	section string   // of the ending
	begun   bool     // the roster is over
}

// read reads rows, of which the last may be cut short. It gives up if the meter, which may be nil, says so.
func (r *reader) read(rows []row, cut bool, meter sim.Meter) (*document, error) {
	p := &parse{document: document{used: map[int]bool{}}}
	for i, row := range rows {
		if meter != nil {
			if err := meter.Spend(len(row.text)); err != nil {
				return nil, err
			}
		}
		last := cut && i == len(rows)-1
		l := r.scan(row, last)
		found, learned := r.classify(l)
		if last && found != nil && found.whole {
			continue
		}
		p.take(l, found, learned)
	}
	p.add(&record{time: noTime})
	p.promoteHints()
	return &p.document, nil
}

func (r *reader) readRows(rows []row) *document {
	d, _ := r.read(rows, false, nil) // only a meter fails
	return d
}

func (p *parse) take(l *line, found *pattern, learned bool) {
	if p.listing != nil && found != nil && found.role == status {
		p.listing.items, p.used[l.number] = append(p.listing.items, item{line: l}), true
		return
	} else if p.listing != nil && len(p.listing.items) > 0 {
		p.listing = nil
	}
	switch {
	case found != nil && found.role == ending:
		p.takeEnding(l, found)
	case found != nil && found.role == head:
		p.takeHead(l, found, learned)
	case p.open != nil && p.open.kind == finishKind:
		p.takeInEnding(l, found)
	case found == nil:
		p.takeUnknown(l)
	case found.role == census:
		p.listing, p.open, p.begun = &listing{heading: l, early: !hasStem(l.words, "end|after")}, nil, true
		p.listings, p.used[l.number] = append(p.listings, p.listing), true
	case !p.begun && (found.role == entry || found.role == status && l.time <= 0):
		p.takeEntry(l, found)
	case found.role == detail || found.role == status:
		p.takeDetail(l, found)
	}
}

func (p *parse) add(r *record) {
	r.hints, p.hints = p.hints, nil
	p.records, p.lastTime = append(p.records, r), max(p.lastTime, r.time)
}

func (p *parse) addHint(r *record) {
	p.hints, p.lastTime = append(p.hints, r), max(p.lastTime, r.time)
}

func (p *parse) takeHead(l *line, found *pattern, learned bool) {
	r := &record{kind: found.kind, time: l.time, lines: []item{{line: l}}}
	switch {
	case isPrint(r.kind):
		p.add(r)
		p.used[l.number] = true
	case learned || l.formal && len(l.mentions) >= found.names && len(l.numbers) >= found.numbers:
		p.add(r)
		p.open, p.listing, p.begun, p.used[l.number] = r, nil, true, true
	default:
		if p.addHint(r); p.open == nil || p.open.time != r.time {
			p.open = r
		}
	}
}

func (p *parse) takeUnknown(l *line) {
	if l.time != noTime && len(l.mentions) > 0 {
		p.addHint(&record{time: l.time, lines: []item{{line: l}}})
	}
}

func (p *parse) takeDetail(l *line, found *pattern) {
	to := p.open
	if n := len(p.hints); n > 0 && (to == nil || to.kind != found.kind || to.time != p.hints[n-1].time) {
		if last := p.hints[n-1]; last.kind == "" && last.lines[len(last.lines)-1].number == l.number-1 {
			to = last
		}
	}
	if to == nil || to.kind != "" && to.kind != found.kind ||
		timesDiffer(l.time, to.time) && (found.role == status || to.head().number != l.number-1) {
		p.takeUnknown(l)
		return
	}
	to.lines, p.used[l.number] = append(to.lines, item{line: l, label: found.label}), true
}

func timesDiffer(a, b int) bool { return a != b && a != noTime && b != noTime }

func (p *parse) takeEntry(l *line, found *pattern) {
	label := found.label
	if found.role == entry && found.kind != "" { // it describes the last entry of that kind
		for _, owner := range slices.Backward(p.roster) {
			if owner.label == found.kind {
				label += " of " + owner.mentions[0].text
				break
			}
		}
	} else if l.leads {
		label += strconv.Itoa(int(l.mentions[0].kind))
	}
	p.roster, p.used[l.number] = append(p.roster, item{l, label, found.whole}), true
}

func (p *parse) takeEnding(l *line, found *pattern) {
	if len(l.numbers) == 0 && hasStem(l.words, "no collision") {
		l.numbers = []number{{}}
	}
	if p.open == nil || p.open.kind != finishKind || p.open.outcome != found.label {
		p.open = &record{kind: finishKind, outcome: found.label, time: l.time, lines: []item{{line: l}}}
		p.add(p.open)
	}
	p.section, p.listing, p.begun, p.ended, p.used[l.number] = "", nil, true, true, true
	if hasStem(l.words, "remain|surviv") { // the list starts on the same line
		p.section = "remaining"
		p.takeNames(l)
		l.facts = facts{}
	} else if found.label == "pigs" {
		p.section = "remaining"
	}
}

func (p *parse) takeInEnding(l *line, found *pattern) {
	switch {
	case found != nil && found.role == nobody:
		p.section, p.used[l.number] = "", true
		p.open.empty = append(p.open.empty, item{line: l, label: found.label})
	case found != nil && found.role == section:
		p.section, p.used[l.number] = found.label, true
		p.takeNames(l)
	case found != nil && found.role == status && p.section != "caught":
		p.open.items, p.used[l.number] = append(p.open.items, item{line: l, label: "alive"}), true
	case p.section != "" && l.time == noTime && !hasStem(l.words, "debug|dbg"):
		p.takeNames(l)
	}
}

// takeNames lists each body that a line of the ending names.
func (p *parse) takeNames(l *line) {
	mentions := l.mentions
	if len(mentions) > 0 && hasStem(l.allWords, "rick of") { // what follows him is his board
		mentions = mentions[:1]
		if found := slices.IndexFunc(l.mentions, func(n name) bool { return !strings.EqualFold(n.text, "rick") }); found > 0 {
			mentions = l.mentions[found : found+1]
		}
	} else if len(l.names)+len(l.numbers) > len(mentions) || !l.leads && !strings.ContainsAny(l.text, ":[") {
		return // it says more than who
	} else if _, list, ok := strings.Cut(l.text, ":"); ok && isBlank(list) {
		return // a heading, in which a word happens to be a name
	}
	for _, n := range mentions {
		one := &line{row: l.row, time: noTime, facts: facts{names: []name{n}}}
		p.open.items, p.used[l.number] = append(p.open.items, item{line: one, label: p.section}), true
	}
}

// promoteHints makes records of the hints that name their kind, if no event is told more formally.
func (d *document) promoteHints() {
	if slices.ContainsFunc(d.records, func(r *record) bool { return r.kind != "" && r.kind != finishKind && !isPrint(r.kind) }) {
		return
	}
	var records, hints []*record
	for _, r := range d.records {
		informal := r.hints
		for _, hint := range informal {
			if hint.kind == "" || len(hint.lines) == 1 && len(hint.head().numbers) < 2 {
				hints = append(hints, hint)
				continue
			}
			hint.hints, hints, d.used[hint.head().number] = hints, nil, true
			records = append(records, hint)
		}
		r.hints, hints = hints, nil
		records = append(records, r)
	}
	d.records = records
}

// events returns the records without the empty last one.
func (d *document) events() []*record { return d.records[:len(d.records)-1] }

// drop takes out the records of kinds that are not to be compared.
func (d *document) drop(unwanted func(kind string) bool) {
	d.records = slices.DeleteFunc(d.records, func(r *record) bool { return r.kind != "" && unwanted(r.kind) })
}
