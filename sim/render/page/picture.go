package page

import (
	"math"

	"simrepl/sim/render/internal/picture"
	"simrepl/sim/render/internal/plane"
	"simrepl/sim/scene"
)

// A Picture is what the page paints. Its lengths are in whole tenths of a unit,
// which are short and quick to write. See assets/types.d.ts for the items.
type Picture struct {
	Width  int      `json:"width"`
	Height int      `json:"height"`
	Groups []group  `json:"groups"`
	Colors []color  `json:"colors"`
	Texts  []string `json:"texts"`
}

type group struct {
	Clip  box     `json:"clip"`
	Items [][]int `json:"items"`
}

type box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

type color struct {
	Light string `json:"light"`
	Dark  string `json:"dark"`
}

func tenths(length float64) int { return int(math.Round(10 * length)) }

func pack(p *picture.Picture) Picture {
	packed := Picture{Width: tenths(p.Size.X), Height: tenths(p.Size.Y), Texts: []string{}}
	colorIndexes := map[scene.Color]int{}
	indexOf := func(c scene.Color) int {
		index, known := colorIndexes[c]
		if !known {
			index = len(packed.Colors)
			colorIndexes[c] = index
			packed.Colors = append(packed.Colors, color{Light: picture.Light.CSS(c), Dark: picture.Dark.CSS(c)})
		}
		return index
	}
	indexOf(scene.None) // so that it is 0

	numbers := make([]int, 0, 16*p.Len()) // the block that items are cut from
	for _, g := range p.Groups {
		items := make([][]int, len(g.Items))
		for i := range g.Items {
			item := &g.Items[i]
			start := len(numbers)
			numbers = append(numbers,
				int(item.Kind), item.Body, indexOf(item.Stroke), indexOf(item.Fill), tenths(item.Width))
			for _, point := range item.Points {
				numbers = append(numbers, tenths(point.X), tenths(point.Y))
			}
			if item.Kind == scene.Circle || item.Kind == scene.Text {
				numbers = append(numbers, tenths(item.At.X), tenths(item.At.Y), tenths(item.Size))
			}
			if item.Kind == scene.Text {
				numbers = append(numbers, int(item.Align), len(packed.Texts))
				packed.Texts = append(packed.Texts, item.Text)
			}
			items[i] = numbers[start:]
		}
		size := plane.Size(g.Clip)
		clip := box{X: tenths(g.Clip.Min.X), Y: tenths(g.Clip.Min.Y), Width: tenths(size.X), Height: tenths(size.Y)}
		packed.Groups = append(packed.Groups, group{Clip: clip, Items: items})
	}
	return packed
}
