package queue

import (
	"math"
	"math/bits"
)

// MaxActors is the most actors in a [Queue] or a [Tournament].
const MaxActors = 1 << actorBits

const (
	actorBits = 20
	actorMask = MaxActors - 1
)

// A Key holds a value in its high bits and an actor's number in its low bits.
// One integer comparison thus orders by value, and gives ties to the lower number.
type Key uint64

// Absent is the key of an actor that takes no part.
const Absent Key = math.MaxUint64

// FloatKey returns a key that rises with x, and keeps all of its digits. [Key.For]
// then drops the last, so that values which agree to about ten digits tie. That
// rounds to nearest, so a round number does not sit between two keys.
func FloatKey(x float64) Key {
	raw := math.Float64bits(x + 0) // adding 0 turns -0 into 0
	ordered := raw ^ (uint64(int64(raw)>>63) | 1<<63)
	return Key(ordered + MaxActors/2)
}

// For returns the key with an actor's number in its low bits. [Absent] stays so.
func (k Key) For(actor int) Key {
	if k == Absent {
		return Absent
	}
	return k&^actorMask | Key(actor)
}

// Actor returns the number of the key's actor.
func (k Key) Actor() int { return int(k & actorMask) }

// A Tournament finds the least of one key for each actor. It is a binary tree
// in which each node holds the lesser of its two children. Unlike a heap, an
// update does not branch on its comparisons and knows all its addresses in
// advance, which matters at 100,000 actors.
type Tournament []Key

// NewTournament returns a tournament in which every actor is [Absent].
func NewTournament(actors int) Tournament {
	t := make(Tournament, 2<<bits.Len(uint(max(actors, 1)-1)))
	for i := range t {
		t[i] = Absent
	}
	return t
}

// Set gives an actor a key, whose low bits are ignored.
func (t Tournament) Set(actor int, key Key) {
	key = key.For(actor)
	for i := len(t)/2 + actor; t[i] != key; i >>= 1 {
		t[i] = key
		if i == 1 {
			return
		}
		key = min(key, t[i^1])
	}
}

// Least returns the least key, or [Absent].
func (t Tournament) Least() Key { return t[1] }

// atMost returns the actors whose keys are at most limit, or as many of them as
// fit in half of buffer. It descends a level at a time, so that its reads overlap.
func (t Tournament) atMost(limit Key, buffer []int32) []int32 {
	leaves := int32(len(t) / 2)
	nodes, next := append(buffer[:0], 1), buffer[len(buffer)/2:]
	for first := int32(1); first < leaves; first *= 2 {
		next = next[:len(buffer)/2]
		n := 0
		for _, node := range nodes {
			if n+2 > len(next) {
				break
			}
			next[n] = 2 * node
			if t[2*node] <= limit {
				n++
			}
			next[n] = 2*node + 1
			if t[2*node+1] <= limit {
				n++
			}
		}
		nodes, next = next[:n], nodes
	}
	for i := range nodes {
		nodes[i] -= leaves
	}
	return nodes
}
