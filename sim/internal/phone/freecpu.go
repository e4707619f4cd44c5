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
	steady               *FreeCPU
	timesMS, integralsMS searchable
	shares               []float64
}

// NewFreeCPU prepares a trace of the owner's CPU use. After its last step the
// use is the trace's mean. Without any steps, it is a constant fallbackPct.
func NewFreeCPU(use []traceformat.CPUStep, fallbackPct float64) *FreeCPU {
	if len(use) == 0 {
		use = []traceformat.CPUStep{{LoadPct: fallbackPct}}
	}
	column := func() []float64 { return make([]float64, len(use), len(use)+1) }
	times, integrals, shares := column(), column(), column()
	for i, step := range use {
		shares[i] = 1 - step.LoadPct/100
		if i > 0 {
			times[i] = float64(step.TimeMS)
			integrals[i] = integrals[i-1] + shares[i-1]*(times[i]-times[i-1])
		}
	}
	last := len(use) - 1
	if times[last] > 0 {
		shares[last] = integrals[last] / times[last]
	}
	f := &FreeCPU{MeanShare: shares[last], timesMS: newSearchable(times), integralsMS: newSearchable(integrals), shares: shares}
	f.steady = f
	if last > 0 {
		f.steady = NewFreeCPU(nil, 100*(1-f.MeanShare))
	}
	return f
}

// Integral returns the milliseconds of free CPU from time zero until timeMS.
func (f *FreeCPU) Integral(timeMS int64) float64 {
	t := float64(timeMS)
	i := f.timesMS.floor(t)
	return f.integralsMS.keys[i] + f.shares[i]*(t-f.timesMS.keys[i])
}

// Finish returns when work that needs cpuMS of a free CPU ends if it starts at
// startMS. That is [queue.Never] if the owner ends up using all of the CPU.
func (f *FreeCPU) Finish(startMS int64, cpuMS float64) int64 {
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
	target := (f.Integral(startMS) + cpuMS) * (1 - 0x1p-53)
	i := f.integralsMS.floor(target)
	return max(startMS, queue.After(int64(f.timesMS.keys[i]), (target-f.integralsMS.keys[i])/f.shares[i]))
}

// A searchable is a rising list of keys from 0, with an index. The index cuts
// their range into as many equal buckets as there are keys. Traces are sampled
// about evenly, so a bucket seldom has more than one.
type searchable struct {
	keys      []float64 // with infinity after the last
	buckets   float64
	perBucket float64
	before    []int32 // [b] is the last key in a bucket before b, or else the first key
}

// newSearchable takes keys over, and needs room in them for one more.
func newSearchable(keys []float64) searchable {
	s := searchable{keys: append(keys, math.Inf(1)), buckets: float64(len(keys)), before: make([]int32, len(keys)+2)}
	s.perBucket = s.buckets / (keys[len(keys)-1] + 1)
	i := 0
	for b := range s.before {
		for i+1 < len(keys) && s.bucket(keys[i+1]) < b {
			i++
		}
		s.before[b] = int32(i)
	}
	return s
}

func (s *searchable) bucket(key float64) int {
	if b := key * s.perBucket; b < s.buckets {
		return int(b)
	}
	return int(s.buckets)
}

// floor returns the position of the last key that is at most key, which is finite.
func (s *searchable) floor(key float64) int {
	b := s.bucket(key)
	low := int(s.before[b])
	// The processor cannot predict this step, so it is a sum and not a branch.
	low += oneIf(s.keys[low+1] <= key)
	if s.keys[low+1] > key {
		return low
	}
	rest := s.keys[low+1 : s.before[b+1]+1]
	return low + sort.Search(len(rest), func(i int) bool { return rest[i] > key })
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
