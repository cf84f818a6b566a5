// Package limit counts the time, instructions and memory of a run, and stops
// it when one runs out or the user interrupts.
package limit

import (
	"errors"
	"fmt"
	"time"
)

// DefaultMemory is the cap on live memory when Limits gives none.
const DefaultMemory = 1 << 30

// Limits bounds a run. A zero Timeout or MaxInstructions means no limit, and a
// zero MaxMemory means DefaultMemory.
type Limits struct {
	Timeout         time.Duration
	MaxInstructions int64
	MaxMemory       int64 // live bytes in the whole process
}

// A Reason says why a run was stopped.
type Reason int

// The reasons for a Stop.
const (
	Interrupted Reason = iota + 1 // Ctrl-C
	OutOfTime
	OutOfInstructions
	OutOfMemory
)

// ErrAllowance is the error of work that used up what Meter.Within allowed it.
var ErrAllowance = errors.New("it ran for too long")

// A Stop is the error of a run that was interrupted or passed a limit.
type Stop struct {
	Reason Reason
	Limits Limits // the limits that were in force
}

// Error names the limit and the flag that raises it.
func (s *Stop) Error() string {
	switch s.Reason {
	case OutOfTime:
		return fmt.Sprintf("time limit of %v reached (raise it with --timeout)", s.Limits.Timeout)
	case OutOfInstructions:
		most := s.Limits.MaxInstructions
		return fmt.Sprintf("limit of %d instructions reached (raise it with --max-instructions)", most)
	case OutOfMemory:
		return fmt.Sprintf("memory limit of %s reached (raise it with --max-memory)", formatSize(s.Limits.MaxMemory))
	default:
		return "interrupted"
	}
}

// ExitCode returns the status for the process: 130 for Ctrl-C, 3 for a limit.
func (s *Stop) ExitCode() int {
	if s.Reason == Interrupted {
		return 130
	}
	return 3
}

func formatSize(bytes int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); bytes%size == 0 {
			return fmt.Sprintf("%d %s", bytes/size, unit)
		}
	}
	return fmt.Sprintf("%d bytes", bytes)
}
