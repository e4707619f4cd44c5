package sim_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/internal/phone"
	"github.com/dewtrace/dewtrace/sim/scheduler"
	"github.com/dewtrace/dewtrace/sim/workload"
	"github.com/dewtrace/dewtrace/traceformat"
)

// The cases in this file are worked out by hand, on the plain device. Each is
// about two features that meet.

// lastPoints returns the last time and value of each series, by its title.
func lastPoints(t *testing.T, config sim.Config) map[string][2]float64 {
	t.Helper()
	config.Scheduler = scheduler.RoundRobin
	outcome, err := config.Simulate(t.Context(), sim.Options{Series: true})
	if err != nil {
		t.Fatal(err)
	}
	points := map[string][2]float64{}
	for _, series := range outcome.Series {
		last := len(series.Values) - 1
		points[series.Title] = [2]float64{float64(series.TimesMS[last]), series.Values[last]}
	}
	return points
}

// The phone is at its reserve after 2 s. The third job then waits in vain for 980 s.
func TestSeriesEndWhereTheResultsDo(t *testing.T) {
	phones := plainPhones(1)
	phones[0].ReservePct = 98
	points := lastPoints(t, sim.Config{Phones: phones, Jobs: jobsOf(1, 1, 1)})
	for title, value := range map[string]float64{"Completed jobs": 2, "Mean battery level": 98, "Phones in the grid": 1} {
		want(t, "the end of "+title, points[title][0], 2*secondMS)
		want(t, title, points[title][1], value)
	}
}

// Phone 1 leaves for good at 10 s, full and on its charger. Phone 0 is then alone.
func TestAPhoneThatHasLeftForGoodIsInNoSeries(t *testing.T) {
	phones := plainPhones(2)
	phones[1].Plugs, phones[1].Presence = pluggedIn(seconds(0, 300)), []sim.Window{{UntilMS: 10 * secondMS}}
	points := lastPoints(t, sim.Config{Phones: phones, Jobs: jobsOf(50)})
	want(t, "mean level", points["Mean battery level"][1], 50)
	want(t, "plugged in", points["Phones plugged in"][1], 0)
}

// It is flat at 100 s and leaves at 120 s. Its owner plugs it in at 150 s, so it
// is not flat for the rest of the run.
func TestAPhoneWithAChargerCountsAsFlatOnlyUntilItLeaves(t *testing.T) {
	phones := plainPhones(1)
	phones[0].Plugs, phones[0].Presence = pluggedIn(seconds(150, 300)), []sim.Window{{UntilMS: 120 * secondMS}}
	r := run(t, sim.Config{Phones: phones, Jobs: jobsOf(110), DurationMS: 1000 * secondMS})
	want(t, "time flat", r.MeanFlatMS.Value, 20*secondMS)
}

// Phone 1 has been idle since before the jobs came, so no job of its own ends
// to make it ask. Phone 0 is at its reserve after the first.
func TestAnIdlePhoneStealsFromOneThatStopsAtItsReserve(t *testing.T) {
	for name, thief := range map[string]sim.Phone{"phone": plainPhones(1)[0], "board": board()[0]} {
		phones := append(plainPhones(1), thief)
		phones[0].ReservePct = 90
		r := run(t, sim.Config{Phones: phones, Jobs: jobsOf(10, 5, 5), Scheduler: assigned(0, 0, 0), Stealing: sim.Stealing{Victim: sim.WorstRanked}})
		want(t, "completed with a "+name, r.Completed, 3)
		want(t, "makespan with a "+name, r.MakespanMS, 20*secondMS)
	}
}

