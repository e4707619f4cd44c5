package scheduler

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// A request asks for the phone that suits a job best.
type request struct {
	demand
	nowMS, deadlineMS int64
	dropWhenLate      bool
	// withinMS rules out the phones that would take longer to return the result.
	withinMS float64
	idleOnly bool
	// cheapest puts the cost to batteries before the time.
	cheapest bool
}

// A bid is what one phone, or the best of several, would take for a job. It has
// four fields, the most that Go keeps in registers.
type bid struct {
	costJ, latencyMS float64
	// Ties go to a phone that costs no battery, and then to the lower turn.
	onBattery bool
	turn      queue.Key
}

func (o bid) beats(other bid) bool {
	switch {
	case o.costJ != other.costJ:
		return o.costJ < other.costJ
	case o.latencyMS != other.latencyMS:
		return o.latencyMS < other.latencyMS
	case o.onBattery != other.onBattery:
		return other.onBattery
	}
	return o.turn < other.turn
}

var noBid = bid{costJ: math.Inf(1), latencyMS: math.Inf(1), turn: queue.Absent}

// A turn orders the phones of one kind: first the idle ones, from the fullest
// battery down, and then the others by when they are ready. It is a key whose
// value is the points that an idle phone lacks, or firstBusyTurn plus that time.
const firstBusyTurn = 128

func turnOf(o *outlook) queue.Key {
	if o.idle {
		return queue.Key(100-o.levelPct) * queue.MaxActors
	}
	return queue.Key(min(firstBusyTurn+o.readyMS, sim.Never-1)) * queue.MaxActors
}

// A phoneIndex finds the best bid without asking every phone.
//
// Among phones of one kind that are equally slowed, and all on or all off their
// chargers, the first in turn is the best for any job. A tournament keeps that
// phone. The kinds are the leaves of a binary tree, in which each node has the
// least profile and the first turn below it. Those two give a bid that no
// phone below can beat, so the search passes over most of the tree.
type phoneIndex struct {
	kinds []kind
	// least is laid out as a tournament: node i has the children 2i and 2i+1.
	least  []*profile
	groups []*group // in the order in which they were first needed
	seats  []seat   // by phone
}

// A group is the phones with one slowdown that are all on, or all off, their chargers.
type group struct {
	slowdown int
	costFree bool
	kinds    queue.Tournament
	phones   []queue.Tournament // by kind; nil until it has had a phone here
}

// A seat is a phone's place in the index.
type seat struct {
	kind, position int32
	group          *group // nil while it has no room
}

// newPhoneIndex puts kinds side by side that take about as long for a typical job.
func newPhoneIndex(kinds []kind, phones int, typical *demand) *phoneIndex {
	arrange(kinds, typical)
	x := &phoneIndex{kinds: kinds, least: make([]*profile, len(queue.NewTournament(len(kinds)))), seats: make([]seat, phones)}
	firstLeaf := len(x.least) / 2
	for k := range kinds {
		x.least[firstLeaf+k] = &kinds[k].profile
		for position, phone := range kinds[k].phones {
			x.seats[phone] = seat{kind: int32(k), position: int32(position)}
		}
	}
	for node := firstLeaf - 1; node >= 1; node-- {
		x.least[node] = x.least[2*node]
		if right := x.least[2*node+1]; right != nil {
			x.least[node] = leastOf(x.least[node], right)
		}
	}
	return x
}

// arrange orders kinds as a k-d tree does. It splits them by the time to compute
// or by the time to transfer, whichever differs more.
func arrange(kinds []kind, typical *demand) {
	if len(kinds) <= 2 {
		return
	}
	sortBy := func(timeMS func(*profile, *demand) float64) (spreadMS float64) {
		slices.SortStableFunc(kinds, func(a, b kind) int { return cmp.Compare(timeMS(&a.profile, typical), timeMS(&b.profile, typical)) })
		return timeMS(&kinds[len(kinds)-1].profile, typical) - timeMS(&kinds[0].profile, typical)
	}
	transferSpreadMS := sortBy((*profile).transferMS)
	computeSpreadMS := sortBy((*profile).computeMS)
	if transferSpreadMS > computeSpreadMS {
		sortBy((*profile).transferMS)
	}
	left := 1 << (bits.Len(uint(len(kinds)-1)) - 1)
	arrange(kinds[:left], typical)
	arrange(kinds[left:], typical)
}

