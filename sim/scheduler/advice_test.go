package scheduler_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/traceformat"
)

// advice returns what a scheduler suggests for 60 jobs while the first of three
// phones gets them all.
func advice(t *testing.T, newScheduler sim.NewScheduler, options sim.Options) (suggested []int) {
	t.Helper()
	link := sim.WiFi(-50)
	config := sim.Config{Scheduler: newScheduler, Jobs: slices.Repeat([]traceformat.Job{{FLOP: 1e6, InputBytes: 1000}}, 60)}
	for _, name := range []string{"a", "b", "c"} {
		phone := testPhone(t, name, 1, 1000, 1000)
		phone.Link = &link
		config.Phones = append(config.Phones, phone)
	}
	simulation, err := sim.Start(t.Context(), &config, options)
	if err != nil {
		t.Fatal(err)
	}
	defer simulation.Close()
	for simulation.Next() {
		suggested = append(suggested, simulation.Suggest())
		simulation.Decide(0)
	}
	return suggested
}

func TestTurnsGoOnWhenAdviceIsNotTaken(t *testing.T) {
	want := slices.Repeat([]int{0, 1, 2}, 20)
	for _, name := range []string{"round-robin", "weighted-round-robin", "rtc"} {
		if got := advice(t, named(t, name), sim.Options{}); !slices.Equal(got, want) {
			t.Errorf("%s advised %v", name, got)
		}
	}
}

func wantEachPhoneToTheEnd(t *testing.T, name string, suggested []int) {
	t.Helper()
	for phone := range 3 {
		if !slices.Contains(suggested[30:], phone) {
			t.Errorf("%s gave up on phone %d: %v", name, phone, suggested)
		}
	}
}

func TestAPhoneKeepsItsTicketsWhenAdviceIsNotTaken(t *testing.T) {
	for _, name := range []string{"random", "weighted-random"} {
		wantEachPhoneToTheEnd(t, name, advice(t, named(t, name), sim.Options{Seed: 1}))
	}
}

func TestARandomRankIsDrawnAtEachDecision(t *testing.T) {
	lots := func(proxy *sim.Proxy) (sim.Scheduler, error) {
		random := rand.New(proxy.Random())
		return proxy.Rank(sim.Rule{Rank: func(*sim.View) float64 { return random.Float64() }}), nil
	}
	for seed := range uint64(20) {
		fast := advice(t, lots, sim.Options{Seed: seed})
		wantEachPhoneToTheEnd(t, "a random rank", fast)
		if plain := advice(t, lots, sim.Options{Seed: seed, Plain: true}); !slices.Equal(fast, plain) {
			t.Errorf("seed %d: advised %v, but in the plain mode %v", seed, fast, plain)
		}
	}
}
