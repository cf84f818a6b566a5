package limit

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// A Meter enforces Limits. Any goroutine may call Interrupt, Idle, Stopped and
// Err; the other methods belong to the one that does the work.
// Once stopped, a Meter reports the same *Stop until Reset.
type Meter struct {
	left  int64       // instructions still allowed
	alert atomic.Bool // the run is stopped, or memory is due to be measured

	limits    Limits
	reserved  int64       // bytes announced since memory was last measured
	collectAt int64       // heap size past which garbage must be told from live data
	sampler   *time.Timer // sets alert; only a working goroutine rewinds it

	mu      sync.Mutex
	stop    *Stop
	stopped chan struct{}
	clock   *time.Timer
}

// NewMeter returns a Meter whose clock is running.
func NewMeter(limits Limits) *Meter {
	if limits.MaxMemory <= 0 {
		limits.MaxMemory = DefaultMemory
	}
	m := &Meter{limits: limits, stopped: make(chan struct{})}
	m.sampler = time.AfterFunc(samplePeriod, func() { m.alert.Store(true) })
	m.Reset()
	return m
}

// Limits returns the limits in force.
func (m *Meter) Limits() Limits { return m.limits }

// Spend counts n units of work as instructions. It returns a *Stop if any limit
// has been passed or the run was interrupted. For a run to stop at the same
// point on every machine, n must depend on the input alone.
func (m *Meter) Spend(n int) error {
	m.left -= int64(n)
	if m.left < 0 || m.alert.Load() {
		return m.check()
	}
	return nil
}

// Tick counts one instruction, and reports whether Spend(0) has anything to
// check. Unlike Spend it is small enough to be inlined.
func (m *Meter) Tick() bool {
	m.left--
	return m.left < 0 || m.alert.Load()
}

// check answers an alert, or a count that has run out.
func (m *Meter) check() error {
	m.alert.Store(false)
	if m.left < 0 {
		m.halt(OutOfInstructions)
	}
	if m.Err() == nil {
		m.measure(0)
		m.sampler.Reset(samplePeriod)
	}
	err := m.Err()
	if err != nil {
		m.alert.Store(true)
	}
	return err
}

// Interrupt stops the run, as Ctrl-C does.
func (m *Meter) Interrupt() { m.halt(Interrupted) }

func (m *Meter) halt(reason Reason) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.haltLocked(reason)
}

func (m *Meter) haltLocked(reason Reason) {
	if m.stop == nil {
		m.stop = &Stop{Reason: reason, Limits: m.limits}
		close(m.stopped)
		m.alert.Store(true)
	}
}

func (m *Meter) forgetStop() {
	m.stop = nil
	m.stopped = make(chan struct{})
}

// Reset forgets any stop and starts a fresh budget and clock. A prompt calls it
// just before each entry, so time spent idle counts for nothing. Memory is not
// measured for the first moments, which lets an entry such as "t = nil" free it.
func (m *Meter) Reset() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stop != nil {
		m.forgetStop()
	}
	m.left = math.MaxInt64
	if m.limits.MaxInstructions > 0 {
		m.left = m.limits.MaxInstructions
	}
	m.reserved = 0
	m.collectAt = m.limits.MaxMemory
	m.sampler.Reset(samplePeriod)
	m.alert.Store(false)
	m.stopClock()
	if m.limits.Timeout > 0 {
		var clock *time.Timer
		clock = time.AfterFunc(m.limits.Timeout, func() {
			m.mu.Lock()
			defer m.mu.Unlock()
			if m.clock == clock { // it may fire just as it is stopped
				m.haltLocked(OutOfTime)
			}
		})
		m.clock = clock
	}
}

// Idle stops the clock until the next Reset, for a prompt that waits on Stopped
// between entries.
func (m *Meter) Idle() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopClock()
}

func (m *Meter) stopClock() {
	if m.clock != nil {
		m.clock.Stop()
		m.clock = nil
	}
}

// Stopped returns a channel that is closed when the run is stopped. Ask again
// after each Reset.
func (m *Meter) Stopped() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.stopped
}

// Err returns the *Stop that ended the run, or nil.
func (m *Meter) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stop == nil {
		return nil
	}
	return m.stop
}

// Close releases the Meter's timers.
func (m *Meter) Close() {
	m.Idle()
	m.sampler.Stop()
}

// Within calls do with at most the given number of instructions, and returns
// how many it took. They count towards the run's own limit, but using them up
// stops only do, with ErrAllowance.
func (m *Meter) Within(allowance int64, do func() error) (spent int64, err error) {
	held := max(m.left-allowance, 0)
	m.left -= held
	before := m.left
	err = do()
	spent = before - m.left
	m.left += held

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stop != nil && m.stop.Reason == OutOfInstructions && held > 0 && m.left >= 0 {
		m.forgetStop()
		return spent, ErrAllowance
	}
	return spent, err
}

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
	if m.Collect() != nil {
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
