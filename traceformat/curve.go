package traceformat

import (
	"math"
	"slices"
	"sort"
)

// A Knot is a point of a [Curve].
type Knot struct {
	TimeMS   int64
	LevelPct float64
}

// A Curve is the cleaned, strictly monotone course of a trace's level, with
// straight lines between its knots. Two knots may share a time. Its methods need
// a knot, which every trace of a valid pack gives.
type Curve struct {
	Direction Direction
	OriginMS  int64  // the unplug (or plug-in), on the trace's time axis
	Knots     []Knot // the first is at time zero; empty only if there were no readings
	// SwitchedOff is set if the log says that the phone switched off at the
	// curve's last level, which may be above 0 %.
	SwitchedOff bool
}

// NearlyEmptyPct is the highest level at which a healthy phone switches off.
const NearlyEmptyPct = 5

// Curve derives the trace's curve by the rule of [CurveBuilder].
func (t *Trace) Curve() Curve {
	const wholePcts = 101
	builder := NewCurveBuilder(t.Direction, min(len(t.Battery)+1, wholePcts))
	for i := range t.Battery {
		reading := &t.Battery[i]
		builder.Add(reading.TimeMS, reading.LevelPct, reading.Status)
	}
	if !t.Interrupted {
		builder.EndWithPhone(t.EndMS)
	}
	curve := builder.Curve()
	curve.SwitchedOff = t.SwitchedOff
	return curve
}

// A CurveBuilder applies the curve rule to readings as they stream past.
//
// The clock starts when the cable comes out. Among the readings at the starting
// level, that is the first marked discharging; if none is, the last of them.
// From there, only a level lower than all before it makes a knot.
// A charge is the mirror image.
type CurveBuilder struct {
	// WholePctsOnly drops the knots that play no part in the times of whole
	// percents. A trace in hundredths of a percent then takes a thirtieth of the memory.
	WholePctsOnly bool

	curve     Curve
	sign      float64 // +1 when progress is a rising level
	begins    Status
	hasOrigin bool
}

// NewCurveBuilder returns a builder with room for the given number of knots.
func NewCurveBuilder(direction Direction, room int) *CurveBuilder {
	curve := Curve{Direction: direction, Knots: slices.Grow([]Knot(nil), room)}
	if direction == Charging {
		return &CurveBuilder{curve: curve, sign: 1, begins: StatusCharging}
	}
	return &CurveBuilder{curve: curve, sign: -1, begins: StatusDischarging}
}

// Add takes the next reading.
func (b *CurveBuilder) Add(timeMS int64, levelPct float64, status Status) {
	knots := b.curve.Knots
	switch {
	case len(knots) > 0 && (levelPct-knots[len(knots)-1].LevelPct)*b.sign > 0:
		if b.WholePctsOnly && len(knots) > 2 && inOnePct(knots[len(knots)-2].LevelPct, levelPct) {
			knots = knots[:len(knots)-1]
		}
		b.curve.Knots = append(knots, Knot{timeMS - b.curve.OriginMS, levelPct})
		b.hasOrigin = true
	case !b.hasOrigin:
		b.curve.Knots = append(knots[:0], Knot{0, levelPct})
		b.curve.OriginMS = timeMS
		b.hasOrigin = status == b.begins
	}
}

// inOnePct reports whether two levels lie strictly between the same whole percents.
func inOnePct(a, b float64) bool {
	return math.Floor(a) == math.Floor(b) && math.Ceil(a) == math.Ceil(b)
}

// EndWithPhone says that the log just stops at endMS. A discharge that had
// reached 1 % stopped because the phone did, so it gains a knot at 0 %.
func (b *CurveBuilder) EndWithPhone(endMS int64) {
	c := b.curve
	if c.Direction != Charging && len(c.Knots) > 1 && c.EndLevelPct() <= 1 {
		b.Add(max(endMS, c.OriginMS+c.DurationMS()), 0, StatusDischarging)
	}
}

// Curve returns the curve of the readings so far.
func (b *CurveBuilder) Curve() Curve { return b.curve }

// StartLevelPct returns the level at time zero.
func (c Curve) StartLevelPct() float64 { return c.Knots[0].LevelPct }

// EndLevelPct returns the last level measured.
func (c Curve) EndLevelPct() float64 { return c.Knots[len(c.Knots)-1].LevelPct }

// DurationMS returns the time of the last knot.
func (c Curve) DurationMS() int64 { return c.Knots[len(c.Knots)-1].TimeMS }

// Complete reports whether a run went on to its natural end. A charge must reach
// 100 %. A discharge must reach 0 %, or end with the phone switching off at
// [NearlyEmptyPct] or less.
func (c Curve) Complete() bool {
	if c.Direction == Charging {
		return c.EndLevelPct() == 100
	}
	return c.EndLevelPct() == 0 || c.SwitchedOff && c.EndLevelPct() <= NearlyEmptyPct
}

// LevelAt returns the level at a time, clamped to the measured range.
func (c Curve) LevelAt(timeMS float64) float64 {
	i := sort.Search(len(c.Knots), func(i int) bool { return float64(c.Knots[i].TimeMS) > timeMS })
	switch i {
	case 0:
		return c.StartLevelPct()
	case len(c.Knots):
		return c.EndLevelPct()
	}
	from, to := c.Knots[i-1], c.Knots[i]
	return from.LevelPct + (to.LevelPct-from.LevelPct)*(timeMS-float64(from.TimeMS))/float64(to.TimeMS-from.TimeMS)
}

// TimeAt returns the time in ms at which the curve reaches a level, clamped to
// the measured range.
func (c Curve) TimeAt(levelPct float64) float64 {
	falling := c.Direction != Charging
	i := sort.Search(len(c.Knots), func(i int) bool { return (c.Knots[i].LevelPct < levelPct) == falling })
	switch i {
	case 0:
		return 0
	case len(c.Knots):
		return float64(c.DurationMS())
	}
	from, to := c.Knots[i-1], c.Knots[i]
	return float64(from.TimeMS) + float64(to.TimeMS-from.TimeMS)*(levelPct-from.LevelPct)/(to.LevelPct-from.LevelPct)
}
