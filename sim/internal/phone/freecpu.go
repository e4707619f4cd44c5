package phone

import (
	"math"
	"sort"

	"github.com/dewtrace/dewtrace/sim/internal/queue"
	"github.com/dewtrace/dewtrace/traceformat"
)

// FreeCPU is the share of a CPU that its owner leaves free, over time. It keeps
// the running integral of that share, so a job's end is one search and not one
// event for each line of the trace.
type FreeCPU struct {
	// MeanShare is the mean free share over the trace, in 0..1.
	MeanShare float64

	// steady is a CPU whose share is always the mean.
	steady *FreeCPU
	// steps ends with one that is never reached.
	steps   []cpuStep
	indexes [clocks]stepIndex
}

// A clock is one way to say how far a trace has got.
type clock int

const (
	wallClock clock = iota // the time
	freeClock              // the integral of the free share
	clocks
)

// A cpuStep is a stretch in which the free share holds.
type cpuStep struct {
	fromMS [clocks]float64
	share  float64
}

// A Cursor remembers the step that was last found, since the next question is
// mostly about the same one. It may be passed from one trace to another.
type Cursor int32

// NewFreeCPU prepares a trace of the owner's CPU use. After its last step the
// use is the trace's mean. Without any steps, it is a constant fallbackPct.
func NewFreeCPU(use []traceformat.CPUStep, fallbackPct float64) *FreeCPU {
	if len(use) == 0 {
		use = []traceformat.CPUStep{{LoadPct: fallbackPct}}
	}
	steps := make([]cpuStep, len(use), len(use)+1)
	for i := range steps {
		steps[i].share = 1 - use[i].LoadPct/100
		if i > 0 {
			timeMS := float64(use[i].TimeMS)
			steps[i].fromMS = [clocks]float64{timeMS, steps[i-1].integral(timeMS)}
		}
	}
	last := &steps[len(steps)-1]
	if last.fromMS[wallClock] > 0 {
		last.share = last.fromMS[freeClock] / last.fromMS[wallClock]
	}
	f := &FreeCPU{
		MeanShare: last.share,
		steps:     append(steps, cpuStep{fromMS: [clocks]float64{math.Inf(1), math.Inf(1)}}),
		indexes:   [clocks]stepIndex{newStepIndex(steps, wallClock), newStepIndex(steps, freeClock)},
	}
	f.steady = f
	if len(steps) > 1 {
		f.steady = NewFreeCPU(nil, 100*(1-f.MeanShare))
	}
	return f
}

func (s *cpuStep) integral(timeMS float64) float64 {
	return s.fromMS[freeClock] + s.share*(timeMS-s.fromMS[wallClock])
}

// Integral returns the milliseconds of free CPU from time zero until timeMS.
func (f *FreeCPU) Integral(near *Cursor, timeMS int64) float64 {
	t := float64(timeMS)
	return f.stepAt(near, wallClock, t).integral(t)
}

// Finish returns when work that needs cpuMS of a free CPU ends if it starts at
// startMS. That is [queue.Never] if the owner ends up using all of the CPU.
func (f *FreeCPU) Finish(near *Cursor, startMS int64, cpuMS float64) int64 {
	if cpuMS <= 0 {
		return startMS
	}
	if cpuMS > math.MaxFloat64 {
		return queue.Never
	}
	if f.steady == f {
		return queue.After(startMS, cpuMS/f.MeanShare)
	}
	// Work may end just as the owner takes all of the CPU. The target is lowered
	// by the least amount, so that its end is found before that stretch, not after.
	target := (f.Integral(near, startMS) + cpuMS) * (1 - 0x1p-53)
	step := f.stepAt(near, freeClock, target)
	return max(startMS, queue.After(int64(step.fromMS[wallClock]), (target-step.fromMS[freeClock])/step.share))
}

// A stepIndex cuts the range of one clock into as many equal buckets as there are
// steps. Traces are sampled about evenly, so a bucket seldom has more than one.
type stepIndex struct {
	buckets, bucketsPerMS float64
	before                []int32 // [b] is the last step to begin before bucket b, or else the first
}

func newStepIndex(steps []cpuStep, c clock) stepIndex {
	x := stepIndex{buckets: float64(len(steps)), before: make([]int32, len(steps)+2)}
	x.bucketsPerMS = x.buckets / (steps[len(steps)-1].fromMS[c] + 1)
	i := 0
	for b := range x.before {
		for i+1 < len(steps) && x.bucket(steps[i+1].fromMS[c]) < b {
			i++
		}
		x.before[b] = int32(i)
	}
	return x
}

func (x *stepIndex) bucket(ms float64) int {
	if b := ms * x.bucketsPerMS; b < x.buckets {
		return int(b)
	}
	return int(x.buckets)
}

// stepAt returns the last step to have begun when a clock shows a finite time.
func (f *FreeCPU) stepAt(near *Cursor, c clock, ms float64) *cpuStep {
	i := int(*near)
	if i+1 >= len(f.steps) || f.steps[i].fromMS[c] > ms || f.steps[i+1].fromMS[c] <= ms {
		i = f.search(c, ms)
		*near = Cursor(i)
	}
	return &f.steps[i]
}

func (f *FreeCPU) search(c clock, ms float64) int {
	index := &f.indexes[c]
	b := index.bucket(ms)
	i := int(index.before[b])
	// The processor cannot predict this move, so it is a sum and not a branch.
	i += oneIf(f.steps[i+1].fromMS[c] <= ms)
	if f.steps[i+1].fromMS[c] > ms {
		return i
	}
	rest := f.steps[i+1 : index.before[b+1]+1]
	return i + sort.Search(len(rest), func(k int) bool { return rest[k].fromMS[c] > ms })
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
