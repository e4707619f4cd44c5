package sim

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dewtrace/dewtrace/traceformat"
)

func TestJobsThatArriveTogetherKeepTheirOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, spanMS := range []int64{2, 2048, 2049, 50_000, dayMS, Never} {
		timesMS := []int64{0, spanMS - 1}
		for range 50 {
			timesMS = append(timesMS, random.Int64N(spanMS))
		}
		list, want := make([]traceformat.Job, 500), make([]JobID, 500)
		for row := range list {
			list[row] = traceformat.Job{ArrivalMS: timesMS[random.IntN(len(timesMS))], FLOP: int64(row)}
			want[row] = JobID(row)
		}
		slices.SortStableFunc(want, func(a, b JobID) int { return cmp.Compare(list[a].ArrivalMS, list[b].ArrivalMS) })

		got := inArrivalOrder(list, nil)
		for job, row := range want {
			if got.row(JobID(job)) != row || got.jobs[job] != list[row] {
				t.Fatalf("within %d ms, job %d is row %d, want row %d", spanMS, job, got.row(JobID(job)), row)
			}
		}
	}
}
