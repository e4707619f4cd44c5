package doctor_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/doctor"
)

// discharge falls from 100 % to endPct at a point every ten minutes.
func discharge(loadPct, endPct int) *traceformat.Trace {
	trace := &traceformat.Trace{Key: traceformat.DischargeKey(loadPct, traceformat.ScreenOff)}
	for level := 100; level >= endPct; level-- {
		trace.Battery = append(trace.Battery, traceformat.Reading{TimeMS: int64(100-level) * 600_000, LevelPct: float64(level)})
	}
	return trace
}

func TestGauge(t *testing.T) {
	for want, spoil := range map[string]func(*traceformat.Trace){
		"[]":                                   func(*traceformat.Trace) {},
		"[the gauge never reports 90 or 89 %]": func(t *traceformat.Trace) { t.Battery = slices.Delete(t.Battery, 10, 12) },
		"[the gauge falls 20 points in 30 s, from 91 to 71 %]": func(t *traceformat.Trace) {
			t.Battery = slices.Delete(t.Battery, 10, 29)
			for i := range t.Battery[10:] {
				t.Battery[10+i].TimeMS -= 20*600_000 - 30_000
			}
		},
		"[the gauge spends 2.2 h at 1 %, where a point takes 11 min on average]": func(t *traceformat.Trace) { t.Battery[100].TimeMS += 7_200_000 },
		"[the gauge bounces from 90 back to 91 %; bounces that the curve ignores: 1]": func(t *traceformat.Trace) {
			t.Battery = slices.Insert(t.Battery, 11, traceformat.Reading{TimeMS: t.Battery[10].TimeMS, LevelPct: 91})
		},
	} {
		trace := discharge(30, 0)
		spoil(trace)
		if got := fmt.Sprint(doctor.Gauge(trace, nil)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLevelsInHundredthsHideNoStall(t *testing.T) {
	trace := &traceformat.Trace{Key: traceformat.DischargeKey(30, traceformat.ScreenOff)}
	timeMS := int64(0)
	for hundredths := 10_000; hundredths >= 0; hundredths-- {
		trace.Battery = append(trace.Battery, traceformat.Reading{TimeMS: timeMS, LevelPct: float64(hundredths) / 100})
		timeMS += 3000
		if hundredths > 4900 && hundredths <= 5000 { // this point takes an hour, and the others five minutes
			timeMS += 33_000
		}
	}
	if got := fmt.Sprint(doctor.Gauge(trace, nil)); got != "[the gauge spends 60 min at 50 %, where a point takes 6 min on average]" {
		t.Error(got)
	}
}

func TestSwitchingOffIsAFaultOnlyAboveFivePercent(t *testing.T) {
	for endPct, want := range map[int]string{5: "[]", 6: "[the phone switched off early, at 6 %; its battery may be worn]"} {
		trace := discharge(30, endPct)
		trace.SwitchedOff = true
		if got := fmt.Sprint(doctor.Examine(&traceformat.Pack{Traces: []*traceformat.Trace{trace}})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPartialScreenOnTraceIsALack(t *testing.T) {
	lit := discharge(30, 60)
	lit.Screen = traceformat.ScreenOn
	pack := &traceformat.Pack{Traces: []*traceformat.Trace{discharge(0, 0), discharge(30, 0), lit}}
	want := []string{"a complete screen-on discharge at 30 % load (the best runs from 100 to 60 %)"}
	if got := doctor.ForInterleave(pack, 30); got.Ready || !slices.Equal(got.Lacks, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAPhoneThatSwitchesOffEarlyIsReady(t *testing.T) {
	pack := &traceformat.Pack{Device: traceformat.Device{MFLOPS: traceformat.Some(5.0), CapacityJ: traceformat.Some(9e3)},
		Traces: []*traceformat.Trace{discharge(0, 5), discharge(100, 2)}}
	if got := doctor.ForSim(pack); !got.Ready || fmt.Sprint(got.Limits) != "[the battery will end at 5 %, the lowest level measured]" {
		t.Errorf("got %+v", got)
	}
	pack.Traces[1] = discharge(100, 0) // longer only because it covers more levels
	if got := doctor.Examine(pack); len(got) != 1 || got[0].Message != "the discharge is incomplete: it stops at 5 %" {
		t.Errorf("got %v", got)
	}
}

func TestLoadsAreComparedInTheirOwnOrder(t *testing.T) {
	high, low := discharge(75, 0), discharge(30, 0)
	for i := range high.Battery {
		high.Battery[i].TimeMS /= 2
	}
	if got := doctor.Examine(&traceformat.Pack{Traces: []*traceformat.Trace{high, low}}); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestTheWarmUpIsNoPartOfTheLoad(t *testing.T) {
	trace := discharge(30, 0)
	trace.Battery[0].TimeMS = 9000
	trace.CPU = []traceformat.CPUReading{{LoadPct: 100}, {TimeMS: 9000, LoadPct: 31}}
	if got := doctor.Examine(&traceformat.Pack{Traces: []*traceformat.Trace{trace}}); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func ExampleForSim() {
	pack := &traceformat.Pack{Traces: []*traceformat.Trace{discharge(0, 0), discharge(100, 40)}}
	for _, lack := range doctor.ForSim(pack).Lacks {
		fmt.Println(lack)
	}
	// Output:
	// a complete discharge at 100 % load (the best runs from 100 to 40 %)
	// the speed (--mflops)
}
