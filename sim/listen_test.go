package sim_test

import (
	"slices"
	"testing"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/traceformat"
)

// A tally is a scheduler that counts what it hears.
type tally struct{ waits, fates int }

func (*tally) Pick(traceformat.Job) (int, error) { return 0, nil }
func (t *tally) JobWaits(sim.Job)                { t.waits++ }
func (t *tally) JobEnded(sim.Fate)               { t.fates++ }

func startForListening(t *testing.T, scheduler sim.Scheduler, jobs ...traceformat.Job) *sim.Simulation {
	node := sim.NewMainsDevice("node", 1)
	node.BusyW = 3
	config := &sim.Config{
		Phones:    []sim.Phone{{Device: node}, {Device: node}},
		Jobs:      jobs,
		Scheduler: func(*sim.Proxy) (sim.Scheduler, error) { return scheduler, nil },
	}
	simulation, err := sim.Start(t.Context(), config, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(simulation.Close)
	return simulation
}

func TestAddedListenersHearBesideTheScheduler(t *testing.T) {
	var own, added tally
	simulation := startForListening(t, &own, make([]traceformat.Job, 3)...)
	simulation.Proxy().OnJobWaits(added.JobWaits)
	simulation.Proxy().OnJobEnded(added.JobEnded)
	if err := simulation.RunToEnd(); err != nil {
		t.Fatal(err)
	}
	if want := (tally{3, 3}); own != want || added != want {
		t.Errorf("the scheduler heard %+v, and the added listeners %+v", own, added)
	}
}

func TestAnAddedListenerHearsFatesInTimeOrder(t *testing.T) {
	simulation := startForListening(t, nil, traceformat.Job{FLOP: 9e6}, traceformat.Job{FLOP: 2e6})
	var endsMS []int64
	simulation.Proxy().OnJobEnded(func(sim.Fate) { endsMS = append(endsMS, simulation.Proxy().NowMS()) })
	for phone := 0; simulation.Next(); phone++ {
		simulation.Decide(phone)
	}
	if !slices.Equal(endsMS, []int64{2000, 9000}) {
		t.Errorf("the jobs ended at %v", endsMS)
	}
}

func TestEnergySoFarIncludesTheRunningJob(t *testing.T) {
	simulation := startForListening(t, nil, traceformat.Job{FLOP: 9e6}, traceformat.Job{ArrivalMS: 2000})
	simulation.Next()
	simulation.Decide(0)
	simulation.Next()
	if got := simulation.EnergySoFar(0).ComputeJ; got != 6 {
		t.Errorf("2 s at 3 W took %g J", got)
	}
}

func TestListenersThatASchedulerAddsAsItIsMadeAreKept(t *testing.T) {
	var own, added tally
	config := &sim.Config{Phones: plainPhones(1), Jobs: make([]traceformat.Job, 3)}
	config.Scheduler = func(proxy *sim.Proxy) (sim.Scheduler, error) {
		proxy.OnJobWaits(added.JobWaits)
		proxy.OnJobEnded(added.JobEnded)
		return &own, nil
	}
	run(t, *config)
	if want := (tally{3, 3}); own != want || added != want {
		t.Errorf("the scheduler heard %+v, and the added listeners %+v", own, added)
	}
}

func TestAListenerForDecisionsHearsTheFatesBeforeEach(t *testing.T) {
	simulation := startForListening(t, nil, traceformat.Job{FLOP: 9e6}, traceformat.Job{FLOP: 2e6}, traceformat.Job{ArrivalMS: 5000})
	var ended []sim.JobID
	simulation.Proxy().OnJobEndedWhileDeciding(func(fate sim.Fate) { ended = append(ended, fate.ID) })
	for _, phone := range []int{0, 1, 1} {
		simulation.Next()
		simulation.Decide(phone)
	}
	if !slices.Equal(ended, []sim.JobID{1}) {
		t.Errorf("by the last decision it had heard of %v", ended)
	}
	// The rest may go unheard, but none comes out of time order.
	simulation.Next()
	if inTimeOrder := []sim.JobID{1, 2, 0}; !slices.Equal(ended, inTimeOrder[:len(ended)]) {
		t.Errorf("it heard of %v", ended)
	}
}

func TestArrivedHidesTheJobsToCome(t *testing.T) {
	simulation := startForListening(t, nil, traceformat.Job{ArrivalMS: 7, FLOP: 1}, traceformat.Job{FLOP: 2}, traceformat.Job{FLOP: 3})
	simulation.Next()
	got := simulation.Proxy().Arrived()
	if want := []traceformat.Job{{FLOP: 2}, {FLOP: 3}}; !slices.Equal(got[:cap(got)], want) {
		t.Errorf("at time 0 the jobs are %v", got[:cap(got)])
	}
}

// A scheduler that foresees when a link is free counts on this.
func TestAWatcherHearsOfAJobThatReachesAQueue(t *testing.T) {
	node := sim.NewMainsDevice("node", 1)
	link := sim.Link{}.WithSpeed(0, 8000) // a byte a millisecond
	simulation, err := sim.Start(t.Context(), &sim.Config{
		Phones: []sim.Phone{{Device: node, Link: &link}},
		Jobs:   []traceformat.Job{{FLOP: 9e6}, {ArrivalMS: 1000, InputBytes: 500}, {ArrivalMS: 1200}, {ArrivalMS: 2000}},
	}, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer simulation.Close()
	watcher := simulation.Proxy().Watch()
	for simulation.Next() && simulation.Proxy().NowMS() < 1200 {
		simulation.Decide(0)
	}
	watcher.Changed()
	simulation.Decide(sim.Drop)
	simulation.Next() // at 2,000 ms; the second job's input arrived at 1,500
	if got := watcher.Changed(); !slices.Equal(got, []int32{0}) {
		t.Errorf("the watcher heard of the phones %v, want the first", got)
	}
}
