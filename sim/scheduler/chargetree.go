package scheduler

import (
	"cmp"
	"math"
	"slices"
)

// nobody stands for a phone's index where there is no phone.
const nobody = -1

// An offer is a phone and the joules that it has left.
type offer struct {
	leftJ float64
	phone int
}

var noOffer = offer{math.Inf(-1), nobody}

// beats reports whether more is left. A tie goes to the phone listed first.
func (o offer) beats(other offer) bool {
	return o.leftJ > other.leftJ || o.leftJ == other.leftJ && o.phone < other.phone
}

// A chargeTree finds the phone that has the most joules left after paying for a
// job, without trying every phone.
//
// Phones of one price form a pool, and the pools are the leaves of a binary tree,
// in order of price. Each branch knows the most that any of its phones would have
// left after a recent job, and its range of prices. Together these bound what is
// left after another job, and closely if the two are alike, as neighbours in a
// sorted batch are. A branch is opened only if that bound beats the best phone so
// far, and its prices differ.
type chargeTree struct {
	branches []branch // 1 is the root, and the children of i are 2i and 2i+1
	pools    []pool
	places   []place // by phone
	recent   data
	opened   int // branches, since recent was set
}

// A place is where a phone is in a tree.
type place struct{ pool, seat int32 }

type branch struct {
	richest           offer
	mostAfterJ        float64 // the most that is left after the recent job
	cheapest, dearest price
}

// newChargeTree returns a tree of some of the fleet, in which none is on offer yet.
func newChargeTree(phones []int, prices []price) *chargeTree {
	slices.SortStableFunc(phones, func(a, b int) int {
		return cmp.Or(cmp.Compare(prices[a].large, prices[b].large), cmp.Compare(prices[a].small, prices[b].small))
	})
	t := &chargeTree{places: make([]place, len(prices))}
	poolPrices := t.fillPools(phones, prices)
	width := 1
	for width < len(t.pools) {
		width *= 2
	}
	t.branches = make([]branch, 2*width)
	for i := range width {
		leaf := &t.branches[width+i]
		leaf.richest = noOffer
		if len(t.pools) > 0 { // spare leaves repeat the last price, and so change no bound
			leaf.cheapest = poolPrices[min(i, len(t.pools)-1)]
			leaf.dearest = leaf.cheapest
		}
	}
	for i := width - 1; i >= 1; i-- {
		left, right := &t.branches[2*i], &t.branches[2*i+1]
		t.branches[i] = branch{
			richest:  noOffer,
			cheapest: price{min(left.cheapest.small, right.cheapest.small), min(left.cheapest.large, right.cheapest.large)},
			dearest:  price{max(left.dearest.small, right.dearest.small), max(left.dearest.large, right.dearest.large)},
		}
	}
	t.renew(data{})
	return t
}

// fillPools seats phones that are in order of price, and returns each pool's price.
func (t *chargeTree) fillPools(phones []int, prices []price) (poolPrices []price) {
	for len(phones) > 0 {
		price := prices[phones[0]]
		seats := 0
		for seats < len(phones) && prices[phones[seats]] == price {
			t.places[phones[seats]] = place{int32(len(t.pools)), int32(seats)}
			seats++
		}
		t.pools = append(t.pools, newPool(seats))
		poolPrices = append(poolPrices, price)
		phones = phones[seats:]
	}
	return poolPrices
}

// set changes what a phone offers, which may be [noOffer].
func (t *chargeTree) set(phone int, o offer) {
	place := t.places[phone]
	i := len(t.branches)/2 + int(place.pool)
	leaf := &t.branches[i]
	leaf.richest = t.pools[place.pool].set(int(place.seat), o)
	leaf.mostAfterJ = leaf.richest.leftJ - leaf.cheapest.joules(t.recent)
	for i /= 2; i >= 1; i /= 2 {
		b := &t.branches[i]
		richest, mostAfterJ := b.richest, b.mostAfterJ
		t.gather(i)
		if b.richest == richest && b.mostAfterJ == mostAfterJ {
			return
		}
	}
}

// gather brings a branch up to date with its two children.
func (t *chargeTree) gather(i int) {
	b, left, right := &t.branches[i], &t.branches[2*i], &t.branches[2*i+1]
	b.richest = left.richest
	if right.richest.beats(left.richest) {
		b.richest = right.richest
	}
	b.mostAfterJ = max(left.mostAfterJ, right.mostAfterJ)
}

// best returns the phone that has the most left after a job, and what that is.
func (t *chargeTree) best(job data) offer {
	if t.branches[1].richest.phone == nobody {
		return noOffer
	}
	// Renewing visits each branch once, so it waits until searches have cost as much.
	if t.opened > len(t.branches) {
		t.renew(job)
	}
	return t.search(1, t.bound(1, job), job, noOffer)
}

// renew makes a job the recent one.
func (t *chargeTree) renew(job data) {
	t.recent, t.opened = job, 0
	width := len(t.branches) / 2
	for i := width; i < 2*width; i++ {
		leaf := &t.branches[i]
		leaf.mostAfterJ = leaf.richest.leftJ - leaf.cheapest.joules(job)
	}
	for i := width - 1; i >= 1; i-- {
		t.gather(i)
	}
}

// search returns the best of a branch with the given bound, unless best beats it.
func (t *chargeTree) search(i int, bound offer, job data, best offer) offer {
	b := &t.branches[i]
	switch {
	case bound.phone == nobody || bound.leftJ < best.leftJ:
		return best
	case b.cheapest == b.dearest && bound.beats(best):
		return bound
	case b.cheapest == b.dearest:
		return best
	}
	t.opened++
	left, right := t.bound(2*i, job), t.bound(2*i+1, job)
	if right.beats(left) {
		return t.search(2*i, left, job, t.search(2*i+1, right, job, best))
	}
	return t.search(2*i+1, right, job, t.search(2*i, left, job, best))
}

// bound returns no less than any phone of a branch has left after a job. It is
// exact if they all pay one price.
func (t *chargeTree) bound(i int, job data) offer {
	b := &t.branches[i]
	if b.cheapest == b.dearest {
		return offer{b.richest.leftJ - b.cheapest.joules(job), b.richest.phone}
	}
	more := data{job.small - t.recent.small, job.large - t.recent.large}
	// More data costs at least the lowest price, and less saves at most the highest.
	kindest := b.cheapest
	if more.small < 0 {
		kindest.small = b.dearest.small
	}
	if more.large < 0 {
		kindest.large = b.dearest.large
	}
	const roundingJ = 1e-6 // so that rounding hides no tie
	return offer{b.mostAfterJ - kindest.joules(more) + roundingJ, b.richest.phone}
}
