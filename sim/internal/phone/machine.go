package phone

import (
	"github.com/dewtrace/dewtrace/interleave"
	"github.com/dewtrace/dewtrace/sim/internal/queue"
	"github.com/dewtrace/dewtrace/traceformat"
)

const never = queue.Never

// A Spec describes one phone in one run. The phone is switched on when it first
// joins, and that is time 0 of its CPU traces, its owner and its plugs.
type Spec struct {
	Model  *Model
	MFLOPS float64
	// CapacityJ is 0 where it is unknown. The phone then counts no joules.
	CapacityJ float64
	// IdleW and BusyW are the power of a node with no battery.
	IdleW, BusyW  float64
	StartLevelPct traceformat.Optional[float64]
	// ReservePct is the level at or under which an unplugged phone starts no work.
	ReservePct float64
	// Owner is nil for a dedicated phone.
	Owner Timeline
	Plugs interleave.Plugs
	// Presence is nil for a phone that is always there.
	Presence Presence
	// ReportsLevels makes each whole percent an event. Without it only the
	// levels that change the phone are, which is faster.
	ReportsLevels bool
}

// An Event is what happened to a phone in one [Machine.Step].
type Event uint8

const (
	// Finished is the end of the work. The caller must now call Start or Rest.
	Finished Event = iota
	// LevelChanged is the level reaching a whole percent, the reserve or full.
	LevelChanged
	// WentFlat is the battery's end, with which the phone leaves.
	WentFlat
	OwnerChanged
	PlugChanged
	// Joined is the start of a stay in the grid, or a flat phone's comeback.
	Joined
	// Left is the end of a stay. Any work is lost.
	Left
	// Unseen is an event with no effect on the grid, such as the start of a stay
	// while the phone is flat.
	Unseen
	// Failed says that the machine cannot go on; see [Machine.Err].
	Failed
)

// A Machine is the state of one phone in one run. Each kind of event has a
// timer, which is [queue.Never] while no such event is due. The times given to
// its methods must not go backwards, nor pass [Machine.NextMS].
//
// The fields that every job touches come first and lie close together, since a
// large run is bound by memory.
type Machine struct {
	finishMS, levelMS int64
	// plannedMS is the earliest of the timers that no job can move.
	plannedMS int64
	onMS      int64 // when the phone was switched on, or never
	state     *State
	flopPerMS float64
	// on is set from the first join until the phone is gone for good.
	on, present, inSession bool
	// insideStay is set during a stay in the grid, even while the phone is flat.
	insideStay bool
	work
	battery

	err          error
	idleW, busyW float64

	// These are what an owner's event reads besides.
	ownerMS, plugMS, presenceMS int64
	model                       *Model
	owner                       ownerCursor

	plugs *interleave.Plugs // nil if it is never plugged in
	stays stays
}

// Init puts the machine at the start of a run.
func (m *Machine) Init(spec Spec) {
	*m = Machine{
		finishMS:  never,
		levelMS:   never,
		onMS:      never,
		state:     &spec.Model.Idle,
		flopPerMS: spec.MFLOPS * 1e3,
		battery:   newBattery(&spec),
		ownerMS:   never,
		plugMS:    never,
		model:     spec.Model,
		idleW:     spec.IdleW,
		busyW:     spec.BusyW,
		owner:     ownerCursor{timeline: spec.Owner},
		stays:     stays{presence: spec.Presence, untilMS: never, leftMS: never},
	}
	if spec.Plugs.Ever() {
		m.plugs = new(spec.Plugs)
	}
	if spec.Presence != nil {
		m.presenceMS = m.stays.next()
	}
	m.plannedMS = m.presenceMS
}

// NextMS returns the time of the next event.
func (m *Machine) NextMS() int64 { return min(m.finishMS, m.levelMS, m.plannedMS) }

// Step handles one event, which is due at nowMS. Of those due together, the end
// of work comes first, so that work may use the battery's last millisecond.
func (m *Machine) Step(nowMS int64) Event {
	if nowMS == m.finishMS {
		m.endWork(nowMS)
		return Finished
	}
	if nowMS == m.levelMS {
		m.reachTarget(nowMS)
		if m.carriesOn() {
			m.setTarget()
			m.levelMS = m.targetMS()
			return LevelChanged
		}
	}
	var event Event
	switch nowMS {
	case m.levelMS:
		event = m.goFlatOrComeBack(nowMS)
	case m.ownerMS:
		event = m.followOwner(nowMS)
	case m.plugMS:
		event = m.followPlug(nowMS)
	default:
		event = m.followPresence(nowMS)
	}
	m.plannedMS = min(m.ownerMS, m.plugMS, m.presenceMS)
	if m.err != nil {
		m.powerOff(nowMS)
		return Failed
	}
	return event
}

// UrgentAt reports whether the work ends or the level changes at a time. A
// caller with events of its own lets those two go first, so that a transfer
// meets the battery as it is.
func (m *Machine) UrgentAt(timeMS int64) bool { return m.finishMS == timeMS || m.levelMS == timeMS }

// Err returns the cause of a [Failed] event.
func (m *Machine) Err() error { return m.err }

// On reports whether the phone is switched on, in the grid or not.
func (m *Machine) On() bool { return m.on && !m.flat }

// runMS turns a time since the phone was switched on into one of the run.
func (m *Machine) runMS(ownMS int64) int64 { return min(m.onMS+min(ownMS, never), never) }

func (m *Machine) powerOn(nowMS int64) {
	m.on = true
	m.onMS = nowMS
	if m.plugs != nil {
		m.followPlug(nowMS)
	}
	if m.owner.timeline != nil {
		m.owner.readAhead()
		m.followOwner(nowMS)
	}
	m.pickActivity(nowMS)
}

// powerOff ends the phone's part in the run.
func (m *Machine) powerOff(nowMS int64) {
	m.leave(nowMS)
	m.on = false
	m.pickActivity(nowMS)
	m.ownerMS, m.plugMS, m.presenceMS, m.plannedMS = never, never, never, never
}

// Touch reads what any event needs, to bring it into the processor's cache. The
// result means nothing.
func (m *Machine) Touch() int64 { return m.startedMS + int64(m.levelPct+m.pctPerJoule) }

// TouchOwner is like Touch, for an owner's event that may be due by a time.
func (m *Machine) TouchOwner(untilMS int64) int64 {
	if m.plannedMS > untilMS {
		return 0
	}
	return m.ownerMS + m.owner.ahead[len(m.owner.ahead)-1].timeMS
}
