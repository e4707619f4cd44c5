package sim

// listeners are told of each job that begins to wait, and of each that ends.
type listeners struct {
	Jobs  []JobListener
	Fates []func(Fate)
	// NeedAllFates is set if some listener must also hear of fates after the last decision.
	NeedAllFates bool
}

// OnJobWaits has a function called from now on as a [JobListener] would be. It
// serves those who learn only during a run that they need to hear, and callers
// who step a [Simulation] beside its scheduler.
func (p *Proxy) OnJobWaits(hear func(Job)) {
	g := p.grid
	g.listeners.Jobs = append(g.listeners.Jobs, jobFunc(hear))
}

// OnJobEnded is like [Proxy.OnJobWaits] for a [FateListener].
func (p *Proxy) OnJobEnded(hear func(Fate)) {
	p.OnJobEndedWhileDeciding(hear)
	p.grid.listeners.NeedAllFates = true
	p.grid.maySprint = false // a sprint ends jobs out of time order
}

// OnJobEndedWhileDeciding is [Proxy.OnJobEnded] for those who need fates only to
// place later jobs. The calls may stop once no job is left to place, which lets
// the rest of the run go faster.
func (p *Proxy) OnJobEndedWhileDeciding(hear func(Fate)) {
	g := p.grid
	g.listeners.Fates = append(g.listeners.Fates, hear)
}

type jobFunc func(Job)

func (f jobFunc) JobWaits(job Job) { f(job) }
