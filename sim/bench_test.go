package sim_test

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"testing"
	"time"

	"simrepl/sim"
	st "simrepl/sim/internal/simtest"
	"simrepl/sim/testenv"
)

type workloadSize struct {
	game string
	n    int
}

var (
	peerSizes   = []workloadSize{{"birds", 100_000}, {"ricks", 10_000}, {"asteroids", 1000}, {"asteroids", 10_000}, {"asteroids", 100_000}}
	tenThousand = []workloadSize{{"birds", 10_000}, {"ricks", 10_000}, {"asteroids", 10_000}}
)

func eachWorkload(b *testing.B, sizes []workloadSize, measure func(b *testing.B, load func() *sim.World)) {
	for _, size := range sizes {
		b.Run(fmt.Sprint(size.game, "=", size.n), func(b *testing.B) {
			workload := testenv.NewWorkload(b, size.game, size.n, time.Now().Unix())
			measure(b, func() *sim.World { return st.LoadWorkload(st.Game(size.game), workload) })
		})
	}
}

func timed(b *testing.B, do func() error) float64 {
	start := time.Now()
	st.OK(b, do())
	return time.Since(start).Seconds()
}

func BenchmarkLoadAndPrint(b *testing.B) {
	eachWorkload(b, peerSizes, func(b *testing.B, load func() *sim.World) {
		for b.Loop() {
			w := load()
			w.Output = io.Discard
			st.OK(b, w.Run())
		}
	})
}

func BenchmarkQuietRun(b *testing.B) {
	eachWorkload(b, peerSizes, func(b *testing.B, load func() *sim.World) {
		for b.Loop() {
			b.StopTimer()
			w := load()
			b.StartTimer()
			st.OK(b, w.Run())
		}
	})
}

// The goal is at most 20% over a run that takes no checkpoint.
func BenchmarkHistoryCost(b *testing.B) {
	eachWorkload(b, peerSizes, func(b *testing.B, load func() *sim.World) {
		with, without := math.Inf(1), math.Inf(1)
		for b.Loop() {
			w, bare := load(), load()
			bare.TakeNoCheckpoints()
			runtime.GC()
			with = min(with, timed(b, w.Run))
			runtime.GC()
			without = min(without, timed(b, bare.Run))
		}
		b.ReportMetric(100*(with/without-1), "%-over")
	})
}

// The goal is that a rewind after 10,000 steps takes no longer than 100 steps do.
func BenchmarkRewind(b *testing.B) {
	eachWorkload(b, tenThousand, func(b *testing.B, load func() *sim.World) {
		w := load()
		if w.Game().Name != "birds" {
			st.OK(b, w.SetRule("max_steps", 20_000))
		}
		if w.Game().Name == "ricks" { // few are caught, and few events fill memory
			st.OK(b, w.SetRule("capture_factor", -1))
		}
		if w.Game().Name == "asteroids" { // the field stays as dense as it began
			for a := range w.Bodies(0) {
				st.OK(b, a.Set("speed", a.Velocity().Length()/10))
			}
		}
		perStep := timed(b, func() error { return w.Step(10_000) }) / 10_000
		var worst, total, count float64
		for b.Loop() {
			for back := 1; back < 10_000; back += 199 {
				took := math.Inf(1)
				for range 3 {
					_, err := w.Seek(10_000)
					st.OK(b, err)
					took = min(took, timed(b, func() error { _, err := w.Rewind(back); return err }))
				}
				worst, total, count = max(worst, took), total+took, count+1
			}
		}
		b.ReportMetric(total/count/perStep, "mean-steps")
		b.ReportMetric(worst/perStep, "worst-steps")
		b.ReportMetric(1e3*worst, "worst-ms")
	})
}

// The goal is the same heap after ten million steps as after five, under the default budget.
func BenchmarkMemoryOverTenMillionSteps(b *testing.B) {
	heapMiB := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	for _, scripted := range []bool{false, true} {
		b.Run(fmt.Sprint("scripted=", scripted), func(b *testing.B) {
			workload := testenv.NewWorkload(b, "asteroids", 30, 1)
			for b.Loop() {
				w, err := st.Game("asteroids").LoadFiles(workload.Files...)
				st.OK(b, err)
				st.OK(b, w.SetRule("stop_on_collision", false))
				st.OK(b, w.SetRule("max_steps", 1e7))
				if scripted {
					st.OK(b, w.On("step", func(e sim.Event) error { return w.Data().Set("time", e.Time()) }))
				}
				var peaks [2]float64
				for i := range 100 {
					st.OK(b, w.Step(100_000))
					peaks[i/50] = max(peaks[i/50], heapMiB())
				}
				b.ReportMetric(peaks[0], "MiB-first-half")
				b.ReportMetric(peaks[1], "MiB-second-half")
				runtime.KeepAlive(w)
			}
		})
	}
}
