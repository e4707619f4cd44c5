package scenario_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dewtrace/dewtrace/interleave"
	"github.com/dewtrace/dewtrace/internal/sharedtest"
	"github.com/dewtrace/dewtrace/samples"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/scenario"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/ingest"
)

func TestTheKeysOfDaysReachTheGrid(t *testing.T) {
	config := mustLoad(t, `
duration: 2d
start_time: "08:00"
shared_mbps: 50
delay: 5ms
fleet:
  - pack: sample:g6
    name: G6
    owner: {preset: heavy, asleep: "23:00-07:00"}
    plugged: ["23:00-07:00"]
    reserve_pct: 20
    join_at: 1h
    present: {for: {exponential: 40m}, away: 10m}
  - {mains: true, name: rpi, mflops: 250, idle_w: 2.7, busy_w: 6.4, bandwidth_mbps: 8, delay: 0}
jobs:
  - {name: Front camera, period: 1h, deadline: 1s, when_late: drop, time: {g6: 227ms, rpi: 400ms}}
  - {count: 2, mflop: 5, period: 90m}
`).Grid(1)
	phone, board := config.Phones[0], config.Phones[1]
	plugged, untilMS := phone.Plugs(1, 0).At(0)
	if plugged || untilMS != 14*3600_000 {
		t.Errorf("plugged: %t, until %d ms after joining at 09:00", plugged, untilMS)
	}
	for timeline, i := phone.Owner(1, 0), 0; i < 500; i++ {
		if state := timeline.Next(); state.LoadPct > 0 && state.TimeMS > 14*3600_000 && state.TimeMS < 22*3600_000 {
			t.Fatalf("a session begins at %d ms, in the night", state.TimeMS)
		}
	}
	wantNear(t, "reserve", phone.ReservePct, 20, 0)
	wantNear(t, "a stay", phone.Absences.StayMS.Mean(), 40*60_000, 0)
	wantNear(t, "the phone's delay", phone.Link.DelayMS, 5, 0)
	wantNear(t, "a megabyte to the board", board.Link.DurationMS(1e6), 1000, 1e-9)
	wantNear(t, "watts", board.Device.BusyW-board.Device.IdleW, 3.7, 1e-9)
	wantNear(t, "shared", config.SharedMbps, 50, 0)
	if c := config.Classes; c[0].Name != "front_camera" || c[0].TimesMS["G6"] != 227 || !c[0].DropWhenLate || c[0].DeadlineMS != 1000 || c[1].Name != "class2" {
		t.Errorf("the classes are %+v", c)
	}
	if len(config.Jobs) != 48+2 || !slices.Equal(config.ClassOf[:5], []uint8{0, 1, 0, 1, 0}) || config.Jobs[3].ArrivalMS != 90*60_000 {
		t.Errorf("%d jobs, of the classes %v", len(config.Jobs), config.ClassOf)
	}
}

func TestLawsAreDrawnForEachPhoneAndSeed(t *testing.T) {
	const fleet = "jobs: {count: 1, mflop: 1}\nfleet:\n- {pack: \"sample:a100\", count: 400, start_level_pct: {normal: [90, 20]}%s}"
	loaded := mustLoad(t, fmt.Sprintf(fleet, ", rssi_dbm: {uniform: [-90, -85]}, join_at: {exponential: 1m}"))
	phones, alone := loaded.Grid(1).Phones, mustLoad(t, fmt.Sprintf(fleet, "")).Grid(1).Phones
	var levels []float64
	var joinMS float64
	for i, p := range phones {
		levels = append(levels, p.StartLevelPct.Value)
		joinMS += float64(p.Presence[0].FromMS) / 400
		if p.StartLevelPct != alone[i].StartLevelPct {
			t.Fatal("one law changed the draws of another")
		}
		if ms := p.Link.MSFor100KiB; ms < sim.ModernWiFi(-85).MSFor100KiB || ms > sim.ModernWiFi(-90).MSFor100KiB {
			t.Fatalf("the link %+v is not between -90 and -85 dBm", p.Link)
		}
	}
	wantNear(t, "the mean time of joining", joinMS, 60_000, 9000)
	if slices.Min(levels) > 60 || slices.Max(levels) >= 100 {
		t.Errorf("the levels run from %g to %g", slices.Min(levels), slices.Max(levels))
	}
	if loaded.Grid(2).Phones[0].StartLevelPct == phones[0].StartLevelPct || loaded.Grid(1).Phones[0].StartLevelPct != phones[0].StartLevelPct {
		t.Error("the draws do not follow the seed")
	}
}

