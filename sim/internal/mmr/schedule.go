package mmr

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A candidate is a node as Algorithm 1 sees it for one job, in the paper's
// symbols and in milliseconds.
type candidate struct {
	node   *node
	a      float64 // to connect
	d      float64 // to compute a chunk
	bw     float64 // to send a chunk
	ds     float64 // the chunks that it holds
	weight float64
	chunks int // its share, once it is selected
}

// timeMS returns the time for a number of chunks, of which only those that the
// node lacks are sent (lines 38 and 39).
func (c *candidate) timeMS(chunks float64) float64 {
	return c.a + max(chunks-c.ds, 0)*c.bw + chunks*c.d
}

// totalTimeMS is the paper's equation 1: C chunks on n equal nodes.
func totalTimeMS(a, d, bw, chunks, n float64) float64 { return a*n + chunks/n*d + chunks/n*bw }

// optimalParallelism is the paper's equation 3: the n at which equation 1 is least.
func optimalParallelism(a, d, bw, chunks float64) float64 { return math.Sqrt(chunks * (d + bw) / a) }

// means keeps the mean a, d and bw of the candidates added so far.
type means struct{ a, d, bw, n float64 }

func (m *means) add(c *candidate) {
	m.a, m.d, m.bw, m.n = m.a+c.a, m.d+c.d, m.bw+c.bw, m.n+1
}

func (m *means) values() (a, d, bw float64) { return m.a / m.n, m.d / m.n, m.bw / m.n }

// schedule is the paper's Algorithm 1. It reorders the candidates, and returns
// those selected, each with at least one chunk. A count above 0 replaces the
// number of nodes that it would pick.
func schedule(candidates []candidate, chunks, count int) []candidate {
	evenShare := rank(candidates, float64(chunks))
	if count == 0 {
		count = bestCount(candidates, float64(chunks))
	}
	count = min(count, len(candidates), chunks)
	share(candidates[:count], chunks)
	selected := preferHolders(candidates, count)
	// The paper ends with the selection. Its weights ignore the chunks held, so
	// they would starve the very nodes that were just moved up for holding them.
	for i := range selected {
		selected[i].weight = 1 / selected[i].timeMS(evenShare)
	}
	share(selected, chunks)
	return slices.DeleteFunc(selected, func(c candidate) bool { return c.chunks == 0 })
}

// rank sorts the candidates by weight (lines 7 to 13), and returns C/op_n.
func rank(candidates []candidate, chunks float64) (evenShare float64) {
	var all means
	for i := range candidates {
		all.add(&candidates[i])
	}
	n := all.n // where connecting is free, equation 3 has no bound
	if a, d, bw := all.values(); a > 0 {
		n = optimalParallelism(a, d, bw, chunks)
	}
	evenShare = chunks / n
	for i := range candidates {
		c := &candidates[i]
		c.weight = 1 / (c.a + c.d*evenShare + c.bw*evenShare)
	}
	sort.Sort(heaviestFirst(candidates))
	return evenShare
}

// heaviestFirst compares candidates in place. [slices.SortFunc] would copy both for
// each comparison, which can be most of a run's time.
type heaviestFirst []candidate

func (c heaviestFirst) Len() int      { return len(c) }
func (c heaviestFirst) Swap(i, j int) { c[i], c[j] = c[j], c[i] }

func (c heaviestFirst) Less(i, j int) bool {
	if c[i].weight != c[j].weight {
		return c[i].weight > c[j].weight
	}
	return c[i].node.id < c[j].node.id
}

// bestCount adds one node at a time, and counts those that lower equation 1 for
// their means (lines 14 to 28).
func bestCount(ranked []candidate, chunks float64) (count int) {
	var first means
	bestMS := math.Inf(1)
	for i := range ranked {
		first.add(&ranked[i])
		a, d, bw := first.values()
		if timeMS := totalTimeMS(a, d, bw, chunks, first.n); timeMS <= bestMS {
			bestMS, count = timeMS, count+1
		}
	}
	return count
}

// share divides the chunks in proportion to weight (line 30). The odd chunks go
// to the largest remainders.
func share(selected []candidate, chunks int) {
	var sum float64
	for i := range selected {
		sum += selected[i].weight
	}
	exact := func(c *candidate) float64 { return c.weight / sum * float64(chunks) }
	odd, byRemainder := chunks, make([]*candidate, len(selected))
	for i := range selected {
		c := &selected[i]
		c.chunks, byRemainder[i] = int(exact(c)), c
		odd -= c.chunks
	}
	remainder := func(c *candidate) float64 { return exact(c) - float64(c.chunks) }
	slices.SortStableFunc(byRemainder, func(x, y *candidate) int { return cmp.Compare(remainder(y), remainder(x)) })
	for _, c := range byRemainder[:odd] {
		c.chunks++
	}
}

// preferHolders returns the first count nodes, after moving each node that holds
// chunks ahead of the first node whose share it would do sooner (lines 32 to 47).
func preferHolders(ranked []candidate, count int) []candidate {
	var holders []int
	for i := range ranked {
		if ranked[i].ds > 0 {
			holders = append(holders, i)
		}
	}
	slices.SortStableFunc(holders, func(i, j int) int { return cmp.Compare(ranked[j].ds, ranked[i].ds) })
	selected, taken := make([]candidate, 0, count), make([]bool, len(ranked))
	for j := 0; len(selected) < count; {
		for len(holders) > 0 && taken[holders[0]] {
			holders = holders[1:]
		}
		for taken[j] {
			j++
		}
		next, chunks := j, float64(ranked[j].chunks)
		if len(holders) > 0 && ranked[holders[0]].timeMS(chunks) < ranked[j].timeMS(chunks) {
			next = holders[0]
		}
		selected, taken[next] = append(selected, ranked[next]), true
	}
	return selected
}
