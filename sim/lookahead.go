package sim

// The lookahead is a shortcut. A large fleet does not fit in the processor's
// cache, and events in time order visit it at random, each waiting for memory in
// turn. Reading the phones of the next few hundred events in one tight loop lets
// those waits overlap. It only reads, so it cannot change a result.

const (
	lookaheadMinPhones = 8192
	lookaheadEvents    = 256
)

type lookahead struct {
	// The phones whose events are due by untilMS have been read.
	untilMS int64
	// windowMS is how far to look. It adapts to the density of events.
	windowMS int64
	// eventsLeft counts down to the next look, for events that share one time.
	eventsLeft int
	buffer     []int32
}

func newLookahead() *lookahead { return &lookahead{buffer: make([]int32, 8*lookaheadEvents)} }

// lookAhead is called before each event.
func (g *grid) lookAhead(timeMS int64) {
	a := g.lookahead
	a.eventsLeft--
	if a.eventsLeft > 0 && timeMS <= a.untilMS {
		return
	}
	a.untilMS = min(timeMS+a.windowMS, Never-1)
	a.eventsLeft = len(a.buffer) / 2
	due := g.queue.DueBy(a.untilMS, a.buffer)
	if len(due) < lookaheadEvents {
		a.windowMS = min(a.windowMS+a.windowMS/4+1, Never)
	} else {
		a.windowMS /= 2
	}
	g.touched = g.touch(due, a.untilMS)
}

// touch reads what the phones' events up to untilMS will need.
func (g *grid) touch(due []int32, untilMS int64) int64 {
	sum := int64(0)
	for _, index := range due {
		// One field from each cache line that an event uses.
		n := &g.nodes[index]
		sum += int64(n.running) + n.RunningSinceMS + n.linkMS + int64(n.totals.started)
		sum += n.machine.Touch()
		if g.steals.victims != nil {
			sum += g.steals.victims.ranks.Touch(int(index))
		}
		if !g.idealNetwork {
			sum += int64(n.link.inputs.length) + n.link.other.sentBytes
		}
	}
	for _, index := range due {
		n := &g.nodes[index]
		sum += n.machine.TouchOwner(untilMS)
		if !g.idealNetwork && len(n.link.messages.items) > 0 {
			sum += int64(n.link.messages.items[0].job)
		}
		if n.machine.FinishMS() > untilMS {
			continue
		}
		sum += g.jobs[n.running].FLOP
		if n.waiting.length > 0 {
			sum += g.jobs[n.waiting.head].FLOP + int64(g.next[n.waiting.head])
		}
	}
	return sum
}