func TestTheDefaultMetricSuitsTheScenario(t *testing.T) {
	for jobs, key := range map[string]string{"": "completed", ", period: 1s": "latency_p95_ms", ", deadline: 1s": "on_time_pct"} {
		outcome, err := mustLoad(t, "fleet: [{mains: true, mflops: 1}]\njobs: {count: 3, mflop: 1"+jobs+"}").Simulate(t.Context(), sim.Options{})
		if err != nil || outcome.Metrics[1].Key != key {
			t.Errorf("with %q, got %v and error %v", jobs, outcome.Metrics[1], err)
		}
	}
}

func TestARealPersonDrivesAPhone(t *testing.T) {
	got, notes := simulate(t, mustLoad(t, fmt.Sprintf(`
duration: 30d
time_zone: Europe/Helsinki
fleet: [{pack: "sample:g6", owner: {sessions: %q}, plugged: {log: %q}}]
jobs: {count: 1, mflop: 1}`, sharedtest.Path(t, "logs/aware-screen.csv.gz"), sharedtest.Path(t, "logs/aware-battery.csv.gz"))))
	wantEveryKeyUsed(t, notes)
	// The person has about 50 hours of sessions, in which this phone draws 2 to 3.5 W.
	wantNear(t, "the owner's watts", got["owner_energy_j"]/(50*3600), 2.75, 0.75)
	if got["charged_j"] < 10*41_580 {
		t.Errorf("only %g J were charged in a month", got["charged_j"])
	}
}

func TestImpossibleDaysGetOneClearLine(t *testing.T) {
	for _, test := range []struct{ entry, jobs, message string }{
		{`pack: "sample:g6", plugged: ["25:00-07:00"]`, "", `1: "25:00`},
		{`pack: "sample:a100", plugged: always`, "", `1: pack sample:a100: pack "a100" has no screen-off charging curve at 0 % load`},
		{`pack: "sample:g6", reserve_pct: 120`, "", "1: reserve_pct is 120"},
		{`pack: "sample:g6", start_level_pct: {uniform: [20, 120]}`, "", "1: the law of start_level_pct lies outside 0 to 100"},
		{`pack: "sample:g6", rssi_dbm: {uniform: [50, 90]}`, "", "1: rssi_dbm is 70"},
		{`pack: "sample:g6", join_at: {uniform: [0, 10]}`, "", `1: "10" is not a duration`},
		{`pack: "sample:g6", present: {for: 1h}`, "", "1: away is missing"},
		{`pack: "sample:g6", present: {for: 1ms, away: 0}`, "", "1: a stay must be"},
		{`pack: "sample:g6", owner: {sessions: a.csv, asleep: "23:00-07:00"}`, "", "1: the log has the owner's sessions, so asleep"},
		{`mains: true, mflops: 1, busy_w: 5`, "", "1: give both idle_w and busy_w"},
		{`pack: "sample:g6"`, "time: {g7: 1s}", "2: time leaves out g6; it has g7"},
		{`pack: "sample:g6"`, "time: 1s, mflop: 1", "2: time takes the place of mflop"},
		{`pack: "sample:g6"`, "mflop: 1, when_late: drop", "2: jobs are to be dropped when late, but they have no deadline"},
		{`pack: "sample:g6"`, "mflop: 1, period: 1s, arrive_every: 1s", "2: jobs arrive either with a period or at random"},
	} {
		if test.jobs == "" {
			test.jobs = "mflop: 1"
		}
		text := fmt.Sprintf("fleet: [{%s}]\njobs: {count: 1, %s}", test.entry, test.jobs)
		if _, err := load(text); err == nil || !strings.HasPrefix(err.Error(), "grid.yaml:"+test.message) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, test.message)
		}
	}
}

func TestClassesDrawFromStreamsOfTheirOwn(t *testing.T) {
	const class = "{count: 1, mflop: {uniform: [1, 9]}}"
	jobs := mustLoad(t, "fleet: [{mains: true, mflops: 1}]\njobs: ["+class+", "+class+"]").Grid(1).Jobs
	alone := mustLoad(t, "fleet: [{mains: true, mflops: 1}]\njobs: "+class).Grid(1).Jobs
	if jobs[0] != alone[0] || jobs[1] == jobs[0] {
		t.Errorf("two classes drew %v, and the first alone %v", jobs, alone)
	}
}

