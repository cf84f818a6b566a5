package sim

import "math"

// TakeNoCheckpoints is the baseline for the cost of history.
func (w *World) TakeNoCheckpoints() {
	w.recordEdits()
	w.recorder.nextLook = math.MaxInt
}
