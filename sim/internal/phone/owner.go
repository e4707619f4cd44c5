package phone

import (
	"fmt"

	"github.com/dewtrace/dewtrace/traceformat"
)

// A Timeline yields an owner's states in time order. One that is over yields a
// state at [queue.Never].
type Timeline interface {
	Next() traceformat.OwnerState
}

// An ownerChange is the part of an owner's state that a machine needs.
type ownerChange struct {
	timeMS    int64
	loadPct   int32
	inSession bool
}

// An ownerCursor reads an owner's timeline as time passes. It reads a few states
// at a time, since their draws then overlap and visit the timeline's memory once.
type ownerCursor struct {
	timeline Timeline // nil for a dedicated phone
	position int      // of the next change
	ahead    [4]ownerChange
}

func (c *ownerCursor) readAhead() {
	c.position = 0
	for i := range c.ahead {
		state := c.timeline.Next()
		c.ahead[i] = ownerChange{state.TimeMS, int32(state.LoadPct), state.Screen == traceformat.ScreenOn || state.LoadPct != 0}
		if state.TimeMS >= never {
			return
		}
	}
}

func (c *ownerCursor) nextMS() int64 { return c.ahead[c.position].timeMS }

func (c *ownerCursor) take() ownerChange {
	change := c.ahead[c.position]
	c.position++
	if c.position == len(c.ahead) {
		c.readAhead()
	}
	return change
}

// followOwner moves the phone to its owner's present state, which changes both
// the speed of its work and the curve of its battery.
func (m *Machine) followOwner(nowMS int64) Event {
	state := m.state
	var change ownerChange
	for m.owner.nextMS() <= nowMS-m.onMS {
		change = m.owner.take()
		state = m.model.stateFor(change)
	}
	if state == nil {
		m.err = fmt.Errorf("its owner uses it at %d %% load, for which its device was not prepared", change.loadPct)
		return Failed
	}
	if m.computing {
		m.countWork(nowMS)
	}
	m.state, m.inSession = state, state != &m.model.Idle
	if m.computing {
		m.planFinish()
	}
	m.ownerMS = m.runMS(m.owner.nextMS())
	m.pickActivity(nowMS)
	return OwnerChanged
}

// OwnerLoadPct returns the load of the owner's present state.
func (m *Machine) OwnerLoadPct() int { return m.state.LoadPct }
