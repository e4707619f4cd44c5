package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/scheduler"
	"github.com/dewtrace/dewtrace/traceformat"
)

const mib = 1 << 20

// pricedPhone hardly drains by itself, and pays jPerMiB for instant transfers.
func pricedPhone(t testing.TB, name string, joules, jPerMiB float64) sim.Phone {
	p := testPhone(t, name, 1, 1e7, joules)
	p.Link = &sim.Link{LargeJPerKiB: jPerMiB / 1024}
	return p
}

func jobsOfMiB(sizes ...int64) []traceformat.Job {
	var jobs []traceformat.Job
	for _, size := range sizes {
		jobs = append(jobs, traceformat.Job{InputBytes: size * mib})
	}
	return jobs
}

func run(t *testing.T, config sim.Config, seed uint64) *sim.Result {
	t.Helper()
	result, err := sim.Run(t.Context(), &config, sim.Options{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestBatchesRankAfterTheJobsCost(t *testing.T) {
	dear, cheap := pricedPhone(t, "a", 110, 5), pricedPhone(t, "b", 100, 1)
	reserved := cheap
	reserved.ReservePct = 50
	mains := sim.Phone{Name: "m", Device: sim.NewMainsDevice("m", 1), Link: dear.Link}
	minMin, maxMin := scheduler.MinMin(scheduler.Batching{}), scheduler.MaxMin(scheduler.Batching{})
	for name, c := range map[string]struct {
		scheduler sim.NewScheduler
		phones    []sim.Phone
		mib       []int64
		want      string // a job that is dropped has no letter
	}{
		// a would keep 105, 55 and -45 J, and b 99, 90 and 60.
		"least first": {minMin, []sim.Phone{dear, cheap}, []int64{30, 1, 10}, "bab"},
		// b keeps 70 J, and then 60, which ties with a.
		"most first":           {maxMin, []sim.Phone{dear, cheap}, []int64{30, 1, 10}, "bba"},
		"too dear for all":     {minMin, []sim.Phone{dear, cheap}, []int64{100, 1}, "a"},
		"goes on after one":    {maxMin, []sim.Phone{dear, cheap}, []int64{100, 1}, "a"},
		"keeps the reserve":    {minMin, []sim.Phone{reserved}, []int64{30, 30}, "b"},
		"mains can always pay": {minMin, []sim.Phone{cheap, mains}, []int64{1, 500}, "bm"},
	} {
		if got := picks(t, c.scheduler, c.phones, jobsOfMiB(c.mib...)); got != c.want {
			t.Errorf("%s: picked %s, want %s", name, got, c.want)
		}
	}
}

func TestJobsOfOneSizeArePlacedInTheOrderOfTheirList(t *testing.T) {
	jobs := jobsOfMiB(30, 30)
	jobs[0].ArrivalMS = 1000
	phones := []sim.Phone{pricedPhone(t, "a", 110, 1), pricedPhone(t, "b", 100, 1)}
	if got := picks(t, scheduler.MinMin(scheduler.Batching{}), phones, jobs); got != "ab" {
		t.Errorf("picked %s, want ab", got)
	}
}

func TestAFreeLinkAffordsAnyJob(t *testing.T) {
	config := sim.Config{Phones: []sim.Phone{testPhone(t, "a", 1, 1000, 200)}, Jobs: jobsOfMiB(1000), Scheduler: named(t, "min-min")}
	if completed := run(t, config, 1).Completed; completed != 1 {
		t.Errorf("completed %d", completed)
	}
}

func TestAnEndedJobIsNotPaidForTwice(t *testing.T) {
	jobs := jobsOfMiB(30, 30, 30)
	for i := range jobs {
		jobs[i].ArrivalMS = int64(i) * 1000
	}
	config := sim.Config{Phones: []sim.Phone{pricedPhone(t, "a", 100, 1)}, Jobs: jobs, Scheduler: scheduler.MinMin(scheduler.Batching{Size: 1})}
	if completed := run(t, config, 1).Completed; completed != 3 {
		t.Errorf("completed %d of three jobs of 30 J, on 100 J", completed)
	}
}

func TestWhenABatchIsComplete(t *testing.T) {
	jobs := []traceformat.Job{{}, {ArrivalMS: 10_000}, {ArrivalMS: 500_000}, {ArrivalMS: 510_000}}
	for batching, wantMS := range map[scheduler.Batching]float64{
		{}:                      60_000 + 50_000 + 10_000,
		{Size: 3}:               500_000 + 490_000,
		{WaitMS: 4000}:          4000 + 4000 + 4000,
		{Size: 2, WaitMS: 1e6}:  10_000 + 10_000,
		{Size: 3, WaitMS: 20e3}: 20_000 + 10_000 + 10_000,
	} {
		config := sim.Config{Phones: []sim.Phone{testPhone(t, "a", 1, 1e6, 200)}, Jobs: jobs, Scheduler: scheduler.MinMin(batching)}
		if gotMS := run(t, config, 1).WaitedMS; gotMS != wantMS {
			t.Errorf("%+v: the jobs waited for %g ms, want %g", batching, gotMS, wantMS)
		}
	}
}

func TestGeneticFindsWhatMinMinMisses(t *testing.T) {
	// Min-min puts 40 on a and 50 on b, and so has no room for 90.
	phones := []sim.Phone{pricedPhone(t, "a", 100, 1), pricedPhone(t, "b", 99, 1)}
	config := sim.Config{Phones: phones, Jobs: jobsOfMiB(40, 50, 90), Scheduler: named(t, "min-min")}
	if completed := run(t, config, 1).Completed; completed != 2 {
		t.Errorf("min-min completed %d", completed)
	}
	config.Scheduler = named(t, "genetic")
	if completed := run(t, config, 1).Completed; completed != 3 {
		t.Errorf("genetic completed %d", completed)
	}
}

func TestGeneticWeighsDataBesideJobs(t *testing.T) {
	// Either job is half of the jobs, but the second has most of the data.
	config := sim.Config{Phones: []sim.Phone{pricedPhone(t, "a", 100, 1)}, Jobs: jobsOfMiB(20, 90), Scheduler: named(t, "genetic")}
	if spentJ := run(t, config, 1).NetworkJ; spentJ != 90 {
		t.Errorf("its transfers cost %g J", spentJ)
	}
}

// overloaded returns more jobs than eight unlike phones can afford.
func overloaded(t *testing.T) ([]sim.Phone, []traceformat.Job) {
	r := rand.New(rand.NewPCG(3, 4))
	var phones []sim.Phone
	for i := range 8 {
		phones = append(phones, pricedPhone(t, string(rune('a'+i)), 200, float64(1+i%4)))
	}
	var sizes []int64
	for range 60 {
		sizes = append(sizes, 1+r.Int64N(40))
	}
	return phones, jobsOfMiB(sizes...)
}

func TestGeneticFollowsTheSeedAndGainsWithGenerations(t *testing.T) {
	phones, jobs := overloaded(t)
	evolve := func(start scheduler.Start, generations int, seed uint64) *sim.Result {
		settings := scheduler.DefaultEvolution()
		settings.Start, settings.Generations = start, generations
		return run(t, sim.Config{Phones: phones, Jobs: jobs, Scheduler: scheduler.Genetic(scheduler.Batching{}, settings)}, seed)
	}
	first, again, other := evolve(scheduler.FromRandom, 50, 1), evolve(scheduler.FromRandom, 50, 1), evolve(scheduler.FromRandom, 50, 2)
	if first.NetworkJ != again.NetworkJ || first.NetworkJ == other.NetworkJ {
		t.Errorf("seeds 1, 1 and 2 gave %v, %v and %v J", first.NetworkJ, again.NetworkJ, other.NetworkJ)
	}
	if unevolved := evolve(scheduler.FromRandom, 0, 1); unevolved.Completed >= first.Completed {
		t.Errorf("completed %d with no generations, and %d with 50", unevolved.Completed, first.Completed)
	}
}

func TestOnDemandSendsOneJobAtATime(t *testing.T) {
	// a leaves during its first job. Its second goes to b only if it is still at the proxy.
	phones := []sim.Phone{pricedPhone(t, "a", 100, 1), pricedPhone(t, "b", 100, 1)}
	phones[0].Presence = []sim.Window{{UntilMS: 500}}
	jobs := slices.Repeat([]traceformat.Job{{FLOP: 1e6, InputBytes: mib}}, 4)
	for onDemand, want := range map[bool]int{false: 2, true: 3} {
		settings := scheduler.DefaultEvolution()
		settings.OnDemand = onDemand
		if got := run(t, sim.Config{Phones: phones, Jobs: jobs, Scheduler: scheduler.Genetic(scheduler.Batching{}, settings)}, 1).Completed; got != want {
			t.Errorf("on demand %v: completed %d, want %d", onDemand, got, want)
		}
	}
}

func TestGeneticRefusesABatchThatWouldFillTheMemory(t *testing.T) {
	settings := scheduler.DefaultEvolution()
	settings.Population = 10_000
	config := sim.Config{Phones: []sim.Phone{pricedPhone(t, "a", 100, 1)}, Jobs: slices.Repeat(jobsOfMiB(1), 2001), Scheduler: scheduler.Genetic(scheduler.Batching{}, settings)}
	_, err := sim.Run(t.Context(), &config, sim.Options{})
	if err == nil || !strings.Contains(err.Error(), "over the limit of 20000000 genes") {
		t.Errorf("got %v", err)
	}
}

// Every phone has a price of its own, which is the worst case.
func BenchmarkMinMin(b *testing.B) {
	for _, count := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(count, " phones"), func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 1))
			config := sim.Config{Scheduler: scheduler.MinMin(scheduler.Batching{})}
			for range count {
				config.Phones = append(config.Phones, pricedPhone(b, "", 40_000, 2+10*r.Float64()))
			}
			for range 35 * count {
				config.Jobs = append(config.Jobs, traceformat.Job{InputBytes: r.Int64N(100 * mib)})
			}
			for b.Loop() {
				if _, err := sim.Run(b.Context(), &config, sim.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(config.Jobs)), "ns/job")
		})
	}
}

