package sim

// A Watcher collects the phones whose views change, so that a scheduler's work
// for a job need not grow with the fleet.
type Watcher struct {
	listed  []bool
	changed []int32
	spare   []int32
}

// Watch returns a watcher to which every phone is new.
func (p *Proxy) Watch() *Watcher { return p.grid.watch(true) }

func (g *grid) watch(queuesToo bool) *Watcher {
	w := &Watcher{listed: make([]bool, len(g.nodes))}
	for i := range w.listed {
		w.add(i)
	}
	g.watchers = append(g.watchers, w)
	if queuesToo {
		g.queueWatchers = append(g.queueWatchers, w)
	}
	return w
}

func (w *Watcher) add(phone int) {
	if !w.listed[phone] {
		w.listed[phone] = true
		w.changed = append(w.changed, int32(phone))
	}
}

// Changed returns the indices of the phones that may have changed since the
// last call. The slice is valid until the next.
func (w *Watcher) Changed() []int32 {
	w.changed, w.spare = w.spare[:0], w.changed
	for _, phone := range w.spare {
		w.listed[phone] = false
	}
	return w.spare
}

// changed tells the watchers that a phone's view or queue may be different.
func (g *grid) changed(n *node) {
	for _, watcher := range g.watchers {
		watcher.add(n.Index)
	}
}

// queueGrew tells the watchers of queues that a job now waits on a phone. Its
// view counted the job when that was assigned, so no rank changes.
func (g *grid) queueGrew(n *node) {
	for _, watcher := range g.queueWatchers {
		watcher.add(n.Index)
	}
}
