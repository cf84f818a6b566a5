package check

import (
	"slices"
	"strconv"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/sim"
)

// A reader reads outputs into documents. The student's and ours go through the same one.
type reader struct {
	*scanner
	*description
	learned map[string]*pattern // by shape: the lines of the wording that the description lacks
}

// newReader returns a reader that knows the names of w's bodies.
func newReader(lab *misread.Lab, w *sim.World) (*reader, error) {
	d, err := loadDescription(lab)
	return &reader{scanner: newScanner(w), description: d, learned: map[string]*pattern{}}, err
}

// unknown is the pattern of a line that has no other.
var unknown = &pattern{}

func (r *reader) classify(l *line) (p *pattern, learned bool) {
	if p := r.learned[l.shape()]; p != nil {
		return p, true
	}
	if saysDebug(l) {
		return unknown, false
	}
	for _, words := range slices.Compact([]string{l.words, l.allWords}) {
		for i := range r.Patterns {
			if p := &r.Patterns[i]; p.matches(l, words) {
				return p, false
			}
		}
	}
	return unknown, false
}

func saysDebug(l *line) bool { return hasStem(l.words, "debug|dbg") }

// readOutput reads a student's output, and gives up if the meter says so.
func (r *reader) readOutput(o *output, meter sim.Meter) (*document, error) {
	p := r.newParser()
	for i, row := range o.rows {
		if err := meter.Spend(len(row.text)); err != nil {
			return nil, err
		}
		p.take(row, o.unfinished && i == len(o.rows)-1)
	}
	return p.finish(), nil
}

// readRows reads what a run printed.
func (r *reader) readRows(rows []row) *document {
	p := r.newParser()
	for _, row := range rows {
		p.take(row, false)
	}
	return p.finish()
}

// A parser holds a document in the making.
type parser struct {
	*reader
	document
	unsure     []*record // since the last record
	open       *record   // that details join
	listing    *listing  // that statuses join
	list       *pattern  // that began the list of the ending that names join
	pastRoster bool
}

func (r *reader) newParser() *parser {
	return &parser{reader: r, document: document{used: map[int]bool{}}, list: unknown}
}

func (p *parser) finish() *document {
	p.add(&record{time: noTime})
	p.trustUnsure()
	return &p.document
}

func (p *parser) use(l *line) { p.used[l.number] = true }

func (p *parser) add(r *record) {
	r.unsure = p.unsure
	p.unsure = nil
	p.records = append(p.records, r)
	p.lastTime = max(p.lastTime, r.time)
}

func (p *parser) addUnsure(r *record) {
	p.unsure = append(p.unsure, r)
	p.lastTime = max(p.lastTime, r.time)
}

// begin adds a record to which the next lines belong.
func (p *parser) begin(r *record) {
	p.add(r)
	p.open = r
	p.listing = nil
	p.pastRoster = true
}

func (p *parser) inEnding() bool { return p.open != nil && p.open.kind == finishKind }

// take reads the next row, which may be cut short.
func (p *parser) take(r row, cut bool) {
	l := p.scanCut(r, cut)
	found, learned := p.classify(l)
	if cut && found.AllNumbers {
		return
	}
	if p.listing != nil && found.Role == roleStatus {
		p.listing.items = append(p.listing.items, item{line: l})
		p.use(l)
		return
	}
	if p.listing != nil && len(p.listing.items) > 0 {
		p.listing = nil
	}
	inRoster := found.Role == roleCount || found.Role == rolePlace || found.Role == roleEntry ||
		found.Role == roleStatus && l.time <= 0
	switch {
	case found.Role == roleEnding:
		p.takeEnding(l, found)
	case found.Role == roleEvent:
		p.takeEvent(l, found, learned)
	case p.inEnding():
		p.takeInEnding(l, found)
	case found == unknown:
		p.takeUnknown(l)
	case found.Role == roleListing:
		p.takeListing(l)
	case inRoster && !p.pastRoster:
		p.takeEntry(l, found)
	case found.Role == roleDetail || found.Role == roleStatus:
		p.takeDetail(l, found)
	}
}

