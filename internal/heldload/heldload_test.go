package heldload

import (
	"testing"

	"github.com/dewtrace/dewtrace/traceformat"
)

func TestOneReading(t *testing.T) {
	for _, test := range []struct {
		targetPct          int
		loadPct, workMFLOP float64
		near, atLimit      bool
	}{
		{75, 70, 1, true, false},
		{75, 80, 1, true, false},
		{75, 80.1, 1, false, false}, // other programs
		{75, 69.9, 1, false, true},
		{100, 37.5, 1, false, true}, // five of eight cores parked
		{100, 25, 1, false, true},
		{100, 50, 0, false, false}, // the generator is frozen, and the load is others'
		{100, 20, 1, false, false}, // the generator is held back
		{0, 15, 0, true, false},
		{0, 15.1, 0, false, false},
	} {
		near, atLimit := Near(test.targetPct, test.loadPct), AtLimit(test.targetPct, test.loadPct, test.workMFLOP)
		if near != test.near || atLimit != test.atLimit {
			t.Errorf("%+v: got near %v, at its limit %v", test, near, atLimit)
		}
	}
}

func TestJudge(t *testing.T) {
	some := traceformat.Some[float64]
	// The warm-up ends at 1 s. Then come 3 s at one load, and 1 s at another.
	trace := func(targetPct int, firstPct, secondPct, lastWorkMFLOP float64) *traceformat.Trace {
		return &traceformat.Trace{Key: traceformat.DischargeKey(targetPct, traceformat.ScreenOff), CPU: []traceformat.CPUReading{
			{TimeMS: 500, LoadPct: 3},
			{TimeMS: 4000, LoadPct: firstPct, WorkMFLOP: some(30)},
			{TimeMS: 5000, LoadPct: secondPct, WorkMFLOP: some(lastWorkMFLOP)},
		}}
	}
	for name, test := range map[string]struct {
		trace *traceformat.Trace
		want  Verdict
	}{
		"parked": {trace(100, 100, 50, 35), Verdict{Held: true, MeanPct: some(87.5), LimitedMS: 1000, LimitedFromMS: 4000, LimitedPct: 50}},
		"frozen": {trace(100, 100, 50, 30), Verdict{OffTarget: true, MeanPct: some(87.5)}},
		// A shortfall must not cancel an excess.
		"crowded, then parked": {trace(75, 85, 45, 35), Verdict{OffTarget: true, MeanPct: some(75), LimitedMS: 1000, LimitedFromMS: 4000, LimitedPct: 45}},
		"a busy idle run":      {trace(0, 10, 10, 30), Verdict{Held: true, OffTarget: true, MeanPct: some(10)}},
		"a late first reading": {
			&traceformat.Trace{CPU: []traceformat.CPUReading{{TimeMS: 9000, LoadPct: 0}, {TimeMS: 9099, LoadPct: 100}}},
			Verdict{Held: true, MeanPct: some(99)},
		},
		"no readings": {&traceformat.Trace{}, Verdict{Held: true}},
	} {
		if got := Judge(test.trace, 1000); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