func TestAnEntrysSpeedThrottlesAsThePacksDoes(t *testing.T) {
	phones := mustLoad(t, `
fleet: [{pack: "sample:a2lite"}, {pack: "sample:a2lite", mflops: 64}]
jobs: {count: 1, mflop: 1}`).Grid(1).Phones
	wantNear(t, "a tenth of the pack's 640 MFLOPS", phones[1].Device.MFLOPS, phones[0].Device.MFLOPS/10, 1e-9)
	wantNear(t, "the sustained share", phones[1].Device.MFLOPS/64, 0.5, 0.05)
}

func TestABandwidthKeepsTheRadiosPowerOrTheJoulesOf2013(t *testing.T) {
	for network, wantJ := range map[string]float64{"modern": 0.74592, "wifi": 0.0018648 * 1e6 / 1024} {
		link := mustLoad(t, "fleet: [{pack: \"sample:a100\"}]\njobs: {count: 1, mflop: 1}\nbandwidth_mbps: 8\nnetwork: "+network).Grid(1).Phones[0].Link
		wantNear(t, "a second's joules under "+network, link.Joules(1e6), wantJ, 1e-9)
	}
}

func TestTheStealRevenueIsAgainstTheSameRunWithoutStealing(t *testing.T) {
	const grid = `
fleet: [{pack: "sample:a100", count: 2}, {pack: "sample:i5500", count: 2}]
jobs: {count: 640, mflop: 6000}
scheduler: round-robin
`
	without, _ := simulate(t, mustLoad(t, grid))
	with, _ := simulate(t, mustLoad(t, grid+"steal: worst-fixed"))
	if with["completed"] <= without["completed"] {
		t.Fatal("stealing gained nothing")
	}
	wantNear(t, "revenue", with["steal_revenue"], (with["completed"]-without["completed"])/with["steals"], 0)
}

func TestALoaderReusesOnlyTheRightRunWithoutStealing(t *testing.T) {
	shared := &scenario.Loader{Samples: samples.Packs()}
	revenueOf := func(loader *scenario.Loader, text string) float64 {
		document, err := scenario.Parse(text, "grid.yaml")
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := loader.Load(document)
		if err != nil {
			t.Fatal(err)
		}
		metrics, _ := simulate(t, loaded)
		return metrics["steal_revenue"]
	}
	for _, other := range []string{"scheduler: round-robin", "scheduler: random", "scheduler: random\nseed: 2"} {
		for _, phones := range []int{2, 3} {
			for _, steal := range []string{"steal: worst-fixed", "steal: best-fixed\nsteal_jobs: 3", "steal: none", "steal: best-fixed"} {
				text := fmt.Sprintf(`
fleet: [{pack: "sample:a100", count: 2}, {pack: "sample:i5500", count: %d}]
jobs: {count: 640, mflop: {uniform: [3000, 9000]}}
%s
%s`, phones, other, steal)
				if got, want := revenueOf(shared, text), revenueOf(&scenario.Loader{Samples: samples.Packs()}, text); got != want {
					t.Errorf("the revenue is %g, but %g with a new loader, for%s", got, want, text)
				}
			}
		}
	}
}

func TestStoredOwnersRepeatTheirDaysAndTheirCharges(t *testing.T) {
	pack, err := ingest.OpenOne("sample:g6", ingest.Options{Samples: samples.Packs()})
	if err != nil {
		t.Fatal(err)
	}
	options := interleave.Options{Owners: 1, Seed: 1, Model: interleave.DefaultModel(), Duration: 24 * time.Hour,
		Plugged: []interleave.Span{{Until: 8 * 3600_000}}}
	options.Visit = func(_ int, owner *traceformat.Owner) error {
		pack.Owners = append(pack.Owners, owner)
		return nil
	}
	dir := t.TempDir()
	if _, err := interleave.Run(t.Context(), pack, options); err != nil {
		t.Fatal(err)
	}
	if err := pack.WriteDir(dir); err != nil {
		t.Fatal(err)
	}
	grid := fmt.Sprintf("fleet: [{pack: %q, owner: pack}]\njobs: {count: 1, mflop: 0}\nnetwork: ideal\nduration: ", dir)
	one, notes := simulate(t, mustLoad(t, grid+"1d\nstart_time: \"00:00\""))
	wantEveryKeyUsed(t, notes)
	three, _ := simulate(t, mustLoad(t, grid+"3d"))
	if one["owner_energy_j"] == 0 || three["charged_j"] == 0 {
		t.Fatalf("a day gave %v", one)
	}
	wantNear(t, "three days' sessions", three["owner_energy_j"], 3*one["owner_energy_j"], 1e-6*one["owner_energy_j"])
}
