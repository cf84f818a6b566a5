package geom

// meterBatch is how many units of work are reported at a time.
const meterBatch = 1024

// A meter reports work to a caller who may call it off. The zero meter never runs out.
type meter struct {
	spend func(units int) error
	owed  int
	err   error // why it ran out
}

// charge counts units of work and reports whether work may go on.
func (m *meter) charge(units int) bool {
	if m.owed += units; m.owed >= meterBatch {
		m.settle()
	}
	return m.err == nil
}

// tick is charge for pass i of a loop that is too light to count at every pass.
func (m *meter) tick(i int) bool { return i%(16*meterBatch) != 16*meterBatch-1 || m.charge(meterBatch) }

// settle reports the work counted so far.
func (m *meter) settle() {
	if m.spend != nil && m.err == nil {
		m.err = m.spend(m.owed)
	}
	m.owed = 0
}
