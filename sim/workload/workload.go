// Package workload draws seeded job lists.
//
// [Jobs] describes a list by its count, its [Arrivals], and a [Distribution] for
// each size. [Jobs.Draw] makes it, and [Merge] joins several by time of arrival.
package workload

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/dewtrace/dewtrace/internal/hugepages"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/cnf"
)

// The streams are separate, so that changing the arrivals, say, leaves the sizes
// as they were.
const (
	arrivalStream = 0x6a6f6273<<32 + iota
	sizeStream
	inputStream
	outputStream
)

// Jobs describes a job list.
type Jobs struct {
	Count                   int
	MFLOP                   Distribution
	InputBytes, OutputBytes Distribution
	Arrivals
}

// Arrivals says when jobs arrive. With no field set, all arrive at time 0.
type Arrivals struct {
	// WithinMS spreads the arrivals uniformly over a window from time 0.
	WithinMS int64
	// MeanGapMS makes them a Poisson process instead.
	MeanGapMS float64
	// PeriodMS instead puts a fixed gap between them, the first at time 0.
	PeriodMS float64
}

// Validate checks the description.
func (j Jobs) Validate() error {
	if j.Count < 1 || j.Count > cnf.MaxJobs {
		return fmt.Errorf("the count of jobs is %d; give a number in 1..%d", j.Count, cnf.MaxJobs)
	}
	return j.Arrivals.Validate(j.Count)
}

// Validate checks the arrivals of a number of jobs.
func (a Arrivals) Validate(count int) error {
	const centuryMS = 100 * 365 * 24 * 3600e3
	switch {
	case a.WithinMS < 0 || !(a.MeanGapMS >= 0) || !(a.PeriodMS >= 0):
		return errors.New("the arrival time is negative; give 0 or more")
	case a.WithinMS > 0 && a.MeanGapMS > 0:
		return errors.New("jobs arrive either within a window or with a mean gap; give only one")
	case a.PeriodMS > 0 && (a.WithinMS > 0 || a.MeanGapMS > 0):
		return errors.New("jobs arrive either with a period or at random; give only one")
	case float64(a.WithinMS)+(a.MeanGapMS+a.PeriodMS)*float64(count) > centuryMS:
		return errors.New("the arrivals span over the limit of 100 years")
	}
	return nil
}

// Draw returns the jobs for a seed, in order of arrival. j must be valid.
func (j Jobs) Draw(seed uint64) []traceformat.Job {
	jobs := hugepages.Make[traceformat.Job](j.Count)
	// The arrivals and the sizes have their own streams, so each gets a goroutine.
	var arrivals sync.WaitGroup
	arrivals.Go(func() {
		touchPages(jobs[len(jobs)/2:])
		arrival := j.arrivalSampler(seed, 0)
		for i := range jobs {
			jobs[i].ArrivalMS = arrival()
		}
	})
	j.sizeSampler(seed, 0).fill(jobs)
	arrivals.Wait()
	return jobs
}

// touchPages makes the system map the memory of jobs, which costs about as much
// as drawing them. Without it, Draw's two goroutines would wait for the same pages.
func touchPages(jobs []traceformat.Job) {
	const jobsPerPage = 128
	for i := 0; i < len(jobs); i += jobsPerPage {
		jobs[i].ArrivalMS = 0
	}
}

// A Source yields a number of jobs, one at a time.
type Source struct {
	Count int
	Next  func() traceformat.Job
}

// Source returns the jobs of [Jobs.Draw] one at a time. Lists with different
// numbers draw from different streams, and number 0 is that of Draw.
func (j Jobs) Source(seed uint64, number int) Source {
	arrival, sizes := j.arrivalSampler(seed, number), j.sizeSampler(seed, number)
	next := func() traceformat.Job {
		job := [1]traceformat.Job{{ArrivalMS: arrival()}}
		sizes.fill(job[:])
		return job[0]
	}
	return Source{Count: j.Count, Next: next}
}

func stream(seed, purpose uint64, number int) *rand.PCG {
	return rand.NewPCG(seed, purpose+uint64(number)<<8)
}

func (j Jobs) arrivalSampler(seed uint64, number int) func() int64 {
	return j.Sampler(stream(seed, arrivalStream, number), j.Count)
}

type sizeSampler struct{ mflop, input, output func() float64 }

func (j Jobs) sizeSampler(seed uint64, number int) sizeSampler {
	return sizeSampler{
		mflop:  j.MFLOP.Sampler(stream(seed, sizeStream, number)),
		input:  j.InputBytes.Sampler(stream(seed, inputStream, number)),
		output: j.OutputBytes.Sampler(stream(seed, outputStream, number)),
	}
}

// fill draws the sizes of some jobs, and leaves their arrivals alone.
func (s sizeSampler) fill(jobs []traceformat.Job) {
	round := func(x float64) int64 { return int64(math.RoundToEven(x)) }
	for i := range jobs {
		job := &jobs[i]
		job.FLOP = round(s.mflop() * 1e6)
		job.InputBytes = round(s.input())
		job.OutputBytes = round(s.output())
	}
}

// Merge takes all the jobs of up to 256 sources, the earliest first, and says
// which source each came from. A tie goes to the source listed first.
func Merge(sources []Source) (jobs []traceformat.Job, sourceOf []uint8) {
	total := 0
	left := make([]int, len(sources))
	heads := make([]traceformat.Job, len(sources))
	for i, source := range sources {
		total += source.Count
		left[i] = source.Count
		if source.Count > 0 {
			heads[i] = source.Next()
		}
	}
	jobs, sourceOf = hugepages.Make[traceformat.Job](total), make([]uint8, total)
	for position := range jobs {
		first := -1
		for i := range heads {
			if left[i] > 0 && (first < 0 || heads[i].ArrivalMS < heads[first].ArrivalMS) {
				first = i
			}
		}
		jobs[position], sourceOf[position] = heads[first], uint8(first)
		left[first]--
		if left[first] > 0 {
			heads[first] = sources[first].Next()
		}
	}
	return jobs, sourceOf
}

// Sampler returns a function that yields count arrival times, in order.
func (a Arrivals) Sampler(source *rand.PCG, count int) func() int64 {
	if a.PeriodMS > 0 {
		next := 0.0
		return func() int64 {
			timeMS := int64(math.Round(next * a.PeriodMS))
			next++
			return timeMS
		}
	}
	random := rand.New(source)
	scaleMS := a.MeanGapMS
	if a.WithinMS > 0 {
		// Sorted uniform draws are the partial sums of count+1 exponential ones
		// over their total. Drawing those twice is cheaper than sorting.
		start, total := *source, 0.0
		for range count + 1 {
			total += random.ExpFloat64()
		}
		*source, scaleMS = start, float64(a.WithinMS)/total
	}
	sum := 0.0
	return func() int64 {
		sum += random.ExpFloat64()
		return int64(sum * scaleMS)
	}
}
