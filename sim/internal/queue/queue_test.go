package queue

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQueueAgreesWithSearching(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, actors := range []int{1, 2, 5, 64, 100} {
		queue, times := New(actors), slices.Repeat([]int64{Never}, actors)
		for range 2000 {
			actor := r.IntN(actors)
			times[actor] = min(r.Int64N(20)*(Never/16), Never)
			queue.Set(actor, times[actor])
			got, gotMS := queue.Next()
			wantMS := slices.Min(times)
			if gotMS != wantMS || wantMS != Never && got != slices.Index(times, wantMS) {
				t.Fatalf("next is %d at %d, of %v", got, gotMS, times)
			}
		}
	}
}

func TestDueByListsTheEventsUpToATime(t *testing.T) {
	queue := New(6)
	for actor, timeMS := range []int64{30, 10, Never, 20, 21, 20} {
		queue.Set(actor, timeMS)
	}
	if due := queue.DueBy(20, make([]int32, 16)); !slices.Equal(due, []int32{1, 3, 5}) {
		t.Errorf("due by 20 ms: %v", due)
	}
}

func TestAfterRoundsUpButForgivesRoundingError(t *testing.T) {
	for durationMS, wantMS := range map[float64]int64{0: 10, 0.2: 11, 3 + 1e-9: 13, 1e300: Never} {
		if got := After(10, durationMS); got != wantMS {
			t.Errorf("%g ms after 10 is %d, want %d", durationMS, got, wantMS)
		}
	}
}

func TestStandingsAgreeWithSearching(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for _, actors := range []int{1, 2, 5, 100} {
		standings, keys := NewStandings(actors), slices.Repeat([]Key{Absent}, actors)
		for range 2000 {
			actor, key := r.IntN(actors), Absent
			if r.IntN(2) == 0 {
				key = FloatKey(float64(r.IntN(4)))
			}
			keys[actor] = key.For(actor)
			standings.Set(actor, key)
			if got := standings.Least(); got != slices.Min(keys) {
				t.Fatalf("the least is %x, of %x", got, keys)
			}
		}
	}
}
