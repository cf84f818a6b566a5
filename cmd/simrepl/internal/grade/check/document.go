package check

import "slices"

const finishKind = "finish"

// A document is an output as results: what it says, whatever its words.
type document struct {
	roster   []item
	records  []*record // the last is empty, to hold the unsure ones after all the others
	listings []*listing
	used     map[int]bool // the numbers of the rows that are surely results
	lastTime int
	ended    bool
}

// An item is a line of a record or list, and the group that it is in.
type item struct {
	*line
	label      string
	allNumbers bool // a number too few or too many is a wrong result
}

// A record is one event.
type record struct {
	kind  string // "" for a line in unknown words
	time  int
	lines []item // its head, then its details

	// Unsure are the lines just before it that may tell of events, or be
	// debugging prints. Each can stand for an event, but none has to.
	unsure []*record

	// Of an ending:
	outcome    string // "" if it states none
	listed     []item // the bodies in its lists
	emptyLists []item // the lines that call a list empty
	nobodyLeft bool   // its outcome leaves no body to list
}

func newRecord(kind string, head *line) *record {
	return &record{kind: kind, time: head.time, lines: []item{{line: head}}}
}

func (r *record) head() *line     { return r.lines[0].line }
func (r *record) lastLine() *line { return r.lines[len(r.lines)-1].line }

// A listing gives the moving bodies at some time.
type listing struct {
	heading    *line
	mayBeEarly bool // it may have been printed before the step of that time, not after
	items      []item
}

// events returns the records without the empty last one.
func (d *document) events() []*record { return d.records[:len(d.records)-1] }

// drop takes out the records of kinds that are not to be compared.
func (d *document) drop(unwanted func(kind string) bool) {
	d.records = slices.DeleteFunc(d.records, func(r *record) bool { return r.kind != "" && unwanted(r.kind) })
}

// trustUnsure makes records of the unsure lines that name their kind, if no event is told more plainly.
func (d *document) trustUnsure() {
	isEvent := func(r *record) bool { return r.kind != "" && r.kind != finishKind && !isPrint(r.kind) }
	if slices.ContainsFunc(d.records, isEvent) {
		return
	}
	var records []*record
	for _, r := range d.records {
		var stillUnsure []*record
		for _, u := range r.unsure {
			if u.kind == "" || len(u.lines) == 1 && len(u.head().numbers) < 2 {
				stillUnsure = append(stillUnsure, u)
				continue
			}
			u.unsure = stillUnsure
			stillUnsure = nil
			d.used[u.head().number] = true
			records = append(records, u)
		}
		r.unsure = stillUnsure
		records = append(records, r)
	}
	d.records = records
}