func (x *phoneIndex) profileOf(phone int) *profile { return &x.kinds[x.seats[phone].kind].profile }

// set gives a phone a new outlook.
func (x *phoneIndex) set(phone int, o *outlook) {
	s := &x.seats[phone]
	if s.group != nil && !(o.hasRoom && s.group.suits(o)) {
		x.setTurn(s, queue.Absent)
		s.group = nil
	}
	if !o.hasRoom {
		return
	}
	if s.group == nil {
		s.group = x.groupFor(o)
	}
	x.setTurn(s, turnOf(o))
}

func (g *group) suits(o *outlook) bool { return g.slowdown == o.slowdown && g.costFree == o.costFree }

func (x *phoneIndex) groupFor(o *outlook) *group {
	for _, g := range x.groups {
		if g.suits(o) {
			return g
		}
	}
	g := &group{slowdown: o.slowdown, costFree: o.costFree, kinds: queue.NewTournament(len(x.kinds)), phones: make([]queue.Tournament, len(x.kinds))}
	x.groups = append(x.groups, g)
	return g
}

func (x *phoneIndex) setTurn(s *seat, turn queue.Key) {
	phones := &s.group.phones[s.kind]
	if *phones == nil {
		*phones = queue.NewTournament(len(x.kinds[s.kind].phones))
	}
	phones.Set(int(s.position), turn)
	s.group.kinds.Set(int(s.kind), phones.Least())
}

// best returns the phone that answers a request best, and how soon it would
// return the result. If there is none, they are [sim.Hold] and infinity.
func (x *phoneIndex) best(r *request) (phone int, latencyMS float64) {
	s := search{index: x, request: r, best: noBid, phone: sim.Hold}
	for _, g := range x.groups {
		if bound := r.price(x.least[1], g, g.kinds.Least()); bound.beats(s.best) {
			s.open(g, 1, bound)
		}
	}
	return s.phone, s.best.latencyMS
}

// A search has the best bid for a request so far, and its phone.
type search struct {
	index   *phoneIndex
	request *request
	best    bid
	phone   int
}

// open improves the best bid with the phones below a node, whose bound beats it.
func (s *search) open(g *group, node int, bound bid) {
	x := s.index
	if k := node - len(x.least)/2; k >= 0 {
		s.best = bound
		s.phone = x.kinds[k].phones[g.phones[k].Least().Actor()]
		return
	}
	first, second := 2*node, 2*node+1
	firstBound := s.request.price(x.least[first], g, g.kinds[first])
	secondBound := s.request.price(x.least[second], g, g.kinds[second])
	if secondBound.beats(firstBound) {
		first, second = second, first
		firstBound, secondBound = secondBound, firstBound
	}
	if firstBound.beats(s.best) {
		s.open(g, first, firstBound)
	}
	if secondBound.beats(s.best) {
		s.open(g, second, secondBound)
	}
}

// price returns the bid of a phone with a profile and a turn, or noBid:
//
//	latency = max(time for the input, time until it is ready) + time to compute + time for the output
func (r *request) price(p *profile, g *group, turn queue.Key) bid {
	readyMS := int64(turn/queue.MaxActors) - firstBusyTurn
	if turn == queue.Absent || r.idleOnly && readyMS >= 0 {
		return noBid
	}
	computeMS := p.computeMS(&r.demand) * slowdowns[g.slowdown]
	latencyMS := max(p.link.DurationMS(r.inputBytes), float64(readyMS-r.nowMS)) + computeMS + p.link.DurationMS(r.outputBytes)
	if latencyMS > r.withinMS {
		return noBid
	}
	o := bid{latencyMS: latencyMS, onBattery: !g.costFree, turn: turn}
	if r.cheapest && !g.costFree {
		o.costJ = computeMS*p.extraJPerMS + p.link.Joules(r.inputBytes) + p.link.Joules(r.outputBytes)
	}
	return o
}
