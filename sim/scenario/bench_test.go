package scenario_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dewtrace/dewtrace/internal/sharedtest"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/scenario"
	"github.com/dewtrace/dewtrace/sim/scheduler"
)

func BenchmarkLoadDewSim(b *testing.B) {
	document, err := scenario.Read(sharedtest.Path(b, "dewsim/mvr2-short-stealing.cnf"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := new(scenario.Loader).Load(document); err != nil {
			b.Fatal(err)
		}
	}
}

// thesisGrid is the thesis's second fleet and its short jobs, times scale.
func thesisGrid(scale int, owner, settings string) string {
	return fmt.Sprintf(`
fleet:
  - {pack: "sample:a100", count: %d, owner: %[5]s}
  - {pack: "sample:viewpad", count: %[2]d, owner: %[5]s}
  - {pack: "sample:i5500", count: %[3]d, owner: %[5]s}
jobs: {count: %[4]d, mflop: {uniform: [3232.27, 9696.82]}, arrive_within: 50s, input_bytes: 1024, output_bytes: 4}
%[6]s`, 20*scale, 41*scale, 39*scale, 11608*scale, owner, settings)
}

func benchmarkRun(b *testing.B, name string, scale int, owner, settings string) {
	b.Run(name, func(b *testing.B) {
		loaded := mustLoad(b, thesisGrid(scale, owner, settings))
		b.ReportAllocs()
		for seed := uint64(0); b.Loop(); seed++ {
			if _, err := loaded.Simulate(b.Context(), sim.Options{Seed: seed}); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*11608*scale), "ns/job")
	})
}

func BenchmarkSchedulers(b *testing.B) {
	for _, name := range scheduler.Names() {
		benchmarkRun(b, name, 10, "none", "network: ideal\nscheduler: "+name)
	}
	benchmarkRun(b, "formula", 10, "none", "network: ideal\nrank: level * mflops / (jobs + 1)")
}

func BenchmarkRealism(b *testing.B) {
	benchmarkRun(b, "ideal", 10, "none", "network: ideal")
	benchmarkRun(b, "wifi", 10, "none", "network: wifi")
	benchmarkRun(b, "owners", 10, "falaki", "network: ideal")
	benchmarkRun(b, "wifi+owners", 10, "falaki", "network: wifi")
}

func BenchmarkScale(b *testing.B) {
	for _, settings := range []string{"network: ideal", "network: ideal\nsteal: worst-fixed", "steal: worst-fixed"} {
		for _, scale := range []int{1, 10, 100, 1000} {
			benchmarkRun(b, fmt.Sprintf("%s/%d", strings.Join(strings.Fields(settings), ""), 100*scale), scale, "none", "scheduler: jec\n"+settings)
		}
	}
}

// BenchmarkTypicalRuns is the mix that 'make pgo' profiles.
func BenchmarkTypicalRuns(b *testing.B) {
	benchmarkRun(b, "ideal", 10, "none", "network: ideal\nscheduler: e-seas")
	benchmarkRun(b, "stealing", 100, "none", "scheduler: jec\nsteal: worst-fixed")
	benchmarkRun(b, "capacity", 1, "none", "network: ideal\nscheduler: capacity")
	benchmarkRun(b, "min-min", 10, "none", "network: ideal\nscheduler: min-min")
	benchmarkRun(b, "pull", 1, "none", "network: ideal\nscheduler: pull")
	benchmarkRun(b, "owners", 10, "falaki", "requeue: true")
	for name, text := range map[string]string{
		"days": `
duration: 2d
fleet: [{pack: "sample:g6", count: 100, owner: falaki, plugged: ["23:00-07:00"], reserve_pct: 20}]
jobs: {period: 1s, mflop: {uniform: [3000, 9000]}, input_bytes: 1024}`,
		"stream": `
fleet: [{pack: "sample:g6", count: 2, owner: falaki}, {pack: "sample:a2lite", owner: falaki}]
jobs: {count: 50000, period: 150ms, deadline: 1s, time: {g6: 300ms, a2lite: 180ms}, input_bytes: 30000}`,
		"rosac": `
model: rosac
fleet: [{pack: "sample:a100", count: 500}]
tasks: [{class: n, count: 100, size: 1000000, spread: 10, flop: 200, input_bytes_per_unit: 1}]`,
		"mmr": `
model: mmr
phone: {pack: "sample:a100"}
nodes: [{count: 200, mflops: 800, setup: 20ms, bandwidth_mbps: 10}]
jobs: [{count: 500, arrive_every: 1s, mflop: 5000, input_bytes: 100000, chunks: 50}]`,
	} {
		b.Run(name, func(b *testing.B) {
			loaded := mustLoad(b, text)
			for b.Loop() {
				if _, err := loaded.Simulate(b.Context(), sim.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
