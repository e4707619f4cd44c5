package sim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dewtrace/dewtrace/interleave"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/internal/phone"
	"github.com/dewtrace/dewtrace/sim/scheduler"
	"github.com/dewtrace/dewtrace/sim/workload"
	"github.com/dewtrace/dewtrace/traceformat"
)

type random struct{ *rand.Rand }

func (r random) chance(p float64) bool { return r.Float64() < p }

// drain has uneven steps, skipped levels and instant drops, as real gauges do.
func (r random) drain(msPerPct int64) *phone.Curve {
	knots := []traceformat.Knot{{LevelPct: 100}}
	for level := 100; level > 0; {
		step := min(1+r.IntN(3), level)
		level -= step
		knots = append(knots, traceformat.Knot{TimeMS: knots[len(knots)-1].TimeMS + r.Int64N(8)*msPerPct*int64(step)/4, LevelPct: float64(level)})
	}
	drain, err := phone.NewDischarge(traceformat.Curve{Knots: knots})
	if err != nil {
		panic(err)
	}
	return drain
}

func (r random) cpu(meanPct float64) *phone.FreeCPU {
	steps := make([]traceformat.CPUStep, r.IntN(40))
	for i := 1; i < len(steps); i++ {
		steps[i] = traceformat.CPUStep{TimeMS: steps[i-1].TimeMS + r.Int64N(9000), LoadPct: min(2*meanPct*r.Float64(), 100)}
	}
	return phone.NewFreeCPU(steps, meanPct)
}

// charge is as uneven, and starts a few points above empty.
func (r random) charge(msPerPct int64) *phone.Curve {
	knots := []traceformat.Knot{{LevelPct: float64(r.IntN(4))}}
	for last := knots[0]; last.LevelPct < 100; last = knots[len(knots)-1] {
		step := min(float64(1+r.IntN(3)), 100-last.LevelPct)
		knots = append(knots, traceformat.Knot{TimeMS: last.TimeMS + r.Int64N(8)*msPerPct*int64(step)/4, LevelPct: last.LevelPct + step})
	}
	charge, err := phone.NewCharge(traceformat.Curve{Direction: traceformat.Charging, Knots: knots})
	if err != nil {
		panic(err)
	}
	return charge
}

func (r random) state(loadPct int, baseMSPerPct, busyMSPerPct int64, cpuPct float64) phone.State {
	state := phone.NewState(loadPct, r.drain(baseMSPerPct), r.drain(busyMSPerPct), r.cpu(cpuPct))
	state.BaseCharge, state.BusyCharge = r.charge(400), r.charge(900)
	return state
}

func (r random) device() *sim.Device {
	model := &phone.Model{Idle: r.state(0, 5000, 1000, 5)}
	for _, load := range []int{30, 100} {
		model.Sessions = append(model.Sessions, r.state(load, 500+r.Int64N(1500), 800, float64(load)))
	}
	return &sim.Device{Name: "random", MFLOPS: 1 + 9*r.Float64(), CapacityJ: traceformat.Some(20 + 500*r.Float64()), Model: model}
}

func randomOwner(seed uint64, phone int) sim.Timeline {
	r := rand.New(rand.NewPCG(seed, uint64(phone)))
	states := []traceformat.OwnerState{{}}
	for i := range 30 {
		state := traceformat.OwnerState{TimeMS: states[i].TimeMS + r.Int64N(5)*r.Int64N(4000)} // some have no length
		if i%2 == 0 {
			state.LoadPct, state.Screen = []int{30, 100}[r.IntN(2)], traceformat.ScreenOn
		}
		states = append(states, state)
	}
	return sim.Replay(states)
}

func (r random) phone() sim.Phone {
	phone := sim.Phone{Device: r.device()}
	switch r.IntN(5) {
	case 0:
		phone.Link = new(sim.WiFi(-95 + 50*r.Float64()))
	case 2:
		phone.Link = new(sim.ModernWiFi(-95 + 50*r.Float64()))
	case 3:
		phone.Link = new(sim.WiFi(-60).WithSpeed(float64(r.IntN(300)), 1e6+30e6*r.Float64()))
	case 1:
		phone.Link = new(sim.WiFi(-85).WithSpeed(0, math.Inf(1)))
	}
	if r.chance(0.5) {
		phone.Owner = randomOwner
	}
	if r.chance(0.3) {
		phone.StartLevelPct = traceformat.Some(math.Round(200*r.Float64()) / 2)
	}
	return phone
}

