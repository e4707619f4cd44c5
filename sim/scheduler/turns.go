package scheduler

import (
	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/traceformat"
)

// These schedulers know nothing of batteries or queues.

func equally(*sim.View) float64   { return 1 }
func byFlops(v *sim.View) float64 { return v.Device.MFLOPS }

// RoundRobin gives jobs to the available phones in turn.
func RoundRobin(proxy *sim.Proxy) (sim.Scheduler, error) { return newTurns(proxy, equally), nil }

// WeightedRoundRobin gives phones turns in proportion to their flops.
func WeightedRoundRobin(proxy *sim.Proxy) (sim.Scheduler, error) {
	return newTurns(proxy, byFlops), nil
}

// Random gives each job to any available phone.
func Random(proxy *sim.Proxy) (sim.Scheduler, error) { return newLottery(proxy, equally), nil }

// WeightedRandom draws a phone in proportion to its flops.
func WeightedRandom(proxy *sim.Proxy) (sim.Scheduler, error) { return newLottery(proxy, byFlops), nil }

// turns is stride scheduling: a phone's turns are 1/weight apart on a virtual
// clock. One that was away joins at the present, not with turns saved up.
type turns struct {
	proxy    *sim.Proxy
	weight   func(*sim.View) float64
	earliest *sim.Ranking
	next     []float64
	clock    float64
}

func newTurns(proxy *sim.Proxy, weight func(*sim.View) float64) *turns {
	t := &turns{proxy: proxy, weight: weight, next: make([]float64, proxy.Len())}
	for i := range t.next {
		t.next[i] = 0.5 / weight(proxy.Phone(i)) // starting halfway rounds shares to nearest
	}
	t.earliest = proxy.Rank(sim.Rule{Local: true, Rank: func(v *sim.View) float64 { return -t.next[v.Index] }})
	return t
}

func (t *turns) Pick(job traceformat.Job) (int, error) {
	phone, err := t.earliest.Pick(job)
	if phone != sim.Hold {
		t.clock = max(t.clock, t.next[phone])
		t.next[phone] = t.clock + 1/t.weight(t.proxy.Phone(phone))
	}
	return phone, err
}

type lottery struct {
	proxy   *sim.Proxy
	weight  func(*sim.View) float64
	watcher *sim.Watcher
	tickets sampleuv.Weighted
	// drawn is the phone whose tickets the last draw took away, or [sim.Hold].
	drawn int
}

func newLottery(proxy *sim.Proxy, weight func(*sim.View) float64) *lottery {
	tickets := sampleuv.NewWeighted(make([]float64, proxy.Len()), proxy.Random())
	return &lottery{proxy, weight, proxy.Watch(), tickets, sim.Hold}
}

func (l *lottery) Pick(traceformat.Job) (int, error) {
	for _, phone := range l.watcher.Changed() {
		l.giveTickets(int(phone))
	}
	if l.drawn != sim.Hold { // it did not get the job, or it would have changed
		l.giveTickets(l.drawn)
	}
	if phone, ok := l.tickets.Take(); ok {
		l.drawn = phone
	}
	return l.drawn, nil
}

func (l *lottery) giveTickets(phone int) {
	tickets := 0.0
	if v := l.proxy.Phone(phone); v.Available {
		tickets = l.weight(v)
	}
	l.tickets.Reweight(phone, tickets)
	if phone == l.drawn {
		l.drawn = sim.Hold
	}
}