// fitness is the share of the jobs, plus the share of the data, that a genetic
// scheduler gives to phones.
func fitness(t *testing.T, settings scheduler.Evolution) float64 {
	phones, jobs := overloaded(t)
	config := sim.Config{Phones: phones, Jobs: jobs, Scheduler: scheduler.Genetic(scheduler.Batching{}, settings)}
	outcome, err := config.Simulate(t.Context(), sim.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	var row, placed int
	var allBytes, placedBytes int64
	for cells := range outcome.Tables[1].Rows {
		allBytes += jobs[row].InputBytes
		if cells[2].Text != "" {
			placed++
			placedBytes += jobs[row].InputBytes
		}
		row++
	}
	return float64(placed)/float64(len(jobs)) + float64(placedBytes)/float64(allBytes)
}

func TestCrossoverAndMutationEachRaiseTheFitness(t *testing.T) {
	settings := scheduler.Evolution{Population: 30, Generations: 40, Tournament: 3, Start: scheduler.FromRandom}
	crossing, mutating := settings, settings
	crossing.CrossoverRate, mutating.MutationRate = 1, 0.5
	if still, crossed, mutated := fitness(t, settings), fitness(t, crossing), fitness(t, mutating); crossed <= still || mutated <= still {
		t.Errorf("the fitness is %g with neither, %g with crossover and %g with mutation", still, crossed, mutated)
	}
}

func TestTheFittestPlanIsNeverLost(t *testing.T) {
	// Every child mutates, and so is most likely worse than its parent.
	settings := scheduler.Evolution{Population: 2, Tournament: 1, MutationRate: 1}
	best := 0.0
	for settings.Generations = range 20 {
		got := fitness(t, settings)
		if got < best {
			t.Fatalf("the fitness fell from %g to %g in generation %d", best, got, settings.Generations)
		}
		best = got
	}
}

func TestGeneticStartsFromMinMin(t *testing.T) {
	phones, jobs := overloaded(t)
	unevolved := scheduler.Genetic(scheduler.Batching{}, scheduler.Evolution{Population: 2, Tournament: 1})
	if got, want := picks(t, unevolved, phones, jobs), picks(t, named(t, "min-min"), phones, jobs); got != want {
		t.Errorf("picked %s, and min-min %s", got, want)
	}
}

func TestAJobThatComesBackIsPlacedAnew(t *testing.T) {
	phones := []sim.Phone{pricedPhone(t, "a", 100, 1)}
	phones[0].Presence = []sim.Window{{UntilMS: 500}, {FromMS: 600, UntilMS: sim.Never}}
	// The phone pays 60 J and leaves with the job. Back again, it cannot afford it.
	jobs := []traceformat.Job{{FLOP: 1e6, InputBytes: 60 * mib}}
	result := run(t, sim.Config{Phones: phones, Jobs: jobs, Scheduler: named(t, "min-min"), Requeue: true}, 1)
	if result.States[sim.Dropped] != 1 || result.NetworkJ != 60 {
		t.Errorf("the states are %v, after %g J", result.States, result.NetworkJ)
	}
}

func TestABatchDropsAJobThatBecameLateInIt(t *testing.T) {
	config := sim.Config{
		Phones:    []sim.Phone{pricedPhone(t, "a", 100, 1)},
		Jobs:      []traceformat.Job{{}, {ArrivalMS: 5000}},
		Classes:   []sim.Class{{Name: "urgent", DeadlineMS: 1000, DropWhenLate: true}},
		Scheduler: named(t, "min-min"),
	}
	if result := run(t, config, 1); result.Completed != 1 || result.States[sim.Dropped] != 1 {
		t.Errorf("the states are %v", result.States)
	}
}

func TestOnDemandGoesOnAfterALateJob(t *testing.T) {
	settings := scheduler.DefaultEvolution()
	settings.OnDemand = true
	// The second job is late once the first is done, and the third has no deadline.
	config := sim.Config{
		Phones:    []sim.Phone{pricedPhone(t, "a", 100, 1)},
		Jobs:      slices.Repeat([]traceformat.Job{{FLOP: 2e6}}, 3),
		Classes:   []sim.Class{{Name: "usual"}, {Name: "urgent", DeadlineMS: 1000, DropWhenLate: true}},
		ClassOf:   []uint8{0, 1, 0},
		Scheduler: scheduler.Genetic(scheduler.Batching{}, settings),
	}
	if result := run(t, config, 1); result.Completed != 2 || result.MakespanMS != 4000 {
		t.Errorf("%d jobs in %d ms", result.Completed, result.MakespanMS)
	}
}
