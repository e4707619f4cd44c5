package scheduler

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/dewtrace/dewtrace/samples"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/ingest"
)

// plainBest asks every phone afresh, and returns the least cost and then latency.
func plainBest(f *forecast, r *request) (costJ, latencyMS float64) {
	costJ, latencyMS = math.Inf(1), math.Inf(1)
	for phone := range f.phones {
		c, l := plainBid(f, r, phone)
		if c < costJ || c == costJ && l < latencyMS {
			costJ, latencyMS = c, l
		}
	}
	return costJ, latencyMS
}

func plainBid(f *forecast, r *request, phone int) (costJ, latencyMS float64) {
	h, p := f.phones[phone], f.index.profileOf(phone)
	var o outlook
	f.foresee(&o, &h, r.nowMS)
	startMS := p.link.DurationMS(r.inputBytes)
	if !o.idle {
		startMS = max(startMS, float64(o.readyMS-r.nowMS))
	}
	computeMS := p.computeMS(&r.demand) * slowdowns[o.slowdown]
	latencyMS = startMS + computeMS + p.link.DurationMS(r.outputBytes)
	if !o.hasRoom || r.idleOnly && !o.idle || latencyMS > r.withinMS {
		return math.Inf(1), math.Inf(1)
	}
	if r.cheapest && !h.view.Plugged && !h.view.Device.Mains {
		costJ = computeMS*p.extraJPerMS + p.link.Joules(r.inputBytes) + p.link.Joules(r.outputBytes)
	}
	return costJ, latencyMS
}

// variedGrid has so many kinds of phones, with owners, reserves and some mains nodes.
func variedGrid(t *testing.T, random *rand.Rand, phones, kinds int) *sim.Config {
	base, err := sim.NewDevice(samplePack(t, "g6"), 75)
	if err != nil {
		t.Fatal(err)
	}
	config := &sim.Config{Classes: []sim.Class{{Name: "sized"}, {Name: "timed", TimesMS: map[string]float64{"g6": 900, "board": 2000}}}}
	for i := range phones {
		if i >= kinds {
			config.Phones = append(config.Phones, config.Phones[random.IntN(kinds)])
			continue
		}
		device := *base
		device.Name, device.MFLOPS = "g6", 100+900*random.Float64()
		sessionMS := random.Int64N(60_000)
		states := []traceformat.OwnerState{{}, {TimeMS: sessionMS, LoadPct: 75, Screen: traceformat.ScreenOn}, {TimeMS: sessionMS + 20_000}}
		p := sim.Phone{
			Device:        &device,
			Owner:         func(uint64, int) sim.Timeline { return sim.Replay(states) },
			StartLevelPct: traceformat.Some(20 + 5*random.Float64()),
			ReservePct:    20,
		}
		if i%8 == 7 {
			p = sim.Phone{Device: sim.NewMainsDevice("board", device.MFLOPS)}
		}
		p.Link = new(sim.ModernWiFi(-90 + 20*random.Float64()))
		config.Phones = append(config.Phones, p)
	}
	for range 20 * phones {
		job := traceformat.Job{ArrivalMS: random.Int64N(40_000) * random.Int64N(5), FLOP: random.Int64N(2e9), InputBytes: random.Int64N(1 << 20), OutputBytes: random.Int64N(1 << 16)}
		config.Jobs, config.ClassOf = append(config.Jobs, job), append(config.ClassOf, uint8(random.IntN(2)))
	}
	return config
}

func TestTheIndexAgreesWithAPlainLoop(t *testing.T) {
	for _, fleet := range []struct{ phones, kinds int }{{1, 1}, {40, 3}, {50, 50}, {150, 150}} {
		t.Run(fmt.Sprint(fleet), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, uint64(fleet.phones)))
			s, err := sim.Start(t.Context(), variedGrid(t, random, fleet.phones, fleet.kinds), sim.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			f, placed := newForecast(s.Proxy(), shortQueueMS), 0
			for s.Next() {
				job := s.Proxy().Offered()
				r := request{demand: demandOf(&job), nowMS: s.Proxy().NowMS(), withinMS: 500 * math.Exp(5*random.Float64()),
					cheapest: random.IntN(2) == 0, idleOnly: random.IntN(4) == 0}
				phone, gotMS := f.best(&r)
				costJ, latencyMS := plainBest(f, &r)
				if gotMS != latencyMS {
					t.Fatalf("%+v got %g ms, but a phone offers %g J and %g ms", r, gotMS, costJ, latencyMS)
				}
				if phone == sim.Hold {
					s.Decide(f.hold())
					continue
				}
				if c, l := plainBid(f, &r, phone); c != costJ || l != latencyMS {
					t.Fatalf("phone %d offers %g J and %g ms, and not %g and %g", phone, c, l, costJ, latencyMS)
				}
				s.Decide(f.assign(phone, &r))
				placed++
			}
			if s.Err() != nil || placed < fleet.phones {
				t.Errorf("%d jobs were placed; error %v", placed, s.Err())
			}
		})
	}
}

func TestKindsDrawnFromLawsDoNotGrowWithTheFleet(t *testing.T) {
	config := variedGrid(t, rand.New(rand.NewPCG(1, 2)), 3000, 3000)
	for i := range config.Phones {
		config.Phones[i].Link = nil
	}
	s, err := sim.Start(t.Context(), config, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	kinds := kindsOf(s.Proxy(), survey(s.Proxy()))
	if len(kinds) > 2*26 { // speeds that differ tenfold are 25 steps of a tenth, on batteries and on mains
		t.Errorf("there are %d kinds", len(kinds))
	}
	for _, k := range kinds {
		for _, phone := range k.phones {
			if ratio := k.msPerFLOP / msPerFLOP(config.Phones[phone].Device); math.Abs(ratio-1) > 0.05 {
				t.Fatalf("phone %d is taken to need %g of its time", phone, ratio)
			}
		}
	}
}

func samplePack(t *testing.T, name string) *traceformat.Pack {
	pack, err := ingest.OpenOne(ingest.SamplePrefix+name, ingest.Options{Samples: samples.Packs()})
	if err != nil {
		t.Fatal(err)
	}
	return pack
}
