package phone

import (
	"math"

	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// A Cause is something that uses energy.
type Cause uint8

const (
	Computing  Cause = iota // running a job, whatever the owner does meanwhile
	Idling                  // no job and no owner
	OwnerUse                // the owner's sessions while no job runs, and the owner's traffic
	Networking              // the grid's own transfers
	Causes                  // the number of causes
)

// comebackPct is the charge that a flat phone must gain before it comes back.
const comebackPct = 1

// noTargetPct is the target of a full battery on its charger, where nothing
// more happens to the level.
const noTargetPct = 101

// An activity is what a phone is doing, as far as its energy goes.
type activity struct {
	// curve moves the level: down, or up while the phone is plugged in. It is
	// nil where the level stands still.
	curve  *Curve
	jPerMS float64
	cause  Cause
}

// A battery follows one curve at a time, and keeps the accounts of energy. It is
// brought up to date only when the activity changes or the level matters.
type battery struct {
	activity
	plugged, flat bool
	reportsLevels bool
	updatedMS     int64
	levelPct      float64 // as of updatedMS
	// targetPct is the level of the next event.
	targetPct float64
	// floorPct is the level at which the battery counts as empty: 0, unless a
	// curve was not measured that far.
	floorPct    float64
	reservePct  float64
	capacityJ   float64
	usedJ       [Causes]float64
	pctPerJoule float64 // 0 if the capacity is unknown

	// fullPct is the level at which charging stops.
	fullPct     float64
	startPct    float64
	gainedPct   float64
	chargedJ    float64
	flatSinceMS int64
	flatMS      int64 // over the spells that have ended
}

func newBattery(spec *Spec) battery {
	_, floorPct := spec.Model.MeasuredRange()
	startPct := spec.Model.StartLevelPct(spec.StartLevelPct)
	b := battery{
		reportsLevels: spec.ReportsLevels,
		levelPct:      startPct,
		floorPct:      min(floorPct, startPct),
		reservePct:    spec.ReservePct,
		capacityJ:     spec.CapacityJ,
		startPct:      startPct,
	}
	if spec.CapacityJ > 0 {
		b.pctPerJoule = 100 / spec.CapacityJ
	}
	if spec.Plugs.Ever() {
		b.fullPct = spec.Model.FullPct()
	}
	b.setTarget()
	return b
}

// Accounts are what a phone's energy has been spent on.
type Accounts struct {
	// UsedJ is by [Cause], whether it came from the battery or the socket.
	UsedJ [Causes]float64
	// ChargedJ is what went into the battery.
	ChargedJ float64
	// DrainedPct is the points that the level fell, over all its charges.
	DrainedPct float64
	FlatMS     int64
	// StartLevelPct is the level at the start of the run.
	StartLevelPct float64
}

// Accounts returns the accounts as of the last update.
func (b *battery) Accounts() Accounts {
	a := Accounts{
		UsedJ:         b.usedJ,
		ChargedJ:      b.chargedJ,
		DrainedPct:    b.startPct + b.gainedPct - b.levelPct,
		FlatMS:        b.flatMS,
		StartLevelPct: b.startPct,
	}
	if b.flat {
		a.FlatMS += b.updatedMS - b.flatSinceMS
	}
	return a
}

// LevelPct returns the level as of the last update or change of level.
func (b *battery) LevelPct() float64 { return b.levelPct }

// WholePct returns the last whole percent that the level has passed.
func (b *battery) WholePct() float64 {
	if b.plugged {
		return math.Floor(b.levelPct)
	}
	return math.Ceil(b.levelPct)
}

// UpdatedMS returns the time of the last update.
func (b *battery) UpdatedMS() int64 { return b.updatedMS }

// Plugged reports whether the phone is on its charger.
func (b *battery) Plugged() bool { return b.plugged }

// MSLeft returns how long the battery would last on one curve.
func (b *battery) MSLeft(curve *Curve) float64 { return curve.MSBetween(b.levelPct, b.floorPct) }

// Update brings the level and the accounts up to a time.
func (b *battery) Update(nowMS int64) {
	elapsedMS := float64(nowMS - b.updatedMS)
	b.updatedMS = nowMS
	switch {
	case elapsedMS <= 0:
		return
	case b.curve == nil:
	case b.plugged:
		b.charge(elapsedMS)
	default:
		levelPct := b.curve.fall(b.levelPct, elapsedMS)
		if levelPct <= b.floorPct {
			levelPct = b.floorPct
			elapsedMS = b.MSLeft(b.curve)
		}
		b.levelPct = levelPct
	}
	b.usedJ[b.cause] += b.jPerMS * elapsedMS
}

func (b *battery) charge(elapsedMS float64) {
	if b.levelPct >= b.fullPct {
		return
	}
	levelPct := b.curve.rise(b.levelPct, elapsedMS)
	if levelPct >= b.fullPct {
		levelPct = b.fullPct
		elapsedMS = b.curve.MSBetween(levelPct, b.levelPct)
	}
	b.chargedJ += b.capacityJ * b.curve.sharePerMS * elapsedMS
	b.riseTo(levelPct)
}

func (b *battery) riseTo(levelPct float64) {
	b.gainedPct += levelPct - b.levelPct
	b.levelPct = levelPct
}

// drain takes joules from the battery at once, or all that is left.
func (b *battery) drain(joules float64, cause Cause) {
	levelPct := b.levelPct - joules*b.pctPerJoule
	if levelPct <= b.floorPct {
		levelPct = b.floorPct
		joules = (b.levelPct - b.floorPct) / b.pctPerJoule
	}
	b.usedJ[cause] += joules
	b.levelPct = levelPct
}

func (b *battery) empty() bool { return b.levelPct <= b.floorPct }

// setTarget finds the next level at which something happens.
func (b *battery) setTarget() {
	switch {
	case b.plugged && b.flat:
		b.targetPct = min(b.floorPct+comebackPct, b.fullPct)
	case b.plugged && b.levelPct >= b.fullPct:
		b.targetPct = noTargetPct
	case b.plugged && b.reportsLevels:
		b.targetPct = min(math.Floor(b.levelPct)+1, b.fullPct)
	case b.plugged:
		b.targetPct = b.fullPct
	default:
		b.targetPct = b.floorPct
		if b.levelPct > b.reservePct && b.reservePct > b.targetPct {
			b.targetPct = b.reservePct
		}
		if wholePct := math.Ceil(b.levelPct) - 1; b.reportsLevels && wholePct > b.targetPct {
			b.targetPct = wholePct
		}
	}
}

// targetMS returns when the level reaches its target on the present curve.
func (b *battery) targetMS() int64 {
	abovePct := b.levelPct - b.targetPct
	switch {
	case b.curve == nil:
		return never
	case b.plugged:
		return b.risingTargetMS()
	case abovePct <= 0:
		return b.updatedMS
	case b.reportsLevels: // so both levels are within one whole percent
		return queue.After(b.updatedMS, abovePct*b.curve.msPerPct[int(b.targetPct)+1])
	}
	return queue.After(b.updatedMS, b.curve.MSBetween(b.levelPct, b.targetPct))
}

func (b *battery) risingTargetMS() int64 {
	if b.targetPct == noTargetPct {
		return never
	}
	return queue.After(b.updatedMS, max(b.curve.MSBetween(b.targetPct, b.levelPct), 0))
}

// reachTarget is the level's event. Rounding may have left it just short.
func (b *battery) reachTarget(nowMS int64) {
	b.Update(nowMS)
	if b.plugged {
		b.riseTo(max(b.levelPct, b.targetPct))
	} else if b.levelPct > b.targetPct {
		b.levelPct = b.targetPct
	}
}
