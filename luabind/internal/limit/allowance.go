package limit

import "errors"

// ErrAllowance is the error of work that used up what Meter.Within allowed it.
var ErrAllowance = errors.New("it ran for too long")

// Within calls do with at most the given number of instructions, and returns
// how many it took. They count towards the run's own limit, but using them up
// stops only do, with ErrAllowance.
func (m *Meter) Within(allowance int64, do func() error) (spent int64, err error) {
	held := max(m.left-allowance, 0)
	m.left -= held
	before := m.left
	err = do()
	spent = before - m.left
	m.left += held

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stop != nil && m.stop.Reason == OutOfInstructions && held > 0 && m.left >= 0 {
		m.forgetStop()
		return spent, ErrAllowance
	}
	return spent, err
}
