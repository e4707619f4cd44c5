package workload

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/dewtrace/dewtrace/traceformat"
)

// Arrivals says when jobs arrive. With no field set, all arrive at time 0.
type Arrivals struct {
	// WithinMS spreads the arrivals uniformly over a window from time 0.
	WithinMS int64
	// MeanGapMS makes them a Poisson process instead.
	MeanGapMS float64
	// PeriodMS instead puts a fixed gap between them, the first at time 0.
	PeriodMS float64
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
	scaleMS := a.MeanGapMS
	if a.WithinMS > 0 {
		ahead := newPoisson(new(*source)) // a copy, so that its events come again
		for range count {
			ahead.next()
		}
		scaleMS = a.windowScaleMS(ahead)
	}
	events := newPoisson(source)
	return func() int64 { return int64(events.next() * scaleMS) }
}

// fill gives jobs the arrivals of [Arrivals.Sampler], and leaves their sizes alone.
func (a Arrivals) fill(source *rand.PCG, jobs []traceformat.Job) {
	if a.WithinMS == 0 {
		arrival := a.Sampler(source, len(jobs))
		for i := range jobs {
			jobs[i].ArrivalMS = arrival()
		}
		return
	}
	// Each job holds its event's bits until the scale is known, which saves drawing them twice.
	events := newPoisson(source)
	for i := range jobs {
		jobs[i].ArrivalMS = int64(math.Float64bits(events.next()))
	}
	scaleMS := a.windowScaleMS(events)
	for i := range jobs {
		event := math.Float64frombits(uint64(jobs[i].ArrivalMS))
		jobs[i].ArrivalMS = int64(event * scaleMS)
	}
}

// windowScaleMS returns the scale that puts a process's next event at the end of
// the window. The events before it are then uniform draws, in order without a sort.
func (a Arrivals) windowScaleMS(events *poisson) float64 {
	return float64(a.WithinMS) / events.next()
}

// A poisson is a Poisson process with a mean gap of 1.
type poisson struct {
	random *rand.Rand
	time   float64
}

func newPoisson(source *rand.PCG) *poisson { return &poisson{random: rand.New(source)} }

// next returns the time of the next event.
func (p *poisson) next() float64 {
	p.time += p.random.ExpFloat64()
	return p.time
}
