package scenario

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/dewtrace/dewtrace/sim"
)

// runWithStealRevenue is [sim.Run], with a second run without stealing beside it.
func runWithStealRevenue(ctx context.Context, config *sim.Config, options sim.Options) (*sim.Result, error) {
	var result *sim.Result
	var completedWithout int
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		result, err = sim.Run(ctx, config, options)
		return err
	})
	group.Go(func() (err error) {
		without := *config
		without.Stealing = sim.Stealing{}
		completedWithout, err = sim.CountCompleted(ctx, &without, sim.Options{Seed: options.Seed, Plain: options.Plain})
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	result.SetStealRevenue(completedWithout)
	return result, nil
}
