package sim

import (
	"context"
	"errors"
)

// Run simulates the grid until every job has ended, or nothing more can happen.
// It builds the scheduler once.
func Run(ctx context.Context, config *Config, options Options) (*Result, error) {
	s, err := Start(ctx, config, options)
	if err != nil {
		return nil, err
	}
	return s.Finish()
}

// CountCompleted is [Run] for a caller who needs only the number of completed
// jobs. It keeps no latencies and measures no capacities, and so is lighter.
func CountCompleted(ctx context.Context, config *Config, options Options) (int, error) {
	s, err := Start(ctx, config, options)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	s.grid.classes = nil
	err = s.RunToEnd()
	return s.grid.states[Completed], err
}

// Simulate implements [Model].
func (c *Config) Simulate(ctx context.Context, options Options) (*Outcome, error) {
	result, err := Run(ctx, c, options)
	if err != nil {
		return nil, err
	}
	return result.Outcome(), nil
}

// A Simulation is a run that stops at each decision, so that its caller can
// make some or all of them:
//
//	for s.Next() {
//		s.Decide(choose(s.Proxy()))
//	}
//	result, err := s.Finish()
//
// It is not safe for concurrent use. End it with Finish or Close.
type Simulation struct {
	grid *grid
	// deciding is set from the time that Next offers a job until Decide.
	deciding bool
	over     bool
	closed   bool
}

// Start checks a grid, and returns its run at time 0. The config may lack a
// scheduler if the caller makes every decision. If it has one, that scheduler
// hears of jobs and ranks the victims of steals, whoever decides.
func Start(ctx context.Context, config *Config, options Options) (*Simulation, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	g := newGrid(ctx, config, options)
	if err := g.startScheduler(); err != nil {
		return nil, err
	}
	return &Simulation{grid: g}, nil
}

// Proxy returns the view of the run that its scheduler has.
func (s *Simulation) Proxy() *Proxy { return &s.grid.proxy }

// Next runs up to the next decision, at which [Proxy.Offered] is the job to
// place and some phone is available. It reports false once the run is over or
// has failed. Calling it again without a decision changes nothing.
func (s *Simulation) Next() bool {
	if !s.deciding && !s.over {
		s.deciding = s.grid.advance()
		s.over = !s.deciding
	}
	return s.deciding
}

// Suggest returns the decision of the config's scheduler, which may have chosen
// another job for it. Call it once after Next, since a scheduler counts on its
// decision being taken. If the scheduler fails, so does the run.
func (s *Simulation) Suggest() int {
	g := s.grid
	switch {
	case g.scheduler == nil:
		g.fail(errors.New("there is no scheduler"))
	case !s.deciding:
		g.fail(errors.New("the scheduler was asked while no job was on offer; call Next first"))
	default:
		choice, err := g.scheduler.Pick(g.jobs[g.inbox.offered])
		g.fail(err)
		return choice
	}
	return Hold
}

// Decide gives the job on offer to the phone with an index, or takes [Hold] or
// [Drop]. A choice that is not possible fails the run.
func (s *Simulation) Decide(choice int) {
	if !s.deciding {
		s.grid.fail(errors.New("a decision was made while no job was on offer; call Next first"))
		return
	}
	s.deciding = false
	s.grid.decide(choice)
}

// EnergySoFar returns what a phone has used until now. A real proxy does not
// know it, so it is for judging decisions and not for making them.
func (s *Simulation) EnergySoFar(index int) Energy {
	g := s.grid
	machine := g.nodes[index].machine // a copy, since an update changes the rounding of later ones
	if !g.inbox.closed {
		machine.Update(g.nowMS)
	}
	return g.nodes[index].Device.EnergyOf(machine.Accounts())
}

// Err returns the error that has failed the run, if there is one.
func (s *Simulation) Err() error { return s.grid.err }

// RunToEnd lets the config's scheduler make all the decisions that are left.
// Finish does this by itself. It serves callers who need no [Result].
func (s *Simulation) RunToEnd() error {
	for s.Next() {
		s.Decide(s.Suggest())
	}
	return s.grid.err
}

// Finish runs to the end, and returns the result.
func (s *Simulation) Finish() (*Result, error) {
	if s.closed {
		return nil, errors.New("the simulation has been finished or closed already")
	}
	if err := s.RunToEnd(); err != nil {
		s.Close()
		return nil, err
	}
	result, err := s.grid.result()
	if err != nil {
		s.Close()
		return nil, err
	}
	if err := s.end(result); err != nil {
		return nil, err
	}
	return result, nil
}

// Close gives the run up, and lets its scheduler free what it holds. After
// Finish it does nothing.
func (s *Simulation) Close() {
	s.end(nil) // a scheduler's complaint about a run that was given up is of no use
}

func (s *Simulation) end(result *Result) error {
	if s.closed {
		return nil
	}
	s.deciding, s.over, s.closed = false, true, true
	if ender, ok := s.grid.scheduler.(Ender); ok {
		return ender.End(result)
	}
	return nil
}
