package phone

// pickActivity puts the battery on the curve and the power of what the phone is
// doing now.
func (m *Machine) pickActivity(nowMS int64) {
	if next := m.presentActivity(); next != m.activity {
		m.Update(nowMS)
		m.activity = next
		m.levelMS = m.targetMS()
	}
}

func (m *Machine) presentActivity() activity {
	switch {
	case !m.on || m.flat && !m.plugged:
		return activity{}
	case m.flat:
		return activity{curve: m.model.Idle.BaseCharge}
	}
	use, charge, cause := m.state.Busy, m.state.BusyCharge, Computing
	if !m.computing {
		use, charge, cause = m.state.Base, m.state.BaseCharge, Idling
		if m.inSession {
			cause = OwnerUse
		}
	}
	switch {
	case use == nil && m.computing:
		return activity{jPerMS: m.busyW / 1000, cause: cause}
	case use == nil:
		return activity{jPerMS: m.idleW / 1000, cause: cause}
	case m.plugged: // the socket pays for what the battery would
		return activity{curve: charge, jPerMS: m.capacityJ * use.sharePerMS, cause: cause}
	}
	return activity{curve: use, jPerMS: m.capacityJ * use.sharePerMS, cause: cause}
}

// retarget follows any change of the level's direction.
func (m *Machine) retarget(nowMS int64) {
	m.setTarget()
	m.pickActivity(nowMS)
	m.levelMS = m.targetMS()
}

// carriesOn reports whether the level that has been reached leaves the phone on.
func (m *Machine) carriesOn() bool { return !m.flat && (m.plugged || !m.empty()) }

func (m *Machine) goFlatOrComeBack(nowMS int64) Event {
	var event Event
	if m.flat {
		event = m.comeBack(nowMS)
	} else {
		event = m.goFlat(nowMS)
	}
	m.retarget(nowMS)
	return event
}

func (m *Machine) goFlat(nowMS int64) Event {
	m.leave(nowMS)
	m.flat = true
	m.flatSinceMS = nowMS
	m.ownerMS = never // nobody uses a phone that is off
	if m.plugMS == never {
		m.powerOff(nowMS)
	}
	return WentFlat
}

func (b *battery) endFlatSpell(nowMS int64) {
	if b.flat {
		b.flat = false
		b.flatMS += nowMS - b.flatSinceMS
	}
}

func (m *Machine) comeBack(nowMS int64) Event {
	m.endFlatSpell(nowMS)
	if m.owner.timeline != nil {
		m.followOwner(nowMS)
	}
	if !m.insideStay {
		return LevelChanged
	}
	m.enter(nowMS)
	return Joined
}

func (m *Machine) followPlug(nowMS int64) Event {
	plugged, untilMS := m.plugs.At(nowMS - m.onMS)
	m.Update(nowMS)
	m.plugged = plugged
	m.plugMS = m.runMS(untilMS)
	m.retarget(nowMS)
	return PlugChanged
}

// MayWork reports whether the phone may start work: it is plugged in, or above
// its reserve.
func (m *Machine) MayWork(nowMS int64) bool {
	if m.reservePct == 0 || m.plugged {
		return true
	}
	if m.levelMS <= nowMS { // the level has reached its target, but its event has yet to come
		return min(m.levelPct, m.targetPct) > m.reservePct
	}
	return m.levelPct > m.reservePct
}

// Spend pays the joules of a transfer, and reports whether the phone has any
// power left. If it has none, its next event is [WentFlat], at once.
func (m *Machine) Spend(nowMS int64, joules float64, cause Cause) bool {
	switch {
	case m.flat:
		return false
	case joules == 0 || m.pctPerJoule == 0:
		return true
	case m.plugged:
		m.usedJ[cause] += joules
		return true
	}
	m.Update(nowMS)
	m.drain(joules, cause)
	m.levelMS = m.targetMS()
	return !m.empty()
}
