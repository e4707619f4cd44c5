// Package queue keeps simulated time, and orders the events of every model.
//
// Time is whole milliseconds below [Never], and [After] adds a duration to it.
// A [Queue] holds the time of each actor's next event. It is built on a
// [Tournament], which finds the least of one key for each actor. [Standings]
// use one to rank phones. A [Log] keeps the events that are past.
package queue

import "math"

// Never is the time of an event that does not happen. It is about 557 years.
const Never int64 = 1<<(64-actorBits) - 1

// After returns the first whole millisecond that is at least durationMS after
// timeMS, or [Never]. A millionth of a millisecond is forgiven, so that rounding
// error cannot add a whole one to a duration that is exact on paper.
func After(timeMS int64, durationMS float64) int64 {
	if !(durationMS < float64(Never-timeMS)) {
		return Never
	}
	return timeMS + int64(math.Ceil(durationMS-1e-6))
}

// A Queue orders the events of a simulation. There are no ticks, and no events
// to cancel: each actor says when its next event is, and says so again
// whenever that changes. Simultaneous events go in the order of the actors.
type Queue struct{ times Tournament }

// New returns a queue for actors numbered from 0, at most [MaxActors] of them.
// None has an event yet.
func New(actors int) Queue { return Queue{NewTournament(actors)} }

// Set replaces the time of an actor's next event. [Never] or later removes it.
func (q Queue) Set(actor int, timeMS int64) {
	key := Absent
	if timeMS < Never {
		key = Key(timeMS) << actorBits
	}
	q.times.Set(actor, key)
}

// Next returns the earliest event without removing it. If there is none, the
// time is [Never].
func (q Queue) Next() (actor int, timeMS int64) {
	key := q.times.Least()
	return key.Actor(), int64(key >> actorBits)
}

// DueBy returns the actors whose events are at untilMS or before, in no order.
// It works in buffer, and returns at most half as many actors as fit there.
func (q Queue) DueBy(untilMS int64, buffer []int32) []int32 {
	return q.times.atMost(Key(untilMS)<<actorBits|actorMask, buffer)
}