// Phone 0's link takes 2.3 s for the acknowledgement of its first result, and its
// next input waits for that. Phone 1's job, which comes meanwhile, must not.
func TestASlowLinkDoesNotHoldTheSharedChannel(t *testing.T) {
	phones := plainPhones(2)
	phones[0].Link, phones[1].Link = new(sim.Link{}.WithSpeed(0, 8000)), new(sim.Link{}.WithSpeed(0, 8e6))
	jobs := []traceformat.Job{{FLOP: 1e3}, {FLOP: 1e3, InputBytes: 1, ArrivalMS: 10}, {FLOP: 1e3, InputBytes: 1000, ArrivalMS: 20}}
	config := sim.Config{Phones: phones, Jobs: jobs, Scheduler: assigned(0, 0, 1), SharedMbps: 1000}
	want(t, "the median latency, which is that of phone 1's job", run(t, config).LatencyP50MS.Value, 2)
}

func TestAListenerThatLooksAtTheProxyHearsOfJobsInOrder(t *testing.T) {
	s, err := sim.Start(t.Context(), &sim.Config{Phones: board(), Jobs: jobsOf(1, 1, 1), Scheduler: scheduler.RoundRobin}, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var heard []sim.JobID
	s.Proxy().OnJobWaits(func(job sim.Job) {
		if s.Proxy().IsWaiting(job.ID) {
			heard = append(heard, job.ID)
		}
	})
	s.Next()
	if !slices.Equal(heard, []sim.JobID{0, 1, 2}) {
		t.Errorf("heard of jobs %v", heard)
	}
}

// The same job is more MFLOP on a device that is slow at it, which is no merit.
func TestMeasuredTimesGiveWorkAndItsShareNoDirection(t *testing.T) {
	for _, metric := range run(t, stream(sim.Class{})).Metrics() {
		if (metric.Key == "work_mflop" || metric.Key == "capacity_share_pct") && metric.Better != sim.Neither {
			t.Errorf("%s has a direction", metric.Key)
		}
	}
}

func flickering(phones []sim.Phone) []sim.Phone {
	halfSecond, _ := workload.NewDistribution("constant", secondMS/2)
	for i := range phones {
		phones[i].Absences = &sim.Absences{StayMS: halfSecond, AwayMS: halfSecond}
	}
	return phones
}

// Each of the phones would come and go a million times before it is flat.
func TestTooManyStaysAreRefusedUnlessADurationEndsThem(t *testing.T) {
	config := sim.Config{Phones: flickering(plainPhones(2001))}
	config.Phones[0].Device.Model.Idle.Base = line(100, 0, 1e6*secondMS)
	if err := config.Validate(); err == nil || !strings.Contains(err.Error(), "come and go 2001000000 times") {
		t.Errorf("got the error %v", err)
	}
	config.DurationMS = 3600 * secondMS
	if err := config.Validate(); err != nil {
		t.Error(err)
	}
}

func TestMeasuringCapacityCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := phone.MeasureCapacity(ctx, flickering(board())[0].Spec(1, 0), 1e5*secondMS, false)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}

func TestASharedChannelSlowsIdealLinks(t *testing.T) {
	jobs := []traceformat.Job{{InputBytes: 1e6}}
	want(t, "the end of a megabyte at 8 Mbit/s", run(t, sim.Config{Phones: plainPhones(1), Jobs: jobs, SharedMbps: 8}).Phones[0].WaitedMS, 1000)
}

// An endedTimeline fails the test if it is read again after it has said that it is over.
type endedTimeline struct {
	sim.Timeline
	t    *testing.T
	over bool
}

func (e *endedTimeline) Next() traceformat.OwnerState {
	if e.over {
		e.t.Error("the timeline was read past its end")
	}
	state := e.Timeline.Next()
	e.over = state.TimeMS == sim.Never
	return state
}

func TestAnOwnersLoadCountsWithTheScreenOff(t *testing.T) {
	phones := plainPhones(1)
	phones[0].Owner = func(uint64, int) sim.Timeline {
		return &endedTimeline{Timeline: sim.Replay([]traceformat.OwnerState{{LoadPct: 50, Screen: traceformat.ScreenOff}}), t: t}
	}
	want(t, "the time of a 10 s job on half of the CPU", run(t, sim.Config{Phones: phones, Jobs: jobsOf(10)}).MakespanMS, 20*secondMS)
}
