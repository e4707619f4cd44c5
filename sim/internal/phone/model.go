package phone

import (
	"slices"

	"github.com/dewtrace/dewtrace/traceformat"
)

// A Model is how one kind of device behaves, as measured.
type Model struct {
	// Idle is the state while the owner leaves the device alone.
	Idle State
	// Sessions are the states that an owner may put it in, with the screen on.
	Sessions []State
}

// A State is how a device behaves under one kind of use by its owner. A node on
// mains power has no curves. Make one that has with [NewState].
type State struct {
	LoadPct int
	Base    *Curve // while no job runs
	Busy    *Curve // while a job runs
	// BaseCharge and BusyCharge are the same while the phone is plugged in. They
	// are nil if it never is.
	BaseCharge, BusyCharge *Curve
	CPU                    *FreeCPU
}

// NewState returns a state in which a job never saves charge. A hot phone can
// last longer at full load than under its owner alone, but adding a job to that
// owner would not cool it. The job then stays on the owner's curve.
func NewState(loadPct int, base, fullLoad *Curve, cpu *FreeCPU) State {
	return State{LoadPct: loadPct, Base: base, Busy: fullLoad.noSlowerThan(base), CPU: cpu}
}

// NewMainsModel returns the model of a node with no battery, whose CPU is all free.
func NewMainsModel() *Model { return &Model{Idle: State{CPU: NewFreeCPU(nil, 0)}} }

// Complete reports whether every state has what a [Machine] needs.
func (m *Model) Complete(mains bool) bool {
	lacking := func(s State) bool { return s.CPU == nil || !mains && (s.Base == nil || s.Busy == nil) }
	return m != nil && !lacking(m.Idle) && !slices.ContainsFunc(m.Sessions, lacking)
}

// Charges reports whether the model has charging curves.
func (m *Model) Charges() bool { return m.Idle.BaseCharge != nil }

// FullPct returns the level at which charging stops: the highest that all the
// curves reach. Within a point of 100 % it is 100 %.
func (m *Model) FullPct() float64 {
	fullPct, _ := m.MeasuredRange()
	fullPct = min(fullPct, m.Idle.BaseCharge.TopPct, m.Idle.BusyCharge.TopPct)
	for i := range m.Sessions {
		fullPct = min(fullPct, m.Sessions[i].BaseCharge.TopPct, m.Sessions[i].BusyCharge.TopPct)
	}
	if fullPct >= 99 {
		return 100
	}
	return fullPct
}

func (m *Model) hasBattery() bool { return m.Idle.Base != nil }

// MeasuredRange returns the levels between which all the curves were measured.
func (m *Model) MeasuredRange() (topPct, floorPct float64) {
	if !m.hasBattery() {
		return 100, 0
	}
	topPct, floorPct = m.Idle.measuredRange()
	for i := range m.Sessions {
		top, floor := m.Sessions[i].measuredRange()
		topPct, floorPct = min(topPct, top), max(floorPct, floor)
	}
	return topPct, floorPct
}

func (s *State) measuredRange() (topPct, floorPct float64) {
	return min(s.Base.TopPct, s.Busy.TopPct), max(s.Base.FloorPct, s.Busy.FloorPct)
}

// StartLevelPct returns the level at which a phone starts: the one wanted, or
// else the first of the idle curve. It may be one point above the measured
// range, since many full discharges are logged from 99 %. A higher one is
// lowered to the top of that range.
func (m *Model) StartLevelPct(wanted traceformat.Optional[float64]) float64 {
	if !m.hasBattery() {
		return 100
	}
	topPct, _ := m.MeasuredRange()
	levelPct := wanted.Or(m.Idle.Base.TopPct)
	if levelPct > topPct+1 {
		return topPct
	}
	return levelPct
}

// stateFor returns the state that stands for an owner's, or nil if there is none.
func (m *Model) stateFor(change ownerChange) *State {
	if !change.inSession {
		return &m.Idle
	}
	for i := range m.Sessions {
		if m.Sessions[i].LoadPct == int(change.loadPct) {
			return &m.Sessions[i]
		}
	}
	return nil
}