func (r random) jobs(count int, withinMS int64) []traceformat.Job {
	jobs := make([]traceformat.Job, count)
	for i := range jobs {
		jobs[i] = traceformat.Job{ArrivalMS: r.Int64N(withinMS + 1), FLOP: r.Int64N(4) * r.Int64N(15e6),
			InputBytes: r.Int64N(1 << r.IntN(23)), OutputBytes: r.Int64N(1 << r.IntN(22))}
	}
	return jobs
}

func (r random) settings() scheduler.Settings {
	settings := scheduler.Settings{
		Batching:  scheduler.Batching{Size: r.IntN(20), WaitMS: r.Int64N(2) * r.Int64N(20_000)},
		Evolution: scheduler.DefaultEvolution(),
		Prefetch:  r.IntN(3),
	}
	settings.Evolution.Population, settings.Evolution.Generations = 4, 3
	settings.Evolution.OnDemand = r.chance(0.5)
	return settings
}

// grid draws a small grid in which anything may happen.
func (r random) grid(t *testing.T) *sim.Config {
	names, modes := scheduler.Names(), sim.StealingModes()
	config := &sim.Config{Jobs: r.jobs(1+r.IntN(200), r.Int64N(3)*r.Int64N(60_000)), Requeue: r.chance(0.25)}
	var err error
	config.Scheduler, err = scheduler.Named(names[r.IntN(len(names))], r.settings())
	if err != nil {
		t.Fatal(err)
	}
	config.Stealing, err = sim.ParseStealing(modes[r.IntN(len(modes))])
	if err != nil {
		t.Fatal(err)
	}
	for range 1 + r.IntN(7) {
		phone := r.phone()
		for timeMS, more := int64(0), r.chance(0.25); more; more = r.chance(0.6) {
			fromMS := timeMS + r.Int64N(20_000)
			timeMS = fromMS + r.Int64N(3)*r.Int64N(30_000)
			phone.Presence = append(phone.Presence, sim.Window{FromMS: fromMS, UntilMS: timeMS})
		}
		for timeMS := int64(0); r.chance(0.4); {
			timeMS += r.Int64N(30_000)
			phone.Traffic = append(phone.Traffic, sim.Traffic{TimeMS: timeMS, Bytes: r.Int64N(1 << 20)})
		}
		config.Phones = append(config.Phones, phone)
	}
	if config.Stealing.Edge || r.chance(0.2) {
		config.Phones = append(config.Phones, sim.Phone{Device: sim.NewMainsDevice("mains", 3), Link: config.Phones[0].Link, Presence: config.Phones[0].Presence})
	}
	if r.chance(0.5) {
		r.addDays(config)
	}
	return config
}

// addDays gives a grid any of the features that keep it from sprinting.
func (r random) addDays(config *sim.Config) {
	if r.chance(0.6) {
		config.DurationMS = 1 + r.Int64N(600_000)
	}
	if r.chance(0.3) {
		config.SharedMbps = 0.5 + 20*r.Float64()
	}
	for i := range config.Phones {
		r.addHabits(&config.Phones[i], config.DurationMS > 0)
	}
	for i := range r.IntN(4) {
		class := sim.Class{Name: string(rune('a' + i)), DeadlineMS: r.Int64N(2) * r.Int64N(60_000)}
		class.DropWhenLate = class.DeadlineMS > 0 && r.chance(0.5)
		if r.chance(0.4) {
			class.TimesMS = map[string]float64{"random": 1 + 5000*r.Float64(), "mains": 700}
		}
		config.Classes = append(config.Classes, class)
	}
	for range config.Jobs {
		if len(config.Classes) > 0 {
			config.ClassOf = append(config.ClassOf, uint8(r.IntN(len(config.Classes))))
		}
	}
}

