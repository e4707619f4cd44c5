package sim

import (
	"fmt"
	"math"

	"github.com/dewtrace/dewtrace/sim/internal/queue"
	"github.com/dewtrace/dewtrace/traceformat"
)

// A Rule ranks phones. Ranks that agree to about ten digits are a tie, which
// goes to the phone listed first.
//
// A rank never goes stale. One that reads only its phone is worked out again
// when that phone changes, so a decision's cost grows with the logarithm of the
// fleet. One that asks the [Proxy] for the time, the job, another phone or a
// random number is worked out for the whole fleet at each decision.
type Rule struct {
	// Rank returns a phone's rank. Minus infinity rules the phone out. It may be
	// called any number of times, and should draw only from [Proxy.Random].
	Rank func(*View) float64
	// Local matters only for a ranking inside another scheduler. It promises
	// that Rank reads nothing of that scheduler's, except what changes when the
	// phone is picked. Without it, every decision ranks the whole fleet.
	Local bool
	// Decays keeps a rule fast that reads the time in one way. Where it reports
	// true, it promises that the phone's rank only falls as its present job runs
	// on, and depends only on that time, its level and its number of jobs.
	Decays func(*View) bool
}

// A Ranking is the scheduler that gives each job to the highest rank.
type Ranking struct {
	grid     *grid
	rule     Rule
	eligible func(*node) bool // nil for the available phones
	lowest   bool
	// readsProxy is set once a rank has read something that the watcher cannot see.
	readsProxy bool
	watcher    *Watcher
	ranks      queue.Standings
	// A rule that decays needs one of these.
	rankedMS []int64 // to find the highest
	decaying cohorts // to find the lowest
}

// Rank returns a ranking of the available phones.
func (p *Proxy) Rank(rule Rule) *Ranking { return p.grid.newRanking(rule, nil, false) }

func (g *grid) newRanking(rule Rule, eligible func(*node) bool, lowest bool) *Ranking {
	// Only the rankings for steals have an eligible, which may read a phone's queue.
	watcher := g.watch(eligible != nil)
	r := &Ranking{
		grid:     g,
		rule:     rule,
		eligible: eligible,
		lowest:   lowest,
		watcher:  watcher,
		ranks:    queue.NewStandings(len(g.nodes)),
	}
	if rule.Decays != nil && lowest {
		r.decaying = cohorts{}
	} else if rule.Decays != nil {
		r.rankedMS = make([]int64, len(g.nodes))
	}
	return r
}

// Rule implements [Ranker].
func (r *Ranking) Rule() Rule { return r.rule }

// Pick implements [Scheduler].
func (r *Ranking) Pick(traceformat.Job) (int, error) {
	first := r.first()
	if first == nil {
		return Hold, nil
	}
	// Being picked may change its rank, even if the job then goes elsewhere.
	r.watcher.add(first.Index)
	return first.Index, nil
}

// first returns the phone at the top, or nil if all are ruled out.
func (r *Ranking) first() *node {
	key := queue.Absent
	if r.rule.Local && !r.readsProxy {
		key = r.leastKept() // which may find out that a rank reads the proxy
	}
	// The plain mode drops that answer. It asks only so that a random rank makes
	// the same draws in both modes.
	if !r.rule.Local || r.readsProxy || r.grid.options.Plain {
		key = r.leastOfAll()
	}
	if key == queue.Absent {
		return nil
	}
	return &r.grid.nodes[key.Actor()]
}

// leastOfAll ranks every phone.
func (r *Ranking) leastOfAll() queue.Key {
	least := queue.Absent
	for i := range r.grid.nodes {
		least = min(least, r.key(&r.grid.nodes[i]).For(i))
	}
	return least
}

// leastKept ranks only the phones that have changed, or whose rank has decayed.
func (r *Ranking) leastKept() queue.Key {
	g := r.grid
	for _, index := range r.watcher.Changed() {
		n := &g.nodes[index]
		r.update(n)
		if r.decaying != nil && r.decays(n) {
			r.decaying.add(n)
		}
	}
	if r.decaying != nil {
		for n := range r.decaying.oldest(g.nodes, r.decays) {
			r.update(n)
		}
	}
	// An old rank that decays is an upper bound, so only the top needs checking.
	for r.rankedMS != nil && r.ranks.Least() != queue.Absent {
		top := &g.nodes[r.ranks.Least().Actor()]
		if r.rankedMS[top.Index] == g.nowMS || !r.rule.Decays(&top.View) {
			break
		}
		r.update(top)
	}
	return r.ranks.Least()
}

func (r *Ranking) update(n *node) {
	proxy := &r.grid.proxy
	proxy.wasRead = false
	r.ranks.Set(n.Index, r.key(n))
	if proxy.wasRead && (r.rule.Decays == nil || !r.rule.Decays(&n.View)) {
		r.readsProxy = true
	}
	if r.rankedMS != nil {
		r.rankedMS[n.Index] = r.grid.nowMS
	}
}

func (r *Ranking) includes(n *node) bool {
	if r.eligible == nil {
		return n.Available
	}
	return r.eligible(n)
}

func (r *Ranking) decays(n *node) bool { return r.includes(n) && r.rule.Decays(&n.View) }

// key returns a key that is least for the phone that should come first.
func (r *Ranking) key(n *node) queue.Key {
	if !r.includes(n) {
		return queue.Absent
	}
	rank := r.rule.Rank(&n.View)
	switch {
	case math.IsNaN(rank):
		r.failOnNaN(n)
		return queue.Absent
	case r.lowest:
		return queue.FloatKey(rank)
	case rank < -math.MaxFloat64:
		return queue.Absent
	}
	return queue.FloatKey(-rank)
}

func (r *Ranking) failOnNaN(n *node) {
	r.grid.fail(fmt.Errorf("the rank of %s is NaN at %d ms, with level %g and %d jobs; look for 0/0 in the rule",
		r.grid.name(n.Index), r.grid.nowMS, n.LevelPct, n.Jobs))
}
