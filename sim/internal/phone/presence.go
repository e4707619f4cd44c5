package phone

// A Presence yields a phone's stays in the grid, in time order. After the last,
// it yields one that begins at [queue.Never].
type Presence interface {
	Next() (fromMS, untilMS int64)
}

// stays is a phone's present or next stay in the grid, and the record of its
// time there. A flat phone is absent even inside a stay.
type stays struct {
	presence Presence
	untilMS  int64

	enteredMS, leftMS int64
	presentMS         int64 // until leftMS
}

// next moves on to the next stay, and returns when that begins.
func (s *stays) next() int64 {
	fromMS, untilMS := s.presence.Next()
	s.untilMS = min(untilMS, never)
	return min(fromMS, never)
}

func (m *Machine) followPresence(nowMS int64) Event {
	if m.insideStay {
		return m.endStay(nowMS)
	}
	m.insideStay = true
	m.presenceMS = m.stays.untilMS
	if !m.on {
		m.powerOn(nowMS)
	}
	if m.flat {
		return Unseen
	}
	m.enter(nowMS)
	return Joined
}

// endStay takes the phone out of the grid. If it is to come again, its battery
// and its owner go on meanwhile.
func (m *Machine) endStay(nowMS int64) Event {
	event := Unseen
	if m.present {
		event = Left
	}
	m.insideStay = false
	m.presenceMS = m.stays.next()
	m.leave(nowMS)
	m.pickActivity(nowMS)
	if m.presenceMS == never {
		m.endFlatSpell(nowMS) // its owner will charge it, but the run does not follow that
		m.powerOff(nowMS)
	}
	return event
}

func (m *Machine) enter(nowMS int64) {
	m.Update(nowMS)
	m.present = true
	m.stays.enteredMS, m.stays.leftMS = nowMS, never
}

func (m *Machine) leave(nowMS int64) {
	if !m.present {
		return
	}
	m.abandonWork(nowMS)
	m.present = false
	m.stays.leftMS = nowMS
	m.stays.presentMS += nowMS - m.stays.enteredMS
}

// Present reports whether the phone is in the grid.
func (m *Machine) Present() bool { return m.present }

// PresenceMS returns when the phone next joins or leaves, if its battery lasts.
func (m *Machine) PresenceMS() int64 { return m.presenceMS }

// JoinedMS returns when the phone first joined, or [queue.Never].
func (m *Machine) JoinedMS() int64 { return m.onMS }

// LeftMS returns when the phone left, or [queue.Never] if it is present or has
// yet to join.
func (m *Machine) LeftMS() int64 { return m.stays.leftMS }

// PresentMS returns the time spent in the grid, until nowMS.
func (m *Machine) PresentMS(nowMS int64) int64 {
	if m.present {
		return m.stays.presentMS + nowMS - m.stays.enteredMS
	}
	return m.stays.presentMS
}