func (r random) addHabits(p *sim.Phone, mayLastForEver bool) {
	if r.chance(0.3) && (mayLastForEver || !p.Device.Mains) {
		stay, _ := workload.NewDistribution("exponential", 30_000)
		away, _ := workload.NewDistribution("uniform", 0, 20_000)
		p.Absences = &sim.Absences{StayMS: stay, AwayMS: away}
	}
	for _, retries := range []*sim.Retries{&p.InputRetries, &p.ResultRetries} {
		if r.chance(0.4) {
			*retries = sim.Retries{EveryMS: 1 + r.Int64N(10_000), Times: 1 + r.IntN(5)}
		}
	}
	if p.Device.Mains {
		p.Device.IdleW, p.Device.BusyW = 2, 5
		return
	}
	if r.chance(0.4) {
		p.ReservePct = math.Round(160*r.Float64()) / 2
	}
	if r.chance(0.6) && mayLastForEver {
		var spans []interleave.Span
		for untilMS := int64(0); untilMS < 600_000; {
			fromMS := untilMS + r.Int64N(3)*r.Int64N(100_000)
			untilMS = fromMS + 1 + r.Int64N(2)*r.Int64N(60_000) + r.Int64N(500)
			spans = append(spans, interleave.Span{From: interleave.TimeOfDay(fromMS), Until: interleave.TimeOfDay(untilMS)})
		}
		p.Plugs = pluggedIn(spans...)
	}
}

// withoutDays takes away what addDays gave.
func withoutDays(config *sim.Config) {
	config.DurationMS, config.SharedMbps, config.Classes, config.ClassOf = 0, 0, nil, nil
	for i := range config.Phones {
		p := &config.Phones[i]
		p.Absences, p.Plugs, p.ReservePct = nil, nil, 0
	}
}

