// Package terminal draws scenes with Braille dots and text.
package terminal

import "simrepl/sim/render/internal/draw"

// A Screen draws the successive frames of one world.
type Screen = draw.Terminal
