package scheduler

import (
	"math/bits"

	"github.com/dewtrace/dewtrace/sim/internal/queue"
)

// A pool finds the richest of phones that all pay one price. It is a tournament
// like [queue.Tournament], but compares every digit, since the jobs of a batch
// leave a large fleet level to within microjoules.
type pool struct {
	offers []offer   // by seat, in the order of the fleet
	tree   []entrant // 1 is the root, and the children of i are 2i and 2i+1
}

// An entrant is the winner of a part of the tree.
type entrant struct {
	wealth queue.Key
	seat   int
}

// newPool returns a pool in which nobody is on offer yet.
func newPool(seats int) pool {
	width := 1 << bits.Len(uint(seats-1))
	p := pool{offers: make([]offer, seats), tree: make([]entrant, 2*width)}
	for seat := range p.offers {
		p.offers[seat] = noOffer
	}
	return p
}

// set changes the offer in a seat, and returns the best of the pool.
func (p *pool) set(seat int, o offer) offer {
	p.offers[seat] = o
	tree := p.tree
	wealth := queue.FloatKey(o.leftJ)
	for i := len(tree)/2 + seat; i > 1; i /= 2 {
		tree[i] = entrant{wealth, seat}
		rival := tree[i^1]
		winsTies := queue.Key(i & 1) // a rival on the left is listed first
		if rival.wealth+winsTies > wealth {
			seat = rival.seat
		}
		wealth = max(wealth, rival.wealth)
	}
	return p.offers[seat]
}
