package doctor

import (
	"slices"

	"github.com/dewtrace/dewtrace/internal/heldload"
	"github.com/dewtrace/dewtrace/traceformat"
)

// Examine returns all that is known to be wrong with a pack, or was decided
// when it was imported, trace by trace and then for the pack as a whole.
func Examine(pack *traceformat.Pack) []traceformat.Finding {
	var findings []traceformat.Finding
	for _, trace := range pack.Traces {
		findings = append(findings, trace.Findings...)
		if trace.LoadPct.Known { // everyday use promises neither a whole discharge nor a load
			curve := trace.Curve()
			findings = append(findings, coverage(trace, curve)...)
			findings = append(findings, heldLoad(trace, curve.OriginMS)...)
		}
	}
	return slices.Concat(findings, loadOrder(pack), pack.Findings)
}

func coverage(trace *traceformat.Trace, curve traceformat.Curve) []traceformat.Finding {
	if trace.Direction != traceformat.Discharging || curve.Complete() {
		return nil
	}
	if curve.SwitchedOff {
		return []traceformat.Finding{trace.Source.Findingf(traceformat.Warning,
			"the phone switched off early, at %.4g %%; its battery may be worn", curve.EndLevelPct())}
	}
	return []traceformat.Finding{trace.Source.Findingf(traceformat.Warning,
		"the discharge is incomplete: it stops at %.4g %%", curve.EndLevelPct())}
}

func heldLoad(trace *traceformat.Trace, originMS int64) []traceformat.Finding {
	load := heldload.Judge(trace, originMS)
	if !load.OffTarget {
		return nil
	}
	return []traceformat.Finding{trace.Source.Findingf(traceformat.Warning,
		"the load is called %d %%, but the CPU readings average %.0f %%", trace.LoadPct.Value, load.MeanPct.Value)}
}

// loadOrder finds each load at which the device outlasts the next lower one.
func loadOrder(pack *traceformat.Pack) (findings []traceformat.Finding) {
	const margin = 1.05
	loads := loadsOf(pack)
	for _, screen := range []traceformat.Screen{traceformat.ScreenOff, traceformat.ScreenOn} {
		var lower *traceformat.Trace
		for _, load := range loads {
			trace := pack.Discharge(load, screen)
			if trace == nil || !trace.Curve().Whole() {
				continue
			}
			if lower != nil && !mayLastAlike(lower, trace) {
				if curve, lowerCurve := trace.Curve(), lower.Curve(); msPerPoint(curve) > margin*msPerPoint(lowerCurve) {
					findings = append(findings, trace.Source.Findingf(traceformat.Warning,
						"the device lasts longer at %d %% load (%s) than at %d %% (%s); it may throttle, or a run was disturbed",
						load, span(curve.DurationMS()), lower.LoadPct.Value, span(lowerCurve.DurationMS())))
				}
			}
			lower = trace
		}
	}
	return findings
}

// loadsOf returns the loads at which a pack has any trace, from the lowest.
func loadsOf(pack *traceformat.Pack) []int {
	var loads []int
	for _, trace := range pack.Traces {
		if trace.LoadPct.Known && !slices.Contains(loads, trace.LoadPct.Value) {
			loads = append(loads, trace.LoadPct.Value)
		}
	}
	slices.Sort(loads)
	return loads
}

// mayLastAlike reports whether an estimate's interval leaves it open which of
// two traces lasts longer.
func mayLastAlike(a, b *traceformat.Trace) bool {
	bounds := func(trace *traceformat.Trace) (lowMS, highMS int64) {
		if trace.Estimate != nil {
			return trace.Estimate.LowMS, trace.Estimate.HighMS
		}
		lifetimeMS := trace.Curve().DurationMS()
		return lifetimeMS, lifetimeMS
	}
	aLowMS, aHighMS := bounds(a)
	bLowMS, bHighMS := bounds(b)
	return (a.Estimate != nil || b.Estimate != nil) && aLowMS <= bHighMS && bLowMS <= aHighMS
}

func msPerPoint(curve traceformat.Curve) float64 {
	return float64(curve.DurationMS()) / (curve.StartLevelPct() - curve.EndLevelPct())
}
