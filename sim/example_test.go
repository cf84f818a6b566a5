package sim_test

import (
	"fmt"
	"log"
	"os"

	"simrepl/sim"
	"simrepl/sim/birds"
)

// check stands for the error handling that these examples leave out.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Load the homework's files and run them.
func Example() {
	w, err := birds.Game.LoadFiles("testdata/birds.txt", "testdata/pigs.txt")
	check(err)
	w.Output = os.Stdout
	check(w.Run())
	// Output:
	// Num birds 1:
	// Swift (100.0,100.0)
	// ....
	// Num pigs 2:
	// Ham (200.0,100.0)
	// Bacon (180.0,300.0)
	// ....
	// Time 0: Swift starts at (100.0,100.0)
	// Time 8: Swift at (180.0,100.0) pops Ham
	// Time 8: Swift at (180.0,100.0) has (dx,dy) = (5.0,0.0)
	// Time 8: Swift at location (180.0,100.0) with speed 5.0 stops
	// Time 8: No more birds. The pigs win!
	// Remaining pigs:
	// Bacon
}

// Build a world by hand, and ask why things happened.
func ExampleWorld_Add() {
	w := birds.Game.New()
	_, err := w.Add("bird", sim.Fields{"name": "Lark", "x": 50, "y": 50, "radius": 5, "dx": 6, "dy": 8})
	check(err)
	_, err = w.Add("pig", sim.Fields{"name": "Chop", "x": 125, "y": 150, "radius": 20})
	check(err)
	check(w.Run())
	for e := range w.Events() {
		fmt.Println(e.Time(), e.Why())
	}
	// Output:
	// 0 Lark starts: it is the first bird, and there are pigs
	// 10 Lark pops Chop (rule hits): distance 25.0 <= 5 + 20
	// 10 The run ends: no pig is left
}

// Replace a rule by one that calls the handout's.
func ExampleWorld_SetRule() {
	w, err := birds.Game.LoadFiles("testdata/birds.txt", "testdata/pigs.txt")
	check(err)
	hits, err := birds.Game.Rule("hits")
	check(err)
	check(w.SetRule("hits", func(a sim.Args) (any, error) {
		if a.Other.Name() == "Ham" {
			return false, nil
		}
		return hits.Builtin.Call(a.Body, a.Other)
	}))
	check(w.SetRule("width", 400))
	check(w.On("leave", func(e sim.Event) error {
		fmt.Println(e.Name("bird"), "flies through Ham, and leaves at x =", e.Number("x"))
		return nil
	}))
	check(w.Run())
	// Output: Swift flies through Ham, and leaves at x = 400
}

// Go back in a fork, change a rule, and compare the two futures.
func ExampleWorld_Fork() {
	w, err := birds.Game.LoadFiles("testdata/birds.txt", "testdata/pigs.txt")
	check(err)
	check(w.Run())

	v, err := w.Fork()
	check(err)
	_, err = v.Rewind(3)
	check(err)
	check(v.SetRule("deflect", func(a sim.Args) (any, error) { return nil, a.Body.Set("angle", 90) }))
	check(v.Run())

	difference, err := sim.Compare(w, v)
	check(err)
	fmt.Println(difference)
	// Output:
	// The runs first differ at time 8:
	//   first:  pop {bird = "Swift", x = 180, y = 100, dx = 5, dy = 0, speed = 5, pig = "Ham"}
	//   second: pop {bird = "Swift", x = 180, y = 100, dx = 0, dy = 10, speed = 10, pig = "Ham"}
	// The first ended at time 8 with outcome pigs; the second ended at time 26 with outcome birds.
}
