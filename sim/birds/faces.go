package birds

import (
	"simrepl/sim/geom"
	"simrepl/sim/scene"
)

var (
	white       = scene.RGB(0xffffff)
	black       = scene.RGB(0x14181f)
	paleGreen   = scene.RGB(0xa6ebcd)
	darkGreen   = scene.RGB(0x14624b)
	poppedGreen = scene.Green.In(scene.Soft)
)

var birdFace = &scene.Face{Turns: true, Parts: []scene.FacePart{
	{ // beak
		Kind: scene.Polygon, Points: []geom.Point{{X: 0.98, Y: 0.1}, {X: 0.3, Y: -0.08}, {X: 0.3, Y: 0.46}},
		Fill: scene.Yellow, Stroke: black, Width: 1.0 / 18,
	},
	{At: geom.Point{X: 0.14, Y: -0.36}, Radius: 0.29, Fill: white}, // eye
	{At: geom.Point{X: 0.22, Y: -0.34}, Radius: 0.14, Fill: black}, // pupil
}}

var pigFace = &scene.Face{Parts: []scene.FacePart{
	{ // snout
		Kind: scene.Line, Points: []geom.Point{{X: -0.14, Y: 0.24}, {X: 0.14, Y: 0.24}},
		Stroke: paleGreen, Width: 0.56,
	},
	{At: geom.Point{X: -0.16, Y: 0.24}, Radius: 0.09, Fill: darkGreen}, // left nostril, eye and pupil
	{At: geom.Point{X: -0.45, Y: -0.27}, Radius: 0.2, Fill: white},
	{At: geom.Point{X: -0.42, Y: -0.26}, Radius: 0.1, Fill: black},
	{At: geom.Point{X: 0.16, Y: 0.24}, Radius: 0.09, Fill: darkGreen}, // right nostril, eye and pupil
	{At: geom.Point{X: 0.45, Y: -0.27}, Radius: 0.2, Fill: white},
	{At: geom.Point{X: 0.42, Y: -0.26}, Radius: 0.1, Fill: black},
}}

var poppedFace = &scene.Face{Parts: []scene.FacePart{
	poppedLine(geom.Point{X: -0.53, Y: -0.38}, geom.Point{X: -0.23, Y: -0.08}), // a cross for the left eye
	poppedLine(geom.Point{X: -0.53, Y: -0.08}, geom.Point{X: -0.23, Y: -0.38}),
	poppedLine(geom.Point{X: 0.23, Y: -0.38}, geom.Point{X: 0.53, Y: -0.08}), // and one for the right
	poppedLine(geom.Point{X: 0.23, Y: -0.08}, geom.Point{X: 0.53, Y: -0.38}),
	poppedLine(geom.Point{X: -0.25, Y: 0.4}, geom.Point{X: 0.25, Y: 0.4}), // mouth
}}

func poppedLine(from, to geom.Point) scene.FacePart {
	return scene.FacePart{Kind: scene.Line, Points: []geom.Point{from, to}, Stroke: poppedGreen, Width: 1.0 / 9}
}
