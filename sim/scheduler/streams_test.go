package scheduler_test

import (
	"slices"
	"testing"

	"github.com/dewtrace/dewtrace/interleave"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/internal/phone"
	"github.com/dewtrace/dewtrace/sim/scheduler"
	"github.com/dewtrace/dewtrace/traceformat"
)

func mainsNode(name string, mflops float64) sim.Phone {
	return sim.Phone{Name: name, Device: sim.NewMainsDevice(name, mflops)}
}

// onCharger plugs a test phone in for all of the day. It charges in 1,000 s.
func onCharger(t *testing.T, p sim.Phone) sim.Phone {
	charge, err := phone.NewCharge(traceformat.Curve{Direction: traceformat.Charging, Knots: []traceformat.Knot{{}, {TimeMS: 1e6, LevelPct: 100}}})
	if err != nil {
		t.Fatal(err)
	}
	p.Device.Model.Idle.BaseCharge, p.Device.Model.Idle.BusyCharge = charge, charge
	p.Plugs = func(uint64, int) interleave.Plugs {
		return interleave.DailyPlugs(0, interleave.Span{Until: 86_000_000})
	}
	return p
}

// every returns jobs of 1 MFLOP that arrive a gap apart.
func every(gapMS int64, count int) []traceformat.Job {
	jobs := make([]traceformat.Job, count)
	for i := range jobs {
		jobs[i] = traceformat.Job{ArrivalMS: int64(i) * gapMS, FLOP: 1e6}
	}
	return jobs
}

