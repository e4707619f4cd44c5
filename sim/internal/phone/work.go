package phone

// work is what a phone is computing. Its progress is counted in milliseconds of
// free CPU, and is brought up to date only when the owner's state changes.
type work struct {
	computing bool
	// timed work takes a known time on the idle phone, so it does not follow the
	// small ups and downs of the idle CPU trace.
	timed     bool
	cursor    Cursor
	cpuMSLeft float64 // as of countedMS
	countedMS int64
	startedMS int64
	busyMS    int64 // of the work that has ended
	// unfinishedCPUMS is the free CPU time that countWork has seen go into work.
	unfinishedCPUMS float64
}

// Start begins work, at the speed that the owner leaves:
//
//	speed(t) = MFLOPS × (1 − the owner's CPU use at t)
func (m *Machine) Start(nowMS int64, flop float64) { m.start(nowMS, m.FullSpeedMS(flop), false) }

// StartTimed begins work that takes idleMS while the owner leaves the phone alone.
func (m *Machine) StartTimed(nowMS int64, idleMS float64) {
	m.start(nowMS, idleMS*m.model.Idle.CPU.MeanShare, true)
}

func (m *Machine) start(nowMS int64, cpuMS float64, timed bool) {
	m.computing, m.timed = true, timed
	m.cpuMSLeft = cpuMS
	m.startedMS, m.countedMS = nowMS, nowMS
	m.planFinish()
	// A phone that goes from job to job is on the right curve already.
	if m.cause != Computing || m.curve == nil {
		m.pickActivity(nowMS)
	}
}

// Rest says that no work follows the work that has just finished. It is apart
// from [Machine.Step] so that a phone that goes from job to job stays on one
// curve, and need not update its battery each time.
func (m *Machine) Rest(nowMS int64) { m.pickActivity(nowMS) }

// FullSpeedMS returns how long work would take with all of the CPU free.
func (m *Machine) FullSpeedMS(flop float64) float64 { return flop / m.flopPerMS }

// Computing reports whether work is under way.
func (m *Machine) Computing() bool { return m.computing }

// FinishMS returns when the work will end, if the owner's state holds until then.
func (m *Machine) FinishMS() int64 { return m.finishMS }

// BusyMS returns the time spent computing, until nowMS.
func (m *Machine) BusyMS(nowMS int64) int64 {
	if m.computing {
		return m.busyMS + nowMS - m.startedMS
	}
	return m.busyMS
}

func (m *Machine) cpu() *FreeCPU {
	if m.timed && !m.inSession {
		return m.state.CPU.steady
	}
	return m.state.CPU
}

func (m *Machine) planFinish() {
	m.finishMS = m.runMS(m.cpu().Finish(&m.cursor, m.countedMS-m.onMS, m.cpuMSLeft))
}

func (m *Machine) countWork(nowMS int64) {
	cpu := m.cpu()
	freeMS := cpu.Integral(&m.cursor, nowMS-m.onMS) - cpu.Integral(&m.cursor, m.countedMS-m.onMS)
	m.unfinishedCPUMS += freeMS
	m.cpuMSLeft -= freeMS
	m.countedMS = nowMS
}

func (m *Machine) endWork(nowMS int64) {
	m.busyMS += nowMS - m.startedMS
	m.computing = false
	m.finishMS = never
}

// abandonWork stops any work that is under way.
func (m *Machine) abandonWork(nowMS int64) {
	if m.computing {
		m.countWork(nowMS)
		m.endWork(nowMS)
	}
}
