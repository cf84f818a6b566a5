package cases

import (
	"math"
	"slices"

	"simrepl/sim/geom"
)

type circle struct {
	at       geom.Point
	radius   float64
	velocity geom.Point
}

// A flock is a world of birds in the making.
type flock struct {
	*drafter
	field       geom.Point
	birds, pigs []circle
}

func (d *drafter) birds() (draft, error) {
	f := &flock{drafter: d, field: geom.Point{X: d.value("width"), Y: d.value("height")}}
	for range d.between(2, 4) {
		for range 20 {
			if f.addFlight() {
				break
			}
		}
	}
	if bystander := (circle{at: f.somewhere(), radius: 30}); d.oneIn(3) && f.fit(bystander) {
		f.pigs = append(f.pigs, bystander)
	}
	if len(f.birds) == 0 || len(f.pigs) == 0 {
		return nil, nil
	}
	birdNames := []string{"Robin", "Swift", "Magpie", "Finch"}
	pigNames := []string{"Bacon", "Clover", "Dumpling", "Pickle", "Mabel", "Otis", "Waffle", "Hazel", "Snout"}
	files := make(draft, 2)
	for i, b := range f.birds {
		files[0] += record(birdNames[i], b.at.X, b.at.Y, b.radius, b.velocity.X, b.velocity.Y)
	}
	for i, p := range f.pigs {
		files[1] += record(pigNames[i], p.at.X, p.at.Y, p.radius)
	}
	return files, nil
}

func (f *flock) somewhere() geom.Point {
	return geom.Point{X: f.multiple(10, 0, f.field.X), Y: f.multiple(10, 0, f.field.Y)}
}

// fit reports whether circles are inside the field, and apart from one another and from all so far.
func (f *flock) fit(circles ...circle) bool {
	for i, c := range circles {
		if min(c.at.X, c.at.Y, f.field.X-c.at.X, f.field.Y-c.at.Y) <= c.radius {
			return false
		}
		for _, other := range slices.Concat(f.birds, f.pigs, circles[:i]) {
			if c.at.Sub(other.at).Length() <= c.radius+other.radius+1 {
				return false
			}
		}
	}
	return true
}

// velocity returns a fast, slow or exactly critical velocity, in quarters so that sums are exact.
func (f *flock) velocity() geom.Point {
	limit, factor := f.value("min_speed"), math.Abs(f.value("pop_dx_factor"))
	v := geom.Point{X: f.multiple(1, 1, limit+7), Y: f.multiple(1, 0, limit+4)}
	switch f.between(0, 9) {
	case 0:
		v = pick(f.drafter, geom.Point{X: limit}, geom.Point{Y: limit})
	case 1:
		if factor > 0 {
			v = geom.Point{X: limit / factor}
		}
	case 2, 3:
		v = geom.Point{X: f.multiple(1, limit, limit+3), Y: f.multiple(1, limit/2, limit*0.7)} // a pop stops it
	case 4, 5:
		v = v.Add(geom.Point{X: 0.5, Y: pick(f.drafter, 0, 0.5)})
	}
	return geom.Point{X: v.X * f.sign(), Y: v.Y * f.sign()}
}

// addFlight chooses a moment in a bird's flight and the pigs that it meets
// then, and works back to where the bird must start.
func (f *flock) addFlight() bool {
	bird := circle{at: f.somewhere(), radius: f.multiple(5, 10, 25), velocity: f.velocity()}
	var pigs []circle
	switch scene := f.between(0, 8); scene {
	case 0: // it touches an edge exactly
		f.putAtEdge(&bird, 0)
	case 1, 2: // it pops a pig as it leaves
		f.putAtEdge(&bird, 1)
		pigs = f.touching(bird, 1)
	case 3:
		pigs = f.touching(bird, 2)
	case 4: // it meets a pig head on
		pigs = []circle{{at: bird.at, radius: f.multiple(5, 25, 45)}}
	default:
		pigs = f.touching(bird, 1)
	}
	for range f.between(10, 40) {
		bird.at = bird.at.Sub(bird.velocity)
		bird.velocity.Y += f.value("gravity")
	}
	for _, x := range []*float64{&bird.at.Y, &bird.velocity.Y} {
		*x = math.Round(*x*1000) / 1000
	}
	if !f.fit(append(pigs, bird)...) {
		return false
	}
	f.birds, f.pigs = append(f.birds, bird), append(f.pigs, pigs...)
	return true
}

// putAtEdge moves a bird until its rim is so far past an edge that it is heading for.
func (f *flock) putAtEdge(bird *circle, past float64) {
	at, speed, size := &bird.at.X, bird.velocity.X, f.field.X
	if speed == 0 || bird.velocity.Y != 0 && f.oneIn(2) {
		at, speed, size = &bird.at.Y, bird.velocity.Y, f.field.Y
	}
	if *at = bird.radius - past; speed > 0 {
		*at = size - *at
	}
}

// touching returns up to n pigs, ahead of a bird, whose distance from it is
// exactly the sum of the radii: the hypotenuse of a 3-4-5 triangle.
func (f *flock) touching(bird circle, n int) (pigs []circle) {
	radius := f.multiple(5, 25, 45)
	fifth := (bird.radius + radius) / 5
	for range 12 {
		legs := pick(f.drafter, geom.Point{X: 3, Y: 4}, geom.Point{X: 4, Y: 3})
		offset := geom.Point{X: legs.X * f.sign(), Y: legs.Y * f.sign()}.Scale(fifth)
		ahead := offset.Add(bird.velocity).Length() > offset.Length()
		if more := append(pigs, circle{at: bird.at.Add(offset), radius: radius}); len(pigs) < n && ahead && f.fit(more...) {
			pigs = more
		}
	}
	return pigs
}
