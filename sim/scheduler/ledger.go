package scheduler

import (
	"math"

	"github.com/dewtrace/dewtrace/sim"
)

// A ledger has the joules that each phone has left for transfers: its reported
// charge above its reserve, less the cost of the open jobs that are booked to it.
type ledger struct {
	proxy    *sim.Proxy
	fleet    *fleetFacts
	watcher  *sim.Watcher
	prices   []price
	accounts []account
	// stale lists the phones that the trees must hear of before the next search.
	stale []int32
	// Mains nodes, and phones on a free link, can afford any job.
	limited, unlimited *chargeTree
}

// An account is one phone's part of a ledger. It copies what it needs from the
// phone's view, so that planning a batch stays within the processor's cache.
type account struct {
	chargeJ, bookedJ float64
	available        bool
	affordsAnything  bool
	isStale          bool
}

func (a *account) leftJ() float64 { return a.chargeJ - a.bookedJ }

// budgetJ returns the most that a phone can pay for further jobs.
func (a *account) budgetJ() float64 {
	if a.affordsAnything {
		return math.Inf(1)
	}
	return a.leftJ()
}

func newLedger(proxy *sim.Proxy) *ledger {
	l := &ledger{
		proxy:    proxy,
		fleet:    survey(proxy),
		watcher:  proxy.Watch(),
		prices:   make([]price, proxy.Len()),
		accounts: make([]account, proxy.Len()),
	}
	l.fleet.noteUnknownJoules(proxy)
	var limited, unlimited []int
	for phone := range l.prices {
		v := proxy.Phone(phone)
		l.prices[phone] = priceOf(v.Link)
		if v.Device.Mains || isFree(v.Link) {
			l.accounts[phone].affordsAnything = true
			unlimited = append(unlimited, phone)
		} else {
			limited = append(limited, phone)
		}
	}
	l.limited = newChargeTree(limited, l.prices)
	l.unlimited = newChargeTree(unlimited, l.prices)
	return l
}

// readReports brings the accounts up to date with the phones. A decision must
// call it before it uses them.
func (l *ledger) readReports() {
	for _, phone := range l.watcher.Changed() {
		v, a := l.proxy.Phone(int(phone)), &l.accounts[phone]
		a.chargeJ = (v.LevelPct - v.ReservePct) / 100 * l.fleet.capacityJ(v.Device)
		a.available = v.Available
		l.markStale(int(phone))
	}
}

func (l *ledger) markStale(phone int) {
	if a := &l.accounts[phone]; !a.isStale {
		a.isStale = true
		l.stale = append(l.stale, int32(phone))
	}
}

func (l *ledger) updateTree(phone int) {
	a := &l.accounts[phone]
	a.isStale = false
	tree := l.limited
	if a.affordsAnything {
		tree = l.unlimited
	}
	if a.available {
		tree.set(phone, offer{a.leftJ(), phone})
	} else {
		tree.set(phone, noOffer)
	}
}

// best returns the available phone that has the most left after a job's
// transfers, or nobody if none can afford them. Call readReports first.
func (l *ledger) best(job data) int {
	for _, phone := range l.stale {
		l.updateTree(int(phone))
	}
	l.stale = l.stale[:0]
	limited, unlimited := l.limited.best(job), l.unlimited.best(job)
	if limited.leftJ > 0 && limited.beats(unlimited) {
		return limited.phone
	}
	return unlimited.phone
}

// book sets the joules of a job aside, and release frees them. Neither does
// anything for nobody.
func (l *ledger) book(phone int, job data)    { l.add(phone, job, 1) }
func (l *ledger) release(phone int, job data) { l.add(phone, job, -1) }

func (l *ledger) add(phone int, job data, sign float64) {
	if phone != nobody {
		l.accounts[phone].bookedJ += sign * l.prices[phone].joules(job)
		l.markStale(phone)
	}
}
