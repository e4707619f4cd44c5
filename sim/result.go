package sim

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dewtrace/dewtrace/sim/internal/phone"
	"github.com/dewtrace/dewtrace/traceformat"
)

// A Result is what came of one run of a phone grid.
type Result struct {
	Jobs int
	// Totals covers the whole fleet. Its States include the jobs that never left
	// the proxy, and so add up to Jobs.
	Totals
	Timeliness
	// Classes is nil if the grid has none.
	Classes []ClassResult
	// MakespanMS is when the last result reached the proxy. EndMS closes the
	// accounts of time and energy. It is the run's duration, or else when the
	// last job ended in any way.
	MakespanMS, EndMS int64
	Requeued          int
	// StealRevenue is the jobs completed beyond those of the same run without
	// stealing, for each job stolen. It takes a second run, so it is unknown
	// until [Result.SetStealRevenue].
	StealRevenue traceformat.Optional[float64]
	// Fairness is Jain's index of the share that each phone gave of the work that
	// it could have done until the run ended.
	Fairness traceformat.Optional[float64]
	// These three are the cost to owners, over the phones with a battery that
	// joined. A battery's use is the points by which its level fell, and the
	// spread is their standard deviation.
	MeanFlatMS, MeanBatteryUsePct, BatteryUseSpreadPct traceformat.Optional[float64]

	Phones    []PhoneResult
	Notes     []string
	Synthetic bool

	config        *Config
	log           *eventLog
	traces        Table
	series        []Series
	distributions []Distribution
}

// Totals are the results that add up over phones.
type Totals struct {
	Completed int
	States    [jobStates]int // by [JobState]
	Steals    int            // jobs stolen
	// WorkMFLOP is the size of the completed jobs. CapacityMFLOP is the work
	// that would be done by computing whenever a phone may, until it dies. If the
	// run has a duration, or the phone cannot die, it is until the run's end.
	WorkMFLOP, CapacityMFLOP float64
	Energy
	BusyMS, IdleMS int64 // in the grid, with and without a running job
	FlatMS         int64
	// DrainedPct is the points by which levels fell.
	DrainedPct float64
	// WaitedMS is the time from arrival to start, summed over Started jobs.
	WaitedMS float64
	Started  int
}

// A PhoneResult is one phone's part in a run.
type PhoneResult struct {
	Totals
	JoinedMS, LeftMS           int64 // [Never] if it did not
	StartLevelPct, EndLevelPct float64
	// CapacityInRunMFLOP is the part of its capacity that lies before the run's end.
	CapacityInRunMFLOP float64
}

// SetStealRevenue takes the number of jobs that the same run completes without
// stealing.
func (r *Result) SetStealRevenue(completedWithoutStealing int) {
	r.StealRevenue = Ratio(float64(r.Completed-completedWithoutStealing), float64(r.Steals))
}

// joined counts the phones that were in the grid at some time.
func (r *Result) joined() (count int) {
	for i := range r.Phones {
		if r.Phones[i].JoinedMS != Never {
			count++
		}
	}
	return count
}

func (t *Totals) add(other *Totals) {
	t.Completed += other.Completed
	t.Steals += other.Steals
	t.WorkMFLOP += other.WorkMFLOP
	t.CapacityMFLOP += other.CapacityMFLOP
	t.AddEnergy(other.Energy)
	t.BusyMS += other.BusyMS
	t.IdleMS += other.IdleMS
	t.FlatMS += other.FlatMS
	t.DrainedPct += other.DrainedPct
	t.WaitedMS += other.WaitedMS
	t.Started += other.Started
	for state, jobs := range other.States {
		t.States[state] += jobs
	}
}

