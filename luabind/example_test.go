package luabind_test

import (
	"fmt"
	"log"
	"os"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
)

// A Go program runs a script and then looks at the world that it made.
func Example() {
	runtime := luabind.New(luabind.Options{Options: sandbox.Options{Stdout: os.Stdout}})
	defer runtime.Close()

	script, err := runtime.Load(`
		local w = sim.birds.sample()
		w.quiet = true
		w:run_until("pop")
		w:why()
		return w`, "lesson.lua")
	if err != nil {
		log.Fatal(err)
	}
	results, err := runtime.Call(script)
	if err != nil {
		log.Fatal(err)
	}
	w, _ := runtime.World(results[0])
	if err := runtime.Do(w.Run); err != nil {
		log.Fatal(err)
	}
	fmt.Println(w.Time(), w.Outcome())
	// Output:
	// Kestrel pops Truffle (rule hits): distance 49.7 <= 20 + 32
	// 374 birds
}
