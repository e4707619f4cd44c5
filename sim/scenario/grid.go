package scenario

import (
	"context"
	"slices"

	"github.com/dewtrace/dewtrace/internal/spec"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/scheduler"
)

// gridSettings are the keys of a phone grid. Those left out keep the default,
// or what the DewSim scenario says.
type gridSettings struct {
	DewSim            string                      `yaml:"dewsim"`
	Fleet             []spec.Group                `yaml:"fleet"`
	Jobs              spec.OneOrMany[jobSettings] `yaml:"jobs"`
	schedulerSettings `yaml:",inline"`
	Requeue           bool `yaml:"requeue"`

	Network       *spec.Network `yaml:"network"`
	BandwidthMbps float64       `yaml:"bandwidth_mbps"`
	Delay         spec.Duration `yaml:"delay"`
	SharedMbps    float64       `yaml:"shared_mbps"`

	Duration   spec.Duration `yaml:"duration"`
	spec.Clock `yaml:",inline"`
}

// A gridModel is a phone grid whose jobs and phones may depend on the seed.
type gridModel struct {
	// config has the typical phones, and jobs only if a DewSim scenario gave them.
	config sim.Config
	fleet  *spec.Fleet // nil for a DewSim scenario
	lists  []jobList   // by class
	notes  []string
	// skipStealRevenue saves the second run, without stealing.
	skipStealRevenue    bool
	baselines           *baselines
	settingsButStealing spec.Fingerprint

	schedulerName string
	scheduling    scheduler.Settings
	// hasProgram is set if a program can stand in for a DewSim scenario's remote agent.
	hasProgram bool
}

// Grid returns the phone grid that the scenario describes, with its jobs and
// phones drawn for a seed, for [sim.Start]. It returns nil for another model.
// The config is the caller's, but the slices in it are shared.
func (s *Scenario) Grid(seed uint64) *sim.Config {
	m, isGrid := s.Model.(*gridModel)
	if !isGrid {
		return nil
	}
	return m.draw(seed)
}

func (m *gridModel) draw(seed uint64) *sim.Config {
	config := m.config
	m.drawJobs(&config, seed)
	if m.fleet != nil {
		config.Phones = m.fleet.Phones(seed)
	}
	return &config
}

func (m *gridModel) Simulate(ctx context.Context, options sim.Options) (*sim.Outcome, error) {
	run := m.runWithStealRevenue
	if m.skipStealRevenue {
		run = sim.Run
	}
	result, err := run(ctx, m.draw(options.Seed), options)
	if err != nil {
		return nil, err
	}
	outcome := result.Outcome()
	outcome.Notes = slices.Concat(m.notes, outcome.Notes)
	return outcome, nil
}

func (l *Loader) loadGrid(d *spec.Document, in *spec.Inputs) (sim.Model, error) {
	keys := d.Keys()
	if keys.Has("dewsim") && keys.Has("fleet") {
		return nil, keys.Errorf("fleet", "the DewSim scenario has the fleet, which cannot be changed from outside; edit its nodes, or write the fleet in YAML without dewsim")
	}
	var s gridSettings
	if err := spec.Decode(d, &s); err != nil {
		return nil, err
	}
	if err := s.check(keys); err != nil {
		return nil, err
	}
	if s.Rank != "" && s.Scheduler == "" {
		s.Scheduler = RankScheduler
	}
	m := &gridModel{config: sim.Config{Requeue: s.Requeue, SharedMbps: s.SharedMbps, DurationMS: s.Duration.MS()}}
	m.baselines = &l.baselines
	m.settingsButStealing = d.Without("steal", "steal_jobs").Fingerprint()
	m.hasProgram = l.own(ProgramScheduler) != nil
	m.scheduling.Evolution = scheduler.DefaultEvolution()
	if err := m.setFleet(d, in, &s); err != nil {
		return nil, err
	}
	if err := m.setJobs(d, in, s.Jobs); err != nil {
		return nil, err
	}
	if err := m.setStealing(d, &s); err != nil {
		return nil, err
	}
	if err := l.setScheduler(m, d, &s); err != nil {
		return nil, err
	}
	m.noteUnusedFleetKeys(keys, &s)
	if err := m.validate(); err != nil {
		return nil, d.Errorf("", "%w", err)
	}
	return m, nil
}

func (s *gridSettings) check(keys spec.Keys) error {
	switch {
	case s.DewSim == "" && len(s.Jobs.Items) == 0:
		return keys.Errorf("jobs", "there are no jobs; add, say, jobs: {count: 1000, mflop: 5000}")
	case keys.Has("duration") && s.Duration.MS() == 0:
		return keys.Errorf("duration", "duration is 0; give a longer one, or leave it out to end with the last job")
	case s.Duration.MS() > sim.MaxDays*24*3600*1000:
		return keys.Errorf("duration", "duration is over the limit of %dd", sim.MaxDays)
	}
	if err := keys.Bandwidth(s.BandwidthMbps); err != nil {
		return err
	}
	return keys.Range("shared_mbps", s.SharedMbps, 1e-6, 1e9)
}

func (m *gridModel) setFleet(d *spec.Document, in *spec.Inputs, s *gridSettings) error {
	if s.DewSim != "" {
		return m.loadDewSim(d, in, s)
	}
	surroundings := spec.Surroundings{BandwidthMbps: s.BandwidthMbps, DelayMS: s.Delay.FractionalMS(), Clock: s.Clock}
	if s.Network != nil {
		surroundings.Network = *s.Network
	}
	fleet, err := in.DrawnFleet(d, s.Fleet, surroundings)
	if err != nil {
		return err
	}
	m.fleet = fleet
	m.config.Phones = fleet.Typical
	return nil
}

// validate checks what does not depend on the seed. Each run checks the rest.
func (m *gridModel) validate() error {
	config := m.config
	if len(m.lists) == 1 {
		config.Jobs = m.lists[0].read
	} else if len(m.lists) > 1 {
		config.Jobs, config.ClassOf = nil, []uint8{}
	}
	return config.Validate()
}
