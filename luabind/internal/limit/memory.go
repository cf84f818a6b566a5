package limit

import (
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	samplePeriod = 5 * time.Millisecond
	sampleBytes  = 1 << 20 // announced bytes that bring a measurement forward
)

// Reserve announces an allocation. It returns a *Stop if that many more bytes
// would pass the memory limit. Small sizes cost next to nothing.
func (m *Meter) Reserve(bytes int) error {
	if bytes < 0 || int64(bytes) > m.limits.MaxMemory {
		m.halt(OutOfMemory)
		return m.Err()
	}
	m.reserved += int64(bytes)
	if m.reserved < sampleBytes {
		return nil
	}
	m.measure(int64(bytes))
	return m.Err()
}

// measure stops the run if live memory and extra bytes more exceed the limit.
func (m *Meter) measure(extra int64) {
	m.reserved = 0
	if MemoryInUse()+extra <= m.collectAt {
		return
	}
	if err := m.Collect(); err != nil {
		return
	}
	live := MemoryInUse() + extra
	if live > m.limits.MaxMemory {
		m.halt(OutOfMemory)
	}
	// The slack keeps a run that lives just under the limit from doing nothing but collect.
	m.collectAt = max(m.limits.MaxMemory, live+live/4)
}

// Collect frees garbage. If the run is stopped meanwhile, it returns the *Stop
// without waiting.
func (m *Meter) Collect() error {
	done := make(chan struct{})
	go func() {
		runtime.GC()
		close(done)
	}()
	select {
	case <-done:
	case <-m.Stopped():
	}
	return m.Err()
}

// MemoryInUse returns the bytes that the process holds in objects and stacks,
// garbage included.
func MemoryInUse() int64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
