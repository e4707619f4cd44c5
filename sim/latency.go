package sim

import (
	"math"
	"slices"

	"github.com/dewtrace/dewtrace/traceformat"
)

// Timeliness is how soon the results of some jobs came back. A latency runs from
// a job's arrival until its result reaches the proxy, so only completed jobs
// have one.
type Timeliness struct {
	// The percentiles are exact, by nearest rank. They are unknown if no job
	// was completed.
	LatencyP50MS, LatencyP95MS, LatencyP99MS traceformat.Optional[float64]
	// WithDeadline counts the jobs that have one, and OnTime those of them that
	// were completed by it.
	WithDeadline, OnTime int
}

// OnTimePct returns the share of jobs that met their deadline, of all that have one.
func (t *Timeliness) OnTimePct() traceformat.Optional[float64] {
	return Ratio(100*float64(t.OnTime), float64(t.WithDeadline))
}

// A ClassResult is one class's part in a run.
type ClassResult struct {
	Name            string
	Jobs, Completed int
	Timeliness
}

// classTotals is what a run keeps of the completed jobs of one class.
type classTotals struct {
	jobs, onTime int
	// Latencies take four bytes each, but for the rare ones of over 49 days.
	latenciesMS     []uint32
	longLatenciesMS []int64
}

func newClassTotals(config *Config) []classTotals {
	totals := make([]classTotals, max(len(config.Classes), 1))
	if config.ClassOf == nil {
		totals[0].jobs = len(config.Jobs)
	}
	for _, class := range config.ClassOf {
		totals[class].jobs++
	}
	for i := range totals {
		totals[i].latenciesMS = make([]uint32, 0, totals[i].jobs)
	}
	return totals
}

func (t *classTotals) completed() int { return len(t.latenciesMS) + len(t.longLatenciesMS) }

func (g *grid) countLatency(job JobID) {
	if g.classes == nil {
		return
	}
	totals := &g.classes[g.classIndex(job)]
	latencyMS := g.nowMS - g.jobs[job].ArrivalMS
	if latencyMS <= math.MaxUint32 {
		totals.latenciesMS = append(totals.latenciesMS, uint32(latencyMS))
	} else {
		totals.longLatenciesMS = append(totals.longLatenciesMS, latencyMS)
	}
	if class := g.class(job); class != nil && class.DeadlineMS > 0 && latencyMS <= class.DeadlineMS {
		totals.onTime++
	}
}

// timeliness sums up the classes from one position until another.
func (g *grid) timeliness(from, until int) Timeliness {
	var t Timeliness
	for i := from; i < min(until, len(g.config.Classes)); i++ {
		if g.config.Classes[i].DeadlineMS > 0 {
			t.WithDeadline += g.classes[i].jobs
			t.OnTime += g.classes[i].onTime
		}
	}
	if ms := latencyPercentiles(g.classes[from:until], []float64{50, 95, 99}); ms != nil {
		t.LatencyP50MS = traceformat.Some(ms[0])
		t.LatencyP95MS = traceformat.Some(ms[1])
		t.LatencyP99MS = traceformat.Some(ms[2])
	}
	return t
}

// Latencies are counted in buckets of about equal relative width. A bucket is
// the exponent and the first bits of the latency as a float.
const (
	bucketBits     = 7
	latencyBuckets = 34 << bucketBits
)

func bucketOf(latencyMS uint32) int {
	const one = 1023 << bucketBits
	return int(math.Float64bits(float64(int64(latencyMS)+1))>>(52-bucketBits)) - one
}

// latencyPercentiles returns percentiles of the classes' latencies together, or
// nil if there are none. Sorting millions would take as long as the run, so it
// counts them in buckets, and sorts only the buckets that hold a percentile.
func latencyPercentiles(classes []classTotals, percents []float64) []float64 {
	var counts [latencyBuckets]int32
	var long []int64
	total := 0
	for i := range classes {
		for _, latencyMS := range classes[i].latenciesMS {
			counts[bucketOf(latencyMS)]++
		}
		long = append(long, classes[i].longLatenciesMS...)
		total += classes[i].completed()
	}
	if total == 0 {
		return nil
	}

	// Each percentile becomes a position among the latencies that are kept.
	var keep [latencyBuckets]bool
	positions := make([]int, len(percents))
	bucket, before, skipped := 0, 0, 0
	for i, percent := range percents {
		position := max(int(math.Ceil(percent*float64(total)/100))-1, 0)
		for bucket < latencyBuckets && before+int(counts[bucket]) <= position {
			before += int(counts[bucket])
			if !keep[bucket] {
				skipped += int(counts[bucket])
			}
			bucket++
		}
		if bucket < latencyBuckets {
			keep[bucket] = true
		}
		positions[i] = position - skipped
	}

	var kept []uint32
	for i := range classes {
		for _, latencyMS := range classes[i].latenciesMS {
			if keep[bucketOf(latencyMS)] {
				kept = append(kept, latencyMS)
			}
		}
	}
	slices.Sort(kept)
	slices.Sort(long)
	values := make([]float64, len(percents))
	for i, position := range positions {
		if position < len(kept) {
			values[i] = float64(kept[position])
		} else {
			values[i] = float64(long[position-len(kept)])
		}
	}
	return values
}

// latencyDistributions returns one for each class that has a completed job.
func (g *grid) latencyDistributions() []Distribution {
	percents := make([]float64, 0, 110)
	for percent := range 100 {
		percents = append(percents, float64(percent))
	}
	percents = append(percents, 99.5, 99.9, 100)
	var distributions []Distribution
	for i := range g.classes {
		d := Distribution{Title: "Latency", Unit: "ms", Percents: percents, Values: latencyPercentiles(g.classes[i:i+1], percents)}
		if i < len(g.config.Classes) {
			class := &g.config.Classes[i]
			d.Group = class.Name
			d.Bound = traceformat.Optional[float64]{Value: float64(class.DeadlineMS), Known: class.DeadlineMS > 0}
		}
		if d.Values != nil {
			distributions = append(distributions, d)
		}
	}
	return distributions
}
