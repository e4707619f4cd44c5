package queue

// Standings are a [Tournament] for actors that come and go. The latest to come
// waits outside the tree. If it goes before another comes, as an idle phone does
// that is given a job at once, the tree is never touched.
type Standings struct {
	settled  Tournament
	newcomer Key
}

// NewStandings returns standings in which every actor is [Absent].
func NewStandings(actors int) Standings { return Standings{NewTournament(actors), Absent} }

// Set gives an actor a key, whose low bits are ignored.
func (s *Standings) Set(actor int, key Key) {
	isSettled := s.settled[len(s.settled)/2+actor] != Absent
	switch {
	case isSettled:
		s.settled.Set(actor, key)
	case s.newcomer == Absent || s.newcomer.Actor() == actor:
		s.newcomer = key.For(actor)
	case key != Absent:
		s.settled.Set(s.newcomer.Actor(), s.newcomer)
		s.newcomer = key.For(actor)
	}
}

// Least returns the least key, or [Absent].
func (s *Standings) Least() Key { return min(s.settled.Least(), s.newcomer) }

// Touch reads what setting an actor's key needs first, to bring it into the
// processor's cache. The result means nothing.
func (s *Standings) Touch(actor int) int64 {
	leaf := len(s.settled)/2 + actor
	return int64(s.settled[leaf] + s.settled[leaf/2] + s.settled[leaf/4])
}
