// Package heldload is the one rule for whether a CPU load was held. The
// profiler applies it as it records, and import, inspect and regress afterwards.
//
// A load is held if it is near its target ([Near]), or if the phone has no more
// to give ([AtLimit]). A Snapdragon, for one, parks up to five of its eight
// cores at 10 % battery. That is the phone's own behaviour, like throttling: a
// job would meet it too, and recording again cannot change it.
//
// [Judge] applies both to a whole trace, and returns a [Verdict].
package heldload

import (
	"math"
	"slices"

	"github.com/dewtrace/dewtrace/traceformat"
)

const (
	tolerancePct = 5
	// At 0 % nothing is generated. The trace is meant to show the phone's own
	// background work, which reaches 10 % on some.
	highestIdlePct = 15
	// A phone that parks cores keeps at least two of eight. A lower load means
	// that the generator was held back.
	lowestLimitPct = 24
)

// Near reports whether a load, measured over many seconds, passes for its target.
func Near(targetPct int, loadPct float64) bool {
	if targetPct == 0 {
		return loadPct <= highestIdlePct
	}
	return math.Abs(loadPct-float64(targetPct)) <= tolerancePct
}

// AtLimit reports whether a load falls short because the phone has no more to
// give. workMFLOP is the generator's work in the time that the load covers.
//
// The generator answers any shortfall by running flat out within a second or
// two. So if it is working and the load stays short, the limit is the phone's.
func AtLimit(targetPct int, loadPct, workMFLOP float64) bool {
	return fallsShort(targetPct, loadPct) && loadPct >= lowestLimitPct && workMFLOP > 0
}

func fallsShort(targetPct int, loadPct float64) bool {
	return loadPct < float64(targetPct)-tolerancePct
}

// A Verdict says how well a trace held its load. Each mean weighs a reading by
// the time since the one before it.
type Verdict struct {
	// Held is also true if the trace has no target, or no CPU readings.
	Held bool
	// OffTarget says that the mean is over 5 points off, limits aside. An idle
	// trace can be both: its background work is allowed, but worth telling.
	OffTarget bool
	MeanPct   traceformat.Optional[float64]
	// LimitedMS is the time for which the phone was at its limit, first at
	// LimitedFromMS. LimitedPct is the mean load in that time.
	LimitedMS, LimitedFromMS int64
	LimitedPct               float64
}

// Judge weighs a trace's CPU readings against its target. It leaves out the
// warm-up before originMS. Only the profiler logs its work, so only its traces
// can be found at a limit.
func Judge(trace *traceformat.Trace, originMS int64) Verdict {
	verdict := Verdict{Held: true}
	targetPct := trace.LoadPct.Value
	var all, limited mean
	readings := trace.CPU
	first := slices.IndexFunc(readings, func(r traceformat.CPUReading) bool { return r.TimeMS >= originMS })
	if first < 0 {
		return verdict
	}
	sinceMS := originMS
	if first == 0 {
		// The first reading covers an unknown time, so it counts only when alone.
		sinceMS = readings[0].TimeMS
	}
	for i := first; i < len(readings); i++ {
		reading := &readings[i]
		spanMS := max(reading.TimeMS-sinceMS, 1)
		sinceMS = reading.TimeMS
		all = all.plus(reading.LoadPct, spanMS)
		if !fallsShort(targetPct, reading.LoadPct) {
			continue
		}
		before := &readings[max(i-1, 0)]
		if !AtLimit(targetPct, reading.LoadPct, reading.WorkMFLOP.Value-before.WorkMFLOP.Value) {
			continue
		}
		if limited.totalMS == 0 {
			verdict.LimitedFromMS = before.TimeMS
		}
		limited = limited.plus(reading.LoadPct, spanMS)
	}
	// The time at the limit is credited with what it fell short by.
	creditedPct := (all.sum + float64(targetPct)*float64(limited.totalMS) - limited.sum) / float64(all.totalMS)
	verdict.MeanPct = traceformat.Some(all.pct())
	verdict.Held = !trace.LoadPct.Known || Near(targetPct, creditedPct)
	verdict.OffTarget = trace.LoadPct.Known && math.Abs(creditedPct-float64(targetPct)) > tolerancePct
	verdict.LimitedMS, verdict.LimitedPct = limited.totalMS, limited.pct()
	return verdict
}

// A mean is a load averaged over time.
type mean struct {
	sum     float64
	totalMS int64
}

func (m mean) plus(loadPct float64, spanMS int64) mean {
	return mean{m.sum + loadPct*float64(spanMS), m.totalMS + spanMS}
}

func (m mean) pct() float64 { return m.sum / float64(max(m.totalMS, 1)) }
