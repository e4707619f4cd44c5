package scheduler

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dewtrace/dewtrace/sim"
)

// Evolution is the settings of [Genetic]. Begin with [DefaultEvolution].
type Evolution struct {
	Population  int // the plans in each generation
	Generations int
	// Tournament is the number of plans that are drawn to find each parent.
	Tournament int
	// CrossoverRate is the chance that two parents mix their genes, and
	// MutationRate the chance that a child mutates.
	CrossoverRate, MutationRate float64
	Start                       Start
	// OnDemand sends a phone its next planned job only when it has no other.
	OnDemand bool
}

// Start is the plan with which an evolution begins, beside random ones.
type Start uint8

const (
	FromMinMin Start = iota
	FromMaxMin
	FromRandom // none but random ones
)

// DefaultEvolution returns the settings of DewSim's example, with a number of
// generations in place of its wall time.
func DefaultEvolution() Evolution {
	return Evolution{Population: 100, Generations: 300, Tournament: 10, CrossoverRate: 0.8, MutationRate: 0.15}
}

const (
	maxPopulation  = 10_000
	maxGenerations = 1_000_000
	// maxGenes bounds the population times the jobs of a batch, and so the memory.
	maxGenes = 20_000_000
)

// Validate reports the first setting that is out of range.
func (e *Evolution) Validate() error {
	isChance := func(p float64) bool { return p >= 0 && p <= 1 }
	switch {
	case e.Population < 2 || e.Population > maxPopulation:
		return fmt.Errorf("the population is %d; give 2 to %d", e.Population, maxPopulation)
	case e.Generations < 0 || e.Generations > maxGenerations:
		return fmt.Errorf("there are %d generations; give 0 to %d", e.Generations, maxGenerations)
	case e.Tournament < 1 || e.Tournament > maxPopulation:
		return fmt.Errorf("the tournament is of %d plans; give 1 to %d", e.Tournament, maxPopulation)
	case !isChance(e.CrossoverRate):
		return fmt.Errorf("the crossover rate is %g; give 0 to 1", e.CrossoverRate)
	case !isChance(e.MutationRate):
		return fmt.Errorf("the mutation rate is %g; give 0 to 1", e.MutationRate)
	}
	return nil
}

// Genetic is the genetic scheduler of DewSim's family. It evolves a plan for
// each batch, with a gene for each job: a phone, or none. A plan's fitness is
//
//	share of the jobs + share of the data
//
// whose transfers their phones can afford. The other jobs are dropped. The
// result follows from the run's seed, and planning takes no simulated time.
func Genetic(batching Batching, settings Evolution) sim.NewScheduler {
	return func(proxy *sim.Proxy) (sim.Scheduler, error) {
		if err := settings.Validate(); err != nil {
			return nil, err
		}
		b := newBatcher(proxy, batching)
		b.largestFirst = settings.Start == FromMaxMin
		if settings.OnDemand {
			b.kept = newKeptJobs(proxy)
		}
		random := rand.New(proxy.Random())
		b.improve = func(batch []data, plan []int32) error {
			if len(batch)*settings.Population > maxGenes {
				return fmt.Errorf("%d plans for a batch of %d jobs are over the limit of %d genes; give a smaller batch_size or population",
					settings.Population, len(batch), maxGenes)
			}
			return newBreeder(b.ledger, batch, settings, random).evolve(proxy.Context(), plan)
		}
		return b, nil
	}
}

type individual struct {
	genes   []int32 // a phone or nobody, for each job
	fitness float64
}

// A breeder evolves the plan of one batch.
type breeder struct {
	Evolution
	random   *rand.Rand
	jobs     []data
	totalKiB float64
	alleles  []int32 // nobody, and the available phones
	// These are by phone.
	prices           []price
	budgetsJ, spareJ []float64
}

