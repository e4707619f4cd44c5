package results_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dewtrace/dewtrace/internal/results"
)

// testdata/v1.db must never be written again: it stands for users' files.
func TestVersion1OpensWhole(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "merged.db")
	must(results.Merge(ctx, path, false, []string{"testdata/v1.db"}))
	for _, path := range []string{"testdata/v1.db", path} {
		db := must(results.Open(ctx, path))
		defer db.Close()
		contents := must(db.Results(ctx))
		groups := slices.Collect(must(db.Breakdown(ctx, []int{1}))[1].Rows)
		series := must(db.Series(ctx, []int{1}))[1]
		got := fmt.Sprintln(db.File, db.Model, db.Detail, db.Repeats, db.Axes[0].Values[1].Label, db.Inputs[0].Name, db.Comparisons[0].Title,
			must(db.Count(ctx)), contents.Synthetic, len(contents.Metrics), contents.States[0].Key, len(contents.Notes),
			must(db.Values(ctx, "completed")), groups[0][0].Text, series[0].Title, slices.Max(series[0].Values))
		const want = "v1.yaml grid true 2 three sample:a100 Fixture 4 true 18 state_completed 1 [[2 2 3 3]] a100 Completed jobs 3\n"
		if got != want {
			t.Errorf("%s:\ngot  %swant %s", path, got, want)
		}
	}
}

func TestADatabaseBeforeItsFirstRunCountsNone(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "empty.db")
	if err := results.Create(ctx, path, false, prepare(manyRuns).Header); err != nil {
		t.Fatal(err)
	}
	db := must(results.Open(ctx, path))
	defer db.Close()
	if runs, err := db.Count(ctx); runs != 0 || err != nil {
		t.Errorf("counted %d runs, with error %v", runs, err)
	}
}

const manyRuns = `{fleet: [{pack: "sample:a100"}], jobs: {count: 3, mflop: 1}, repeats: 5000}`

func TestInterruptedSweepKeepsItsRunsAndDoesNotMerge(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.db")
	first := interrupted(t, prepare(manyRuns), path, false)
	_, err := results.Merge(t.Context(), path+".merged", false, []string{path})
	wantError(t, err, fmt.Sprintf("unfinished, with %d of 5000", first.New))
	second := must(prepare(manyRuns).Run(t.Context(), path, results.Options{}))
	if second.Old != first.New || first.New+second.New != 5000 {
		t.Errorf("%+v and then %+v, of 5000", first, second)
	}
}

// interrupted stops a sweep once it has stored some runs.
func interrupted(t *testing.T, s *results.Sweep, path string, force bool) results.Tally {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	tally, err := s.Run(ctx, path, results.Options{Workers: 1, Force: force, Progress: func(tally results.Tally) {
		if tally.New > 0 {
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the interruption", err)
	}
	return tally
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestForceKeepsTheOldResultsUntilTheNewAreDone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.db")
	must(prepare(manyRuns, "repeats=2").Run(t.Context(), path, results.Options{}))
	old := must(os.ReadFile(path))
	first := interrupted(t, prepare(manyRuns, "seed=2"), path, true)
	if !slices.Equal(must(os.ReadFile(path)), old) || first.Path != path+".unfinished" {
		t.Fatalf("the old results have changed, or the new ones are not beside them: %+v", first)
	}
	second := must(prepare(manyRuns, "seed=3", "repeats=3").Run(t.Context(), path, results.Options{Force: true}))
	if got := dump(t, path)["runs"]; second.Path != path || len(got) != 1+3 {
		t.Errorf("%+v, with the rows %q", second, got)
	}
	if left := must(filepath.Glob(path + "?*")); !slices.Equal(left, []string{first.Path}) {
		t.Errorf("beside the results are %q, want only the interrupted sweep's", left)
	}
}

func TestFileCutShortIsRefused(t *testing.T) {
	whole, path := must(os.ReadFile("testdata/v1.db")), filepath.Join(t.TempDir(), "cut.db")
	for size := 0; size < len(whole)-4096; size += 3001 {
		if err := os.WriteFile(path, whole[:size], 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := results.Open(t.Context(), path); err == nil || !strings.HasPrefix(err.Error(), path+" is ") {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
	}
}

func benchmarkSweep(b *testing.B, text string) {
	for b.Loop() {
		must(prepare(text).Run(b.Context(), filepath.Join(b.TempDir(), "r.db"), results.Options{}))
	}
}

// Its runs are so small that it measures what a sweep adds to them.
func BenchmarkOverheadOf5000Runs(b *testing.B) { benchmarkSweep(b, manyRuns) }

func Benchmark1000RunsOfThePapersSize(b *testing.B) {
	benchmarkSweep(b, `
fleet: [{pack: "sample:a100", count: 20}, {pack: "sample:viewpad", count: 41}, {pack: "sample:i5500", count: 39}]
jobs: {count: 11608, mflop: {uniform: [3232.27, 9696.82]}, arrive_within: 50s, input_bytes: 1024, output_bytes: 4}
repeats: 250
sweep: {scheduler: [e-seas, jec], steal: [none, worst-fixed]}`)
}

func TestAMisspeltColumnIsNamed(t *testing.T) {
	db := must(results.Open(t.Context(), "testdata/v1.db"))
	defer db.Close()
	_, err := db.Values(t.Context(), "complete")
	wantError(t, err, `no column "complete"; choose from "run"`)
}
