package gametest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"simrepl/sim"
	"simrepl/sim/internal/simtest"
)

func TestWorldEqualsModelUnderAnyUse(t *testing.T) {
	forSeeds(t, 40, func(book *rulebook, seed int) {
		r := seeded(seed, 2)
		tw := newTwins(book, r)
		all := []*twins{tw}
		for turn := range 70 {
			if r.IntN(25) == 0 {
				all = append(all, tw.fork())
			}
			if r.IntN(8) == 0 {
				tw = pick(r, all...)
			}
			name := pick(r, "step", "step", "step", "step", "act", "act", "act", "recode", "seek", "seek", "interrupt", "visit", "backup")
			if err := catch(func() { tw.do(name, r); tw.agree() }); err != nil {
				check(fmt.Errorf("turn %d, %s: %w", turn, name, err))
			}
		}
	})
}

// twins is a world and its model, with what the world has printed.
type twins struct {
	w       *sim.World
	m       *model
	printed []printed // a future's too
	wording string
	cramped bool // history has a tiny budget
}

type printed struct {
	time int
	text string
}

func newTwins(book *rulebook, r *rand.Rand) *twins {
	tw := &twins{w: book.game.New(), m: newModel(book), cramped: r.IntN(3) == 0, wording: pick(r, book.game.WordingNames()...)}
	check(tw.w.SetWording(must(book.game.Wording(tw.wording))))
	if r.IntN(4) == 0 {
		tw.wording = "a wording that shows the data"
		check(tw.w.SetPhrase("step", &sim.Phrase{Func: func(dst []byte, e sim.Event) ([]byte, error) {
			return fmt.Append(dst, fromSim(e.World().Data())), nil
		}}))
	}
	if tw.w.Output = tw; tw.cramped {
		tw.w.History().SetBudget(pick(r, 0, 20_000, 100_000))
	}
	n := pick(r, 0, 3, 6, 10, 10, 36)
	tw.both(r, func(s stage, r *rand.Rand) { book.build(s, r, n) })
	return tw
}

func (tw *twins) Write(text []byte) (int, error) {
	tw.printed = append(tw.printed, printed{tw.w.Time(), string(text)})
	return len(text), nil
}

// past returns how much of printed led to the present.
func (tw *twins) past() (n int) {
	for n < len(tw.printed) && tw.m.started && tw.printed[n].time <= tw.m.time {
		n++
	}
	return n
}

func (tw *twins) fork() *twins {
	twin := *tw
	twin.w, twin.m, twin.printed = must(tw.w.Fork()), tw.m.fork(), slices.Clone(tw.printed)
	twin.w.Output = &twin
	return &twin
}

// both does the same to the world and to the model, which must fail alike.
func (tw *twins) both(r *rand.Rand, do func(s stage, r *rand.Rand)) {
	seed := r.Int()
	failAlike(catch(func() { do(world{tw.w}, seeded(seed, 0)) }), catch(func() { do(tw.m, seeded(seed, 0)) }))
}

func failAlike(got, want error) {
	if !errors.Is(got, want) {
		check(fmt.Errorf("got error %s, want %s", fmt.Sprint(got), fmt.Sprint(want)))
	}
}

func (tw *twins) do(name string, r *rand.Rand) {
	if name == "backup" {
		restore, before := must(tw.w.History().Backup()), *tw
		tw.m, tw.printed = tw.m.fork(), slices.Clone(tw.printed)
		for range 3 {
			tw.do(pick(r, "step", "act", "recode", "seek"), r)
		}
		restore()
		*tw = before
		return
	}
	past, future := tw.past(), len(tw.printed)
	tw.m.discarded = false
	switch name {
	case "step":
		steps := pick(r, 1, 1, 2, 5, 12)
		failAlike(tw.w.Step(steps), tw.m.run(steps))
	case "act":
		tw.both(r, tw.m.act)
	case "recode":
		tw.both(r, tw.m.recode)
	case "seek":
		tw.seek(r)
	case "interrupt":
		tw.interrupt(r)
	case "visit":
		tw.visit(r)
	}
	if tw.m.discarded {
		tw.printed = slices.Delete(tw.printed, past, future)
	}
}

func (tw *twins) seek(r *rand.Rand) {
	time := pick(r, r.IntN(tw.m.lastTime()+1), max(tw.m.time-r.IntN(3), 0), tw.m.lastTime())
	if r.IntN(4) == 0 {
		tw.w.Meter = &simtest.Fuse{Left: r.IntN(100)}
		defer func() { tw.w.Meter = nil }()
	}
	undid, err := tw.w.Seek(time)
	if tw.cramped && err != nil && strings.Contains(err.Error(), "the nearest time kept is") {
		time = tw.w.History().Nearest(time)
		undid, err = tw.w.Seek(time)
	}
	if errors.Is(err, simtest.ErrBlown) {
		return
	}
	check(err)
	if want := tw.m.seek(time); undid != want {
		check(fmt.Errorf("Seek(%d) says that it undid edits: %v, want %v", time, undid, want))
	}
}

// interrupt stops a run at any point. The world must be as some whole step left it.
func (tw *twins) interrupt(r *rand.Rand) {
	const steps = 20
	tw.w.Meter = &simtest.Fuse{Left: r.IntN(300)}
	err := tw.w.Step(steps)
	if tw.w.Meter = nil; !errors.Is(err, simtest.ErrBlown) {
		failAlike(err, tw.m.run(steps))
		return
	}
	tw.m.discardFuture()
	for i := 0; i < steps && fmt.Sprint(tw.m.Clock()) != fmt.Sprint(world{tw.w}.Clock()); i++ {
		check(tw.m.run(1))
	}
}

func (tw *twins) visit(r *rand.Rand) {
	var times []int
	for range 3 {
		times = append(times, tw.w.History().Nearest(r.IntN(tw.m.lastTime()+1)))
	}
	check(tw.w.History().Visit(slices.Values(times), func() error {
		then := tw.m.fork()
		if times[0] != then.time {
			then.seek(times[0])
		}
		times = times[1:]
		return differ("visited world", world{tw.w}.describe(), then.describe())
	}))
}

func (tw *twins) agree() {
	check(differ("world", world{tw.w}.describe(), tw.m.describe()))
	if got, want := tw.w.History().LastTime(), tw.m.lastTime(); got != want {
		check(fmt.Errorf("the last time is %d, want %d", got, want))
	}
	var live strings.Builder
	for _, p := range tw.printed[:tw.past()] {
		live.WriteString(p.text)
	}
	if tw.wording == sim.DefaultWording {
		check(differText("output", live.String(), tw.m.transcript()))
	}
	if tw.m.time%3 == 0 { // not after every turn, since reading it puts pending edits into history
		text, err := tw.w.Transcript()
		if !tw.cramped || err == nil || !strings.Contains(err.Error(), "dropped from history") {
			check(err)
			check(differText("transcript in "+tw.wording, text, live.String()))
		}
	}
}