func newBreeder(l *ledger, batch []data, settings Evolution, random *rand.Rand) *breeder {
	b := &breeder{Evolution: settings, random: random, jobs: batch, prices: l.prices}
	b.alleles = []int32{nobody}
	b.budgetsJ = make([]float64, len(l.prices))
	for phone := range b.budgetsJ {
		if account := &l.accounts[phone]; account.available {
			b.alleles = append(b.alleles, int32(phone))
			b.budgetsJ[phone] = account.budgetJ()
		}
	}
	b.spareJ = slices.Clone(b.budgetsJ)
	for _, job := range batch {
		b.totalKiB += job.kib()
	}
	return b
}

// evolve replaces a plan with the fittest that it finds.
func (b *breeder) evolve(ctx context.Context, plan []int32) error {
	parents, children := b.randomGeneration(), b.randomGeneration()
	if b.Start != FromRandom {
		copy(parents[0].genes, plan)
		b.rate(&parents[0])
	}
	for range b.Generations {
		if err := ctx.Err(); err != nil {
			return err
		}
		children[0].become(fittest(parents))
		for i := 1; i < len(children); i++ {
			b.breed(&children[i], parents)
		}
		parents, children = children, parents
	}
	copy(plan, fittest(parents).genes)
	return nil
}

func (b *breeder) randomGeneration() []individual {
	generation := make([]individual, b.Population)
	for i := range generation {
		genes := make([]int32, len(b.jobs))
		for job := range genes {
			genes[job] = b.randomGene()
		}
		generation[i].genes = genes
		b.rate(&generation[i])
	}
	return generation
}

func (b *breeder) randomGene() int32 { return b.alleles[b.random.IntN(len(b.alleles))] }

func fittest(generation []individual) *individual {
	best := &generation[0]
	for i := range generation {
		if generation[i].fitness > best.fitness {
			best = &generation[i]
		}
	}
	return best
}

func (x *individual) become(other *individual) {
	copy(x.genes, other.genes)
	x.fitness = other.fitness
}

// breed makes a child. As in deterministic crowding, a cross that is less fit
// than its parent gives way to it.
func (b *breeder) breed(child *individual, parents []individual) {
	parent := b.tournament(parents)
	child.become(parent)
	if b.random.Float64() < b.CrossoverRate {
		b.cross(child.genes, b.tournament(parents).genes)
		b.rate(child)
		if child.fitness < parent.fitness {
			child.become(parent)
		}
	}
	if b.random.Float64() < b.MutationRate {
		b.mutate(child.genes)
		b.rate(child)
	}
}

func (b *breeder) tournament(generation []individual) *individual {
	winner := &generation[b.random.IntN(len(generation))]
	for range b.Tournament - 1 {
		if rival := &generation[b.random.IntN(len(generation))]; rival.fitness > winner.fitness {
			winner = rival
		}
	}
	return winner
}

// cross is uniform crossover: each gene has an even chance of being the other's.
func (b *breeder) cross(genes, other []int32) {
	var coins uint64
	for i := range genes {
		if i%64 == 0 {
			coins = b.random.Uint64()
		}
		if genes[i] != other[i] && coins>>(i%64)&1 == 1 {
			genes[i] = other[i]
		}
	}
}

// mutate gives a random number of jobs a random gene.
func (b *breeder) mutate(genes []int32) {
	for range 1 + b.random.IntN(len(genes)) {
		genes[b.random.IntN(len(genes))] = b.randomGene()
	}
}

// rate works out a plan's fitness. It goes through the jobs in the order in
// which they would be sent, and takes each that its phone cannot afford out of
// the plan.
func (b *breeder) rate(x *individual) {
	jobs, kib := 0, 0.0
	for i, phone := range x.genes {
		if phone == nobody {
			continue
		}
		job := b.jobs[i]
		leftJ := b.spareJ[phone] - b.prices[phone].joules(job)
		if leftJ <= 0 {
			x.genes[i] = nobody
			continue
		}
		b.spareJ[phone] = leftJ
		jobs++
		kib += job.kib()
	}
	for _, phone := range x.genes {
		if phone != nobody {
			b.spareJ[phone] = b.budgetsJ[phone]
		}
	}
	x.fitness = float64(jobs) / float64(len(x.genes))
	if b.totalKiB > 0 {
		x.fitness += kib / b.totalKiB
	}
}
