package scenario

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dewtrace/dewtrace/internal/spec"
	"github.com/dewtrace/dewtrace/sim"
)

// The steal revenue compares a run with its baseline: the same run without stealing.

// A baseline names such a run by its scenario's other settings, and its seed.
type baseline struct {
	settings spec.Fingerprint
	seed     uint64
}

// baselines remembers how many jobs each baseline completed, so that a sweep over
// the ways to steal runs it only once. A run with steal: none counts as one.
type baselines struct {
	mu        sync.Mutex
	completed map[baseline]int
}

// maxBaselines keeps that memory to about a megabyte.
const maxBaselines = 10_000

func (b *baselines) find(key baseline) (completed int, known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	completed, known = b.completed[key]
	return completed, known
}

func (b *baselines) add(key baseline, completed int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.completed == nil || len(b.completed) == maxBaselines {
		b.completed = map[baseline]int{}
	}
	b.completed[key] = completed
}

// runWithStealRevenue is [sim.Run], which also gives a run that steals its revenue.
func (m *gridModel) runWithStealRevenue(ctx context.Context, config *sim.Config, options sim.Options) (*sim.Result, error) {
	key := baseline{m.settingsButStealing, options.Seed}
	if config.Stealing.Victim == sim.NoStealing {
		result, err := sim.Run(ctx, config, options)
		if err == nil {
			m.baselines.add(key, result.Completed)
		}
		return result, err
	}

	group, ctx := errgroup.WithContext(ctx)
	var result *sim.Result
	group.Go(func() (err error) {
		result, err = sim.Run(ctx, config, options)
		return err
	})
	completed, known := m.baselines.find(key)
	if !known || options.Plain {
		group.Go(func() (err error) {
			without := *config
			without.Stealing = sim.Stealing{}
			completed, err = sim.CountCompleted(ctx, &without, sim.Options{Seed: options.Seed, Plain: options.Plain})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	m.baselines.add(key, completed)
	result.SetStealRevenue(completed)
	return result, nil
}
