package interleave

import "github.com/dewtrace/dewtrace/traceformat"

// A lengthSource gives the lengths of an owner's gaps and sessions. It is asked for
// them in turn, a gap first, and each is at least 1 ms.
type lengthSource interface {
	gapMS() int64
	sessionMS() int64
}

// A Timeline is the endless sequence of one owner's states. It is not safe for
// concurrent use.
type Timeline struct {
	lengths  lengthSource
	loadsPct []int
	timeMS   int64
	states   int
}

// Timeline returns the timeline of an owner, counted from 0, with time 0 at
// midnight. The model must be valid, and must not change while the timeline is
// in use.
func (m *Model) Timeline(seed uint64, owner int) *Timeline { return m.TimelineFrom(seed, owner, 0, 0) }

// TimelineFrom is like [Model.Timeline], with time 0 at the given time of day,
// for a caller who reads it only from fromMS on. The owner is idle until a day
// before then, so a late start costs no more than a day of draws.
func (m *Model) TimelineFrom(seed uint64, owner int, start TimeOfDay, fromMS int64) *Timeline {
	// A timeline lies beside its owner, so that a large fleet waits for memory only once.
	both := new(struct {
		timeline Timeline
		owner    drawnOwner
	})
	both.owner.draw(m, seed, owner)
	t := &both.timeline
	*t = Timeline{lengths: &both.owner, loadsPct: m.SessionLoads, timeMS: warmUpBegins(fromMS)}
	if m.Asleep.LengthMS() > 0 {
		t.lengths = newSleeper(t.lengths, m.Asleep, start.After(t.timeMS))
	}
	return t
}

// warmUpBegins returns when a timeline that is read from fromMS on must begin.
// A day is long enough for the owner to be anywhere in a gap or a session by then.
func warmUpBegins(fromMS int64) int64 { return max(0, fromMS-dayMS) }

// Next returns the next state. The first is idle (no load, screen off) at time
// 0; then sessions, with the screen on, and idle gaps alternate at strictly
// rising times.
func (t *Timeline) Next() traceformat.OwnerState {
	position := t.states
	t.states++
	if position%2 == 1 {
		t.timeMS += t.lengths.gapMS()
		return traceformat.OwnerState{TimeMS: t.timeMS, LoadPct: t.loadsPct[position/2%len(t.loadsPct)], Screen: traceformat.ScreenOn}
	}
	if position == 0 {
		return traceformat.OwnerState{Screen: traceformat.ScreenOff}
	}
	t.timeMS += t.lengths.sessionMS()
	return traceformat.OwnerState{TimeMS: t.timeMS, Screen: traceformat.ScreenOff}
}