func forRandomGrids(t *testing.T, adjust func(random, *sim.Config), check func(*testing.T, *sim.Config, sim.Options, *sim.Result)) {
	for seed := range uint64(600) {
		r := random{rand.New(rand.NewPCG(seed, 0))}
		config, options := r.grid(t), sim.Options{Seed: seed, Events: true, Plain: true}
		if adjust != nil {
			adjust(r, config)
		}
		result, err := sim.Run(t.Context(), config, options)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		check(t, config, options, result)
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

// onStraightCurves gives every phone curves on which a point is always 10 J.
func onStraightCurves(_ random, config *sim.Config) {
	for i := range config.Phones {
		if p := &config.Phones[i]; !p.Device.Mains {
			p.Device, p.Owner = plainDevice(), nil
			p.Device.Name = "random"
		}
	}
}

func TestOnStraightCurvesJoulesAddUpToTheChargeLost(t *testing.T) {
	forRandomGrids(t, onStraightCurves, func(t *testing.T, config *sim.Config, _ sim.Options, r *sim.Result) {
		for i, p := range r.Phones {
			if p.EndLevelPct < 0 || p.EndLevelPct > 100 || min(p.ComputeJ, p.IdleJ, p.OwnerJ, p.NetworkJ) < 0 || min(p.IdleMS, p.FlatMS) < 0 {
				t.Errorf("phone %d: %+v", i, p)
			}
			if config.Phones[i].Device.Mains {
				continue
			}
			want(t, "charge gained", p.ChargedJ, 10*(p.EndLevelPct-p.StartLevelPct+p.DrainedPct))
			if config.Phones[i].Plugs == nil { // or the socket pays for some
				want(t, "energy", p.TotalEnergyJ().Value, 10*(p.StartLevelPct-p.EndLevelPct))
			}
		}
	})
}

// The battery's own books could balance and still be wrong, so this prices the
// time that each phone spent, on curves whose power is known.
func TestEnergyIsPowerTimesTime(t *testing.T) {
	straightCurves := func(r random, config *sim.Config) {
		withoutDays(config)
		onStraightCurves(r, config)
		for i := range config.Phones {
			config.Phones[i].Presence, config.Phones[i].Traffic = nil, nil
		}
	}
	forRandomGrids(t, straightCurves, func(t *testing.T, config *sim.Config, _ sim.Options, r *sim.Result) {
		for i, p := range r.Phones {
			const busyJPerMS, idleJPerMS = 0.01, 0.001 // a phone dies within its last millisecond
			if !config.Phones[i].Device.Mains && (math.Abs(p.ComputeJ-busyJPerMS*float64(p.BusyMS)) > busyJPerMS ||
				math.Abs(p.IdleJ-idleJPerMS*float64(p.IdleMS)) > idleJPerMS) {
				t.Errorf("phone %d: %+v", i, p)
			}
		}
	})
}

func TestEveryJobEndsInExactlyOneState(t *testing.T) {
	forRandomGrids(t, nil, func(t *testing.T, config *sim.Config, _ sim.Options, r *sim.Result) {
		endings, byState, lastMS := make([]int, len(config.Jobs)), map[string]int{}, 0.0
		outcome := r.Outcome()
		for row := range outcome.Tables[3].Rows {
			if row[0].Number.Value < lastMS {
				t.Errorf("event %v comes after %v ms", row, lastMS)
			}
			lastMS = row[0].Number.Value
			if row[1].Text == "ended" {
				endings[int(row[3].Number.Value)-1]++
				byState[row[5].Text]++
			}
		}
		if slices.Min(endings) != 1 || slices.Max(endings) != 1 {
			t.Errorf("endings by job: %v", endings)
		}
		for _, state := range outcome.States {
			want(t, state.Key, state.Jobs, byState[state.Key])
		}
	})
}

// Capacity is the work of computing without a pause. It bounds a phone's work
// unless a pause pays, which takes a CPU or a battery that is better later on;
// see TestSittingOutASessionCanBeatCapacity.
func TestWorkNeverExceedsCapacity(t *testing.T) {
	check := func(t *testing.T, _ *sim.Config, _ sim.Options, r *sim.Result) {
		for i, p := range r.Phones {
			if p.WorkMFLOP > p.CapacityMFLOP*(1+1e-9) {
				t.Errorf("phone %d did %g MFLOP of %g", i, p.WorkMFLOP, p.CapacityMFLOP)
			}
		}
	}
	t.Run("with no pause", func(t *testing.T) {
		forRandomGrids(t, func(r random, config *sim.Config) {
			withoutDays(config)
			config.Jobs, config.Requeue, config.Stealing, config.Scheduler = r.jobs(300, 0), false, sim.Stealing{}, scheduler.Pull
			for i := range config.Phones {
				p := &config.Phones[i]
				p.Presence, p.Traffic, p.Link = nil, nil, nil
			}
		}, check)
	})
	t.Run("with pauses that cannot pay", func(t *testing.T) {
		forRandomGrids(t, func(r random, config *sim.Config) {
			withoutDays(config)
			for i := range config.Phones {
				device := config.Phones[i].Device
				device.Model.Idle.CPU, config.Phones[i].Presence = phone.NewFreeCPU(nil, 50*r.Float64()), nil
				for s := range device.Model.Sessions {
					device.Model.Sessions[s].CPU, device.Model.Sessions[s].Busy = device.Model.Idle.CPU, device.Model.Idle.Busy
				}
			}
		}, check)
	})
}

func TestShortcutsChangeNoResult(t *testing.T) {
	forRandomGrids(t, nil, func(t *testing.T, config *sim.Config, options sim.Options, plain *sim.Result) {
		fast, err := sim.Run(t.Context(), config, sim.Options{Seed: options.Seed})
		if diff := cmp.Diff(plain, fast, cmpopts.IgnoreUnexported(sim.Result{})); err != nil || diff != "" {
			t.Error(err, diff)
		}
	})
}

// runAlone runs one phone with a node beside it whose one job keeps the run going.
func runAlone(t *testing.T, p sim.Phone, jobs []traceformat.Job) sim.PhoneResult {
	t.Helper()
	const clockFLOP = 1e13
	toTheClock := func(proxy *sim.Proxy) int {
		if proxy.Offered().FLOP == clockFLOP {
			return 1
		}
		if proxy.Phone(0).Available {
			return 0
		}
		return sim.Drop
	}
	return run(t, sim.Config{
		Phones:    []sim.Phone{p, {Device: sim.NewMainsDevice("clock", 1)}},
		Jobs:      append([]traceformat.Job{{FLOP: clockFLOP}}, jobs...),
		Scheduler: picking(toTheClock),
	}).Phones[0]
}

func TestAJobNeverLengthensABatterysLife(t *testing.T) {
	for seed := range uint64(500) {
		r := random{rand.New(rand.NewPCG(seed, 1))}
		p := r.phone()
		p.Link = nil // whose reports would be paid for at other times
		withoutMS, withMS := runAlone(t, p, nil).LeftMS, runAlone(t, p, r.jobs(1+r.IntN(10), 150_000)).LeftMS
		if withMS > withoutMS {
			t.Errorf("seed %d: flat at %d ms with jobs, and at %d without", seed, withMS, withoutMS)
		}
	}
}

func TestAPhonesWorkDoesNotDependOnWhenItJoins(t *testing.T) {
	for seed := range uint64(500) {
		r := random{rand.New(rand.NewPCG(seed, 2))}
		p, jobs, joinMS := r.phone(), r.jobs(60, 30_000), r.Int64N(1<<r.IntN(32))
		early := runAlone(t, p, jobs)
		p.Presence = []sim.Window{{FromMS: joinMS, UntilMS: sim.Never}}
		for i := range jobs {
			jobs[i].ArrivalMS += joinMS
		}
		late := runAlone(t, p, jobs)
		want(t, "work", late.WorkMFLOP, early.WorkMFLOP)
		want(t, "capacity", late.CapacityMFLOP, early.CapacityMFLOP)
		want(t, "life", late.LeftMS-joinMS, early.LeftMS)
	}
}

func TestATransferThatIsCutShortIsPaidForInPart(t *testing.T) {
	for seed := range uint64(300) {
		r := random{rand.New(rand.NewPCG(seed, 3))}
		link, bytes := sim.ModernWiFi(-90+40*r.Float64()), 200_000+r.Int64N(1<<r.IntN(24))
		wholeMS := link.DurationMS(bytes)
		leaveMS := 1 + r.Int64N(min(int64(wholeMS)-1, 9000)) // before its first report
		p := sim.Phone{Device: plainDevice(), Link: &link, Presence: []sim.Window{{UntilMS: leaveMS}}}
		got := runAlone(t, p, []traceformat.Job{{InputBytes: bytes}})
		paidMS := wholeMS * got.NetworkJ / link.Joules(bytes)
		if got.States[sim.TransferInterrupted] != 1 || math.Abs(paidMS-float64(leaveMS)) > 1 {
			t.Errorf("seed %d: paid for %.1f ms of a transfer that was cut after %d", seed, paidMS, leaveMS)
		}
	}
}

func TestTimelinessAgreesWithTheTableOfJobs(t *testing.T) {
	forRandomGrids(t, nil, func(t *testing.T, config *sim.Config, _ sim.Options, r *sim.Result) {
		var latenciesMS []float64
		var withDeadline, onTime int
		for row := range r.Outcome().Tables[1].Rows {
			arrivalMS, endMS, deadline := row[6].Number.Value, row[9].Number.Value, row[13].Number
			completed := row[1].Text == "completed"
			if completed {
				latenciesMS = append(latenciesMS, endMS-arrivalMS)
			}
			if deadline.Known {
				withDeadline++
			}
			if deadline.Known && completed && endMS <= deadline.Value {
				onTime++
			}
		}
		want(t, "with a deadline", r.WithDeadline, withDeadline)
		want(t, "on time", r.OnTime, onTime)
		slices.Sort(latenciesMS)
		for percent, got := range map[int]traceformat.Optional[float64]{50: r.LatencyP50MS, 95: r.LatencyP95MS, 99: r.LatencyP99MS} {
			if got.Known != (len(latenciesMS) > 0) {
				t.Errorf("percentile %d is %v, of %d", percent, got, len(latenciesMS))
			} else if got.Known {
				want(t, "percentile", got.Value, latenciesMS[(percent*len(latenciesMS)+99)/100-1])
			}
		}
	})
}

// A fleet this large is read ahead, and a tenth of it is not.
func TestAlikePhonesDoAlikeInAFleetOfAnySize(t *testing.T) {
	perPhone := func(count int) float64 {
		jobs := slices.Repeat(jobsOf(30), 5*count)
		return float64(run(t, sim.Config{Phones: plainPhones(count), Jobs: jobs, Scheduler: scheduler.Pull}).Completed) / float64(count)
	}
	want(t, "jobs a phone", perPhone(900), 3)
	want(t, "jobs a phone", perPhone(9000), 3)
}

func TestFreeCPUAgreesWithCountingMilliseconds(t *testing.T) {
	r := random{rand.New(rand.NewPCG(1, 0))}
	var cursor phone.Cursor // left wherever the trace before put it
	for range 200 {
		steps := []traceformat.CPUStep{{}}
		for i := range r.IntN(30) {
			steps = append(steps, traceformat.CPUStep{TimeMS: steps[i].TimeMS + r.Int64N(1<<r.IntN(9)), LoadPct: float64(25 * r.IntN(5))})
		}
		steps = append(steps, traceformat.CPUStep{TimeMS: steps[len(steps)-1].TimeMS, LoadPct: 50}, traceformat.CPUStep{TimeMS: 1e6})
		startMS, cpuMS := r.Int64N(1500), float64(r.IntN(600))
		endMS := startMS
		for left, step := cpuMS, 0; left > 0; endMS++ {
			for step+1 < len(steps) && steps[step+1].TimeMS <= endMS {
				step++
			}
			left -= 1 - steps[step].LoadPct/100
		}
		want(t, "end", phone.NewFreeCPU(steps, 0).Finish(&cursor, startMS, cpuMS), endMS)
	}
}