// wantPicks takes the name of each job's phone, with a dash for one that was dropped.
func wantPicks(t *testing.T, config sim.Config, want string) {
	t.Helper()
	outcome, err := config.Simulate(t.Context(), sim.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	for row := range outcome.Tables[1].Rows {
		if row[1].Text == "dropped" {
			got += "-"
		}
		got += row[2].Text
	}
	if got != want {
		t.Errorf("picked %s, want %s", got, want)
	}
}

func TestEarliestFinishByHand(t *testing.T) {
	// The results would come at 100, 200, 300 ms and so on from a, and at 250 and 500 from b.
	config := sim.Config{Phones: []sim.Phone{mainsNode("a", 10), mainsNode("b", 4)}, Jobs: every(0, 6), Scheduler: scheduler.EarliestFinish}
	wantPicks(t, config, "aabaab")

	config.Classes = []sim.Class{{TimesMS: map[string]float64{"a": 250, "b": 100}}}
	wantPicks(t, config, "bbabba")

	// An input takes 200 ms to b, whose results so come at 300, 500 and 700 ms.
	config.Classes[0].TimesMS["a"] = 260
	config.Phones[1].Link = new(sim.Link{}.WithSpeed(0, 1e6))
	for i := range config.Jobs {
		config.Jobs[i].InputBytes = 25_000
	}
	wantPicks(t, config, "abbaba")
}

func TestATieGoesToAPluggedPhoneAndThenToTheFullest(t *testing.T) {
	phones := []sim.Phone{testPhone(t, "a", 1, 1000, 1000), testPhone(t, "b", 1, 1000, 1000), onCharger(t, testPhone(t, "c", 1, 1000, 1000))}
	phones[0].StartLevelPct, phones[2].StartLevelPct = traceformat.Some(50.0), traceformat.Some(10.0)
	wantPicks(t, sim.Config{Phones: phones, Jobs: every(0, 3), Scheduler: scheduler.EarliestFinish}, "cba")
}

// The owner leaves a quarter of a's CPU for the first 30 s, so it takes 400 ms to b's 200.
func TestASlowedPhoneIsAvoidedAndLaterTriedAgain(t *testing.T) {
	slowed := testPhone(t, "a", 10, 1e6, 1000)
	idle := slowed.Device.Model.Idle
	slowed.Device.Model.Sessions = []phone.State{phone.NewState(75, idle.Base, idle.Busy, phone.NewFreeCPU(nil, 75))}
	slowed.Owner = func(uint64, int) sim.Timeline {
		return sim.Replay([]traceformat.OwnerState{{LoadPct: 75, Screen: traceformat.ScreenOn}, {TimeMS: 30_000}})
	}
	config := sim.Config{Phones: []sim.Phone{slowed, mainsNode("b", 5)}, Jobs: every(20_000, 6), Scheduler: scheduler.EarliestFinish}
	wantPicks(t, config, "abbbaa")

	// At 150 ms its first job is overdue, though none has finished.
	config.Jobs = every(150, 2)
	wantPicks(t, config, "ab")
}

// The battery of a holds three jobs above its reserve, but would be first for many more.
func TestNoJobIsStrandedOnAPhoneThatStops(t *testing.T) {
	for _, newScheduler := range []sim.NewScheduler{scheduler.EarliestFinish, scheduler.LeastBattery} {
		phones := []sim.Phone{testPhone(t, "a", 1, 5, 1000), testPhone(t, "b", 0.05, 1000, 1e9)}
		phones[0].ReservePct = 50
		r, err := sim.Run(t.Context(), &sim.Config{Phones: phones, Jobs: every(0, 12), Scheduler: newScheduler}, sim.Options{})
		if err != nil || r.Completed != 12 || r.Phones[0].Completed != 3 {
			t.Fatalf("got %+v, and error %v", r, err)
		}
	}
}

func TestAPhoneThatLeavesTakesOnlyAShortQueueWithIt(t *testing.T) {
	phones := []sim.Phone{mainsNode("a", 0.1), mainsNode("b", 0.01)}
	phones[0].Presence = []sim.Window{{UntilMS: 5000}}
	r, err := sim.Run(t.Context(), &sim.Config{Phones: phones, Jobs: every(0, 100), Scheduler: scheduler.EarliestFinish}, sim.Options{})
	if err != nil || r.Completed != 96 {
		t.Fatalf("got %+v, and error %v", r, err)
	}
}

func TestLeastBatteryByHand(t *testing.T) {
	// A job takes 100 ms and 0.9 J on a, 200 ms and 0.18 J on b, and 400 ms on the plugged c.
	phones := []sim.Phone{testPhone(t, "a", 10, 1000, 10_000), testPhone(t, "b", 5, 1000, 1000), onCharger(t, testPhone(t, "c", 2.5, 1000, 1000))}
	config := sim.Config{Phones: phones, Jobs: every(0, 11), Classes: []sim.Class{{DeadlineMS: 500, DropWhenLate: true}}, Scheduler: scheduler.LeastBattery}
	// Within 450 ms, c returns one job, b two and a four. One more is just on time on a.
	wantPicks(t, config, "cbbaaaaa---")

	// With no deadline, each goes to the cheapest phone that is idle.
	config.Jobs, config.Classes = every(0, 4), nil
	wantPicks(t, config, "cbaa")
}

// Jobs come every 100 ms and take 150. In 10 s and the last deadline, 72 can be on time.
func TestLateJobsRunWithoutMakingOthersLate(t *testing.T) {
	config := sim.Config{Phones: []sim.Phone{mainsNode("a", 1/0.15)}, Jobs: every(100, 100), Classes: []sim.Class{{DeadlineMS: 1000}}, Scheduler: scheduler.LeastBattery}
	r, err := sim.Run(t.Context(), &config, sim.Options{})
	if err != nil || r.Completed != 100 || r.OnTime != 72 {
		t.Fatalf("got %+v, and error %v", r, err)
	}
}

func TestAnUrgentJobQueuesAfterAPatientOneHasWaitedForAnIdlePhone(t *testing.T) {
	config := sim.Config{
		Phones:    []sim.Phone{mainsNode("a", 10)},
		Jobs:      every(10, 3), // of 100 ms each
		Classes:   []sim.Class{{Name: "patient"}, {Name: "urgent", DeadlineMS: 1000}},
		ClassOf:   []uint8{0, 0, 1},
		Scheduler: scheduler.LeastBattery,
	}
	outcome, err := config.Simulate(t.Context(), sim.Options{Events: true})
	if err != nil {
		t.Fatal(err)
	}
	var assignedMS []float64
	for row := range outcome.Tables[len(outcome.Tables)-1].Rows {
		if row[1].Text == "assigned" {
			assignedMS = append(assignedMS, row[0].Number.Value)
		}
	}
	if !slices.Equal(assignedMS, []float64{0, 20, 200}) {
		t.Errorf("jobs were assigned at %v ms", assignedMS)
	}
}

func TestAStreamGoesBeforeABacklogWithNoDeadline(t *testing.T) {
	config := sim.Config{
		Phones:    []sim.Phone{mainsNode("a", 10)},
		Jobs:      slices.Concat(every(0, 200), every(333, 20)),
		Classes:   []sim.Class{{Name: "bulk"}, {Name: "camera", DeadlineMS: 250}},
		ClassOf:   slices.Concat(make([]uint8, 200), slices.Repeat([]uint8{1}, 20)),
		Scheduler: scheduler.LeastBattery,
	}
	r, err := sim.Run(t.Context(), &config, sim.Options{})
	if err != nil || r.Completed != 220 || r.OnTime != 20 {
		t.Fatalf("got %+v, and error %v", r, err)
	}
}

func TestLongJobsLeaveAPhoneToAStream(t *testing.T) {
	config := sim.Config{
		Phones:    []sim.Phone{mainsNode("a", 10), mainsNode("b", 10), mainsNode("c", 10)},
		Jobs:      slices.Concat(slices.Repeat([]traceformat.Job{{FLOP: 1e8}}, 4), every(1000, 4)),
		Classes:   []sim.Class{{Name: "bulk"}, {Name: "camera", DeadlineMS: 250}},
		ClassOf:   []uint8{0, 0, 0, 0, 1, 1, 1, 1},
		Scheduler: scheduler.LeastBattery,
	}
	// A long job takes b, and another a after the first frame. The third gets c once the stream is over.
	wantPicks(t, config, "bacb"+"accc")
}

func TestLeastBatteryTakesOverFromACallerWhoPlacedJobs(t *testing.T) {
	s, err := sim.Start(t.Context(), &sim.Config{Phones: []sim.Phone{mainsNode("a", 1)}, Jobs: every(0, 3), Scheduler: scheduler.LeastBattery}, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.Next()
	s.Decide(0)
	if r, err := s.Finish(); err != nil || r.Completed != 3 {
		t.Fatalf("got %+v, and error %v", r, err)
	}
}

func TestCapacityCountsTheReserveAndTheCharger(t *testing.T) {
	// Above its reserve, a holds 0.3 of a charge to b's whole one.
	phones := []sim.Phone{testPhone(t, "a", 1, 1000, 1000), testPhone(t, "b", 1, 1000, 1000)}
	phones[0].ReservePct = 70
	config := sim.Config{Phones: phones, Jobs: every(0, 4), Scheduler: scheduler.Capacity}
	wantPicks(t, config, "bbba")

	phones[0] = onCharger(t, phones[0])
	phones[0].StartLevelPct = traceformat.Some(5.0)
	wantPicks(t, config, "abab")
}

// Unplugged, a would be under its reserve, and would strand a queue.
func TestALowPhoneOnItsChargerGetsNoLongQueue(t *testing.T) {
	low := onCharger(t, testPhone(t, "a", 0.05, 1000, 1000))
	low.StartLevelPct, low.ReservePct = traceformat.Some(10.0), 20
	wantPicks(t, sim.Config{Phones: []sim.Phone{low, mainsNode("b", 0.005)}, Jobs: every(0, 3), Scheduler: scheduler.EarliestFinish}, "abb")
}

// A job takes 100 ms on a, but its result holds the link for 200 more. On b it takes 350.
func TestResultsThatFillALinkAreForeseen(t *testing.T) {
	config := sim.Config{Phones: []sim.Phone{mainsNode("a", 10), mainsNode("b", 1/0.35)}, Jobs: every(0, 4), Scheduler: scheduler.EarliestFinish}
	config.Phones[0].Link = new(sim.Link{}.WithSpeed(0, 1e6))
	for i := range config.Jobs {
		config.Jobs[i].OutputBytes = 25_000
	}
	wantPicks(t, config, "abab")

	// The run has no news for a scheduler when a link falls free.
	config.Phones, config.Scheduler = config.Phones[:1], scheduler.LeastBattery
	wantPicks(t, config, "aaaa")
}

func TestAFreeNodeIsFilledUntilJustBeforeTheDeadline(t *testing.T) {
	// The results would come every 20 s from a. The tenth would leave no margin.
	phones := []sim.Phone{mainsNode("a", 0.05), testPhone(t, "b", 1, 1000, 1000)}
	config := sim.Config{Phones: phones, Jobs: every(0, 10), Classes: []sim.Class{{DeadlineMS: 210_000}}, Scheduler: scheduler.LeastBattery}
	wantPicks(t, config, "aaaaaaaaab")
}

func TestTheNearestDeadlineGoesFirst(t *testing.T) {
	config := sim.Config{
		Phones:    []sim.Phone{mainsNode("a", 10)},
		Jobs:      every(0, 2),
		Classes:   []sim.Class{{Name: "far", DeadlineMS: 1000}, {Name: "near", DeadlineMS: 150}},
		ClassOf:   []uint8{0, 1},
		Scheduler: scheduler.LeastBattery,
	}
	r, err := sim.Run(t.Context(), &config, sim.Options{})
	if err != nil || r.OnTime != 2 {
		t.Fatalf("got %+v, and error %v", r, err)
	}
}
