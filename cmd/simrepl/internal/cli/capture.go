package cli

import (
	"bufio"
	"io"
)

// Capture returns a Host for runs that the user does not see. It shares h's
// limits and file policy, has a Lua state of its own, reads from in and prints
// to out. Call done to release it.
func (h *Host) Capture(in *bufio.Reader, out io.Writer) (quiet *Host, done func()) {
	quiet = &Host{
		Env: h.Env, In: in, Err: io.Discard, Meter: h.Meter, Files: h.Files,
		Out: &Output{buffer: bufio.NewWriter(out), failed: h.Meter.Interrupt},
	}
	return quiet, func() {
		if quiet.lua != nil {
			quiet.lua.Close()
		}
	}
}
