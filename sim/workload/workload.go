// Package workload draws seeded job lists.
//
// [Jobs] describes a list by its count, its [Arrivals], and a [Distribution] for
// each size. [Jobs.Draw] makes it, and [Merge] joins several by time of arrival.
package workload

import (
	"fmt"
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

// Validate checks the description.
func (j Jobs) Validate() error {
	if j.Count < 1 || j.Count > cnf.MaxJobs {
		return fmt.Errorf("the count of jobs is %d; give a number in 1..%d", j.Count, cnf.MaxJobs)
	}
	return j.Arrivals.Validate(j.Count)
}

// Draw returns the jobs for a seed, in order of arrival. j must be valid.
func (j Jobs) Draw(seed uint64) []traceformat.Job {
	jobs := hugepages.Make[traceformat.Job](j.Count)
	// The arrivals and the sizes have their own streams, so each gets a goroutine.
	var arrivals sync.WaitGroup
	arrivals.Go(func() {
		touchPages(jobs[len(jobs)/2:])
		j.Arrivals.fill(stream(seed, arrivalStream, 0), jobs)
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
	arrival := j.Sampler(stream(seed, arrivalStream, number), j.Count)
	sizes := j.sizeSampler(seed, number)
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

type sizeSampler struct{ flop, input, output wholeSizes }

func (j Jobs) sizeSampler(seed uint64, number int) sizeSampler {
	return sizeSampler{
		flop:   j.MFLOP.wholeSizes(stream(seed, sizeStream, number), 1e6),
		input:  j.InputBytes.wholeSizes(stream(seed, inputStream, number), 1),
		output: j.OutputBytes.wholeSizes(stream(seed, outputStream, number), 1),
	}
}

// fill draws the sizes of some jobs, and leaves their arrivals alone.
func (s sizeSampler) fill(jobs []traceformat.Job) {
	for i := range jobs {
		job := &jobs[i]
		job.FLOP = s.flop.next()
		job.InputBytes = s.input.next()
		job.OutputBytes = s.output.next()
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