func (g *grid) result() (*Result, error) {
	r := &Result{
		Jobs:       len(g.jobs),
		MakespanMS: g.makespanMS,
		EndMS:      g.endMS,
		Requeued:   g.inbox.requeued,
		Phones:     make([]PhoneResult, len(g.nodes)),
		config:     g.config,
		log:        g.log,
	}
	for i := range g.nodes {
		if err := g.ctx.Err(); err != nil {
			return nil, err
		}
		if err := g.fillPhoneResult(&r.Phones[i], &g.nodes[i]); err != nil {
			return nil, fmt.Errorf("phone %s: %w", g.name(i), err)
		}
		r.add(&r.Phones[i].Totals)
	}
	r.States = g.states
	r.Fairness = JainIndex(r.capacityShares)
	r.setCostToOwners()
	r.Timeliness = g.timeliness(0, len(g.classes))
	for i, class := range g.config.Classes {
		totals, timeliness := &g.classes[i], r.Timeliness
		if len(g.classes) > 1 {
			timeliness = g.timeliness(i, i+1)
		}
		r.Classes = append(r.Classes, ClassResult{Name: class.Name, Jobs: totals.jobs, Completed: totals.completed(), Timeliness: timeliness})
	}
	if g.course != nil {
		r.series = g.course.series(g.config, g.endMS)
		r.distributions = g.latencyDistributions()
	}
	provenance := ProvenanceOf(g.config.Phones)
	r.traces = provenance.Traces
	r.Notes = slices.Concat(g.notes, provenance.Notes)
	r.Synthetic = provenance.Synthetic
	return r, nil
}

func (r *Result) setCostToOwners() {
	var drainedPct []float64
	for i := range r.Phones {
		if !r.config.Phones[i].Device.Mains && r.Phones[i].JoinedMS != Never {
			drainedPct = append(drainedPct, r.Phones[i].DrainedPct)
		}
	}
	r.MeanFlatMS = Ratio(float64(r.FlatMS), float64(len(drainedPct)))
	if len(drainedPct) > 0 {
		r.MeanBatteryUsePct = traceformat.Some(stat.Mean(drainedPct, nil))
		// Rounding can make the variance of equal numbers just negative.
		r.BatteryUseSpreadPct = traceformat.Some(math.Sqrt(max(stat.PopVariance(drainedPct, nil), 0)))
	}
}

// capacityShares yields the share of its capacity that each phone gave.
func (r *Result) capacityShares(yield func(float64) bool) {
	for i := range r.Phones {
		p := &r.Phones[i]
		share := Ratio(p.WorkMFLOP, p.CapacityInRunMFLOP)
		if share.Known && p.JoinedMS != Never && !yield(share.Value) {
			return
		}
	}
}

func (g *grid) fillPhoneResult(r *PhoneResult, n *node) error {
	p, machine := &g.config.Phones[n.Index], &n.machine
	untilDeath := g.config.DurationMS == 0 && !p.lastsForEver()
	capacity, err := phone.MeasureCapacity(g.ctx, p.Spec(g.options.Seed, n.Index), g.endMS, untilDeath)
	if err != nil {
		return err
	}
	accounts := machine.Accounts()
	busyMS := machine.BusyMS(g.endMS)
	*r = PhoneResult{
		Totals: Totals{
			Completed:     int(n.totals.completed),
			Steals:        int(n.stolen),
			WorkMFLOP:     n.totals.workFLOP / 1e6,
			CapacityMFLOP: capacity.TotalMFLOP,
			Energy:        n.Device.EnergyOf(accounts),
			BusyMS:        busyMS,
			IdleMS:        machine.PresentMS(g.endMS) - busyMS,
			FlatMS:        accounts.FlatMS,
			DrainedPct:    accounts.DrainedPct,
			WaitedMS:      n.totals.waitedMS,
			Started:       int(n.totals.started),
		},
		JoinedMS:           machine.JoinedMS(),
		LeftMS:             machine.LeftMS(),
		StartLevelPct:      accounts.StartLevelPct,
		EndLevelPct:        machine.LevelPct(),
		CapacityInRunMFLOP: capacity.InRunMFLOP,
	}
	for state, jobs := range n.lost {
		r.States[state] = int(jobs)
	}
	r.States[Completed] = r.Completed
	return nil
}