func (p *parser) takeEvent(l *line, found *pattern, learned bool) {
	r := newRecord(found.Kind, l)
	switch {
	case isPrint(r.kind):
		p.add(r)
		p.use(l)
	case learned || l.startsWithTime && found.isComplete(l):
		p.begin(r)
		p.use(l)
	default:
		p.addUnsure(r)
		if p.open == nil || p.open.time != r.time {
			p.open = r
		}
	}
}

func (p *parser) takeUnknown(l *line) {
	if l.time != noTime && len(l.mentions) > 0 {
		p.addUnsure(newRecord("", l))
	}
}

func (p *parser) takeListing(l *line) {
	p.listing = &listing{heading: l, mayBeEarly: !hasStem(l.words, "end|after")}
	p.listings = append(p.listings, p.listing)
	p.open = nil
	p.pastRoster = true
	p.use(l)
}

func (p *parser) takeDetail(l *line, found *pattern) {
	owner := p.ownerOfDetail(l, found.Kind)
	if owner == nil {
		p.takeUnknown(l)
		return
	}
	// Just under its event, a detail with another time is a wrong result. Elsewhere it is a debugging print.
	justUnder := found.Role == roleDetail && owner.head().number == l.number-1
	if timesDiffer(l.time, owner.time) && !justUnder {
		p.takeUnknown(l)
		return
	}
	owner.lines = append(owner.lines, item{line: l, label: found.Label})
	p.use(l)
}

// ownerOfDetail returns the open record of a kind, or the line in unknown words that comes just before l, or nil.
func (p *parser) ownerOfDetail(l *line, kind string) *record {
	if len(p.unsure) > 0 {
		last := p.unsure[len(p.unsure)-1]
		openFits := p.open != nil && p.open.kind == kind && p.open.time == last.time
		if !openFits && last.kind == "" && last.lastLine().number == l.number-1 {
			return last
		}
	}
	if p.open != nil && p.open.kind == kind {
		return p.open
	}
	return nil
}

func timesDiffer(a, b int) bool { return a != b && a != noTime && b != noTime }

// takeEntry adds a line to the roster. Its group is that of the entry that it
// goes on from, or of the kind of body that it starts with.
func (p *parser) takeEntry(l *line, found *pattern) {
	label := found.Label
	if found.Of != "" {
		for _, owner := range slices.Backward(p.roster) {
			if owner.label == found.Of && len(owner.mentions) > 0 {
				label += " of " + owner.mentions[0].text
				break
			}
		}
	} else if l.startsWithName {
		label += strconv.Itoa(l.mentions[0].kind)
	}
	p.roster = append(p.roster, item{line: l, label: label, allNumbers: found.AllNumbers})
	p.use(l)
}

func (p *parser) takeEnding(l *line, found *pattern) {
	if len(l.numbers) == 0 && hasStem(l.words, p.Zero) {
		l.numbers = []number{{value: 0}}
	}
	if !p.inEnding() || p.open.outcome != found.Label {
		p.begin(newRecord(finishKind, l))
		p.open.outcome = found.Label
		p.open.nobodyLeft = found.NobodyLeft
	}
	p.ended = true
	p.list = found
	p.use(l)
	for i := range p.Patterns {
		if heading := &p.Patterns[i]; heading.Inline && heading.matches(l, l.words) {
			p.list = heading
			p.takeNames(l)
			l.facts = facts{}
			break
		}
	}
}

func (p *parser) takeInEnding(l *line, found *pattern) {
	switch {
	case found.Role == roleNobody:
		p.list = unknown
		p.open.emptyLists = append(p.open.emptyLists, item{line: l, label: found.List})
		p.use(l)
	case found.Role == roleHeading:
		p.list = found
		p.takeNames(l)
		p.use(l)
	case found.Role == roleStatus && !p.list.NamesOnly:
		p.open.listed = append(p.open.listed, item{line: l, label: found.List})
		p.use(l)
	case p.list.List != "" && l.time == noTime && !saysDebug(l):
		p.takeNames(l)
	}
}

// takeNames adds each body that a line lists to the ending's present list.
func (p *parser) takeNames(l *line) {
	for _, n := range p.listedIn(l) {
		one := &line{row: l.row, time: noTime, facts: facts{names: []name{n}}}
		p.open.listed = append(p.open.listed, item{line: one, label: p.list.List})
		p.use(l)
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
