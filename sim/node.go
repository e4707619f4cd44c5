package sim

import (
	"fmt"

	"github.com/dewtrace/dewtrace/internal/hugepages"
	"github.com/dewtrace/dewtrace/sim/internal/phone"
)

// A node is one [Phone] in one run of the grid: the phone itself, its jobs, its
// link, and what the proxy knows of it.
//
// A large run is bound by memory, so the fields are in order of use. Handing out
// a job reads only the first cache line, running one reads the next six, and a
// transfer the last two.
type node struct {
	running JobID
	waiting jobList
	View
	// linkMS is when the present transfer ends, and trafficMS when the owner's
	// next one begins. Each is Never while there is none.
	linkMS, trafficMS int64
	uptime            uptimeEstimate
	online            bool
	resting           bool // online, but at its reserve
	asking            bool // a steal request is on its way
	totals            nodeTotals
	machine           phone.Machine
	traffic           []Traffic // still to come
	// lost counts the jobs that ended here in another state than completed.
	lost                [jobStates]int32
	stealRounds, stolen int32
	_                   [16]byte // so that the link fills the last two lines
	link                linkState
}

type nodeTotals struct {
	workFLOP           float64
	waitedMS           float64 // from arrival to start, over the jobs started
	started, completed int32
}

// newNodes returns nodes that have no job and no transfer. These plain numbers
// are written first, since fresh memory that is read first is mapped twice, and
// storing a pointer during a garbage collection reads the old one.
func newNodes(count int) []node {
	nodes := hugepages.Make[node](count)
	for i := range nodes {
		nodes[i].running = NoJob
		nodes[i].linkMS = Never
	}
	return nodes
}

func (g *grid) initNode(index int) {
	n, p := &g.nodes[index], &g.config.Phones[index]
	spec := p.Spec(g.options.Seed, index)
	spec.ReportsLevels = true
	n.machine.Init(spec)
	n.View = View{
		Index:          index,
		Device:         p.Device,
		LevelPct:       n.machine.LevelPct(),
		RunningSinceMS: Never,
		Link:           p.Link,
		StartLevelPct:  n.machine.LevelPct(),
		ReservePct:     p.ReservePct,
	}
	if n.Link == nil {
		n.Link = &idealLink
	}
	n.link = newLinkState(n.Link, g.channel != nil)
	n.setTraffic(p.Traffic)
	g.reschedule(n)
}

func (n *node) nextMS() int64 { return min(n.machine.NextMS(), n.linkMS, n.trafficMS) }

// step handles one of a phone's events. The caller must reschedule the phone.
func (g *grid) step(n *node, timeMS int64) {
	g.nowMS = timeMS
	switch {
	case timeMS == n.linkMS && !n.machine.UrgentAt(timeMS):
		g.stepLink(n)
	case timeMS == n.trafficMS && timeMS != n.machine.NextMS():
		g.carryTraffic(n)
	default:
		g.react(n, n.machine.Step(timeMS))
	}
}

// react does the grid's part of something that has happened to a phone.
func (g *grid) react(n *node, event phone.Event) {
	switch event {
	case phone.Finished:
		g.finish(n)
	case phone.LevelChanged:
		g.reportLevel(n)
	case phone.WentFlat:
		g.record(levelReached, n.Index, NoJob, n.machine.LevelPct())
		g.leave(n)
	case phone.OwnerChanged:
		g.record(ownerChanged, n.Index, NoJob, float64(n.machine.OwnerLoadPct()))
	case phone.PlugChanged:
		g.followPlug(n)
	case phone.Joined:
		g.join(n)
	case phone.Left:
		g.leave(n)
	case phone.Failed:
		g.fail(fmt.Errorf("phone %s: %w", g.name(n.Index), n.machine.Err()))
	}
}
