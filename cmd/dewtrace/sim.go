package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dewtrace/dewtrace/internal/atomicfile"
	"github.com/dewtrace/dewtrace/internal/cli"
	"github.com/dewtrace/dewtrace/internal/results"
	"github.com/dewtrace/dewtrace/internal/view/outcome"
	"github.com/dewtrace/dewtrace/internal/view/report"
	"github.com/dewtrace/dewtrace/internal/view/table"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/sweep"
)

type simFlags struct {
	scenarioFlags
	format  table.Format
	dir, db string
	pages   pageFlags
	run     int
	events  bool
	force   bool
}

func newSimCommand(stdout, stderr io.Writer) *cobra.Command {
	var flags simFlags
	command := &cobra.Command{
		Use:   "sim SCENARIO | FILE.db --run N",
		Short: "Simulate one scenario, or replay one run of a sweep",
		Long: `Simulate one scenario, written in YAML or in DewSim's .cnf. The smallest is:

  fleet: [{pack: "sample:a100", count: 10}]
  jobs: {count: 2000, mflop: {uniform: [3000, 9000]}}

Given a results database, it replays one of its runs with any of the outputs below.`,
		Example: `  dewtrace sim grid.yaml
  dewtrace sim grid.yaml --scheduler jec --steal worst-fixed -o results
  dewtrace sim grid.yaml --set fleet.owner=falaki --set jobs.count=5000 --html run.html
  dewtrace sim SEAS-2A100-shortJobs.cnf --format json
  dewtrace sim results.db --run 17 --html run.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return runSim(command.Context(), args[0], &flags, stdout, stderr)
		},
	}
	flags.add(command)
	cli.AddFormatFlag(command, &flags.format)
	addForceFlag(command, &flags.force)
	command.Flags().StringVarP(&flags.dir, "out", "o", "", "write CSV files of the jobs, devices and transfers into `DIR`")
	command.Flags().BoolVar(&flags.events, "events", false, "with -o or --db, write the event log too")
	command.Flags().StringVar(&flags.db, "db", "", "write the run, with its jobs, devices and transfers, to the results database `FILE`")
	command.Flags().IntVar(&flags.run, "run", 0, "replay the run with this `NUMBER` in the database's table runs")
	addPageFlags(command, &flags.pages)
	return command
}

func runSim(ctx context.Context, path string, flags *simFlags, stdout, stderr io.Writer) error {
	if flags.events && flags.dir == "" && flags.db == "" {
		return cli.UsageErrorf("--events needs a place to write to; add -o DIR or --db FILE")
	}
	open := flags.openScenario
	if flags.command.Flags().Changed("run") || results.IsDatabase(path) {
		open = flags.openStoredRun
	}
	one, err := open(ctx, path, stderr)
	if err != nil {
		return err
	}
	if one.db != nil {
		defer one.db.Close()
	}
	loaded, err := one.Load(0)
	if err != nil {
		return err
	}
	if err := flags.checkOutputs(append(one.moreInputs, results.InputPaths(one.Experiment, flags.ownProgram())...)); err != nil {
		return err
	}
	var prepared *results.Sweep
	if flags.db != "" {
		// The inputs are hashed before the run, in which a program may change its own.
		prepared, err = flags.prepare(ctx, one.Experiment)
		if err != nil {
			return err
		}
	}
	result, err := loaded.Simulate(ctx, sim.Options{
		Seed:   loaded.Seed,
		Series: flags.pages.wanted(),
		Detail: flags.dir != "" || flags.db != "",
		Events: flags.events,
	})
	if err != nil {
		return err
	}
	if one.db != nil {
		if err := one.db.CheckReplay(ctx, flags.run, result, programVersion()); err != nil {
			return err
		}
	}
	if err := flags.save(ctx, prepared, sweep.Result{Seed: loaded.Seed, Outcome: result}); err != nil {
		return err
	}
	if flags.pages.wanted() {
		if err := flags.pages.write(ctx, stderr, flags.force, report.RunPage(one.name, loaded.Seed, result)); err != nil {
			return err
		}
	}
	printNotes(stderr, result.Notes)
	return outcome.Write(stdout, result, flags.format)
}

// A singleRun is an experiment of one run.
type singleRun struct {
	*sweep.Experiment
	name string
	// db is set if the run is a stored one.
	db *results.DB
	// moreInputs are the files of its experiment's other runs.
	moreInputs []string
}

func (f *simFlags) openScenario(_ context.Context, path string, stderr io.Writer) (singleRun, error) {
	experiment, err := f.open(path)
	if err != nil {
		return singleRun{}, err
	}
	if experiment.Runs() > 1 {
		notef(stderr, "note: this is one run of the settings outside sweep; 'dewtrace sweep' runs the whole experiment")
	}
	return singleRun{Experiment: experiment.Single(), name: filepath.Base(path), moreInputs: experiment.PathsOnAxes()}, nil
}

func (f *simFlags) openStoredRun(ctx context.Context, path string, stderr io.Writer) (singleRun, error) {
	given := f.command.Flags().Changed
	if given("set") || given("scheduler") || given("steal") || given("seed") {
		return singleRun{}, cli.UsageErrorf("a stored run is replayed as it was; to change it, give sim the experiment's file")
	}
	if err := f.checkProgram(); err != nil {
		return singleRun{}, err
	}
	db, err := results.Open(ctx, path)
	if err != nil {
		return singleRun{}, err
	}
	if !given("run") && db.Runs() > 1 {
		db.Close()
		return singleRun{}, cli.UsageErrorf("%s has runs 0 to %d; choose one with --run", path, db.Runs()-1)
	}
	experiment, err := db.Replay(ctx, f.run, f.loader())
	if err != nil {
		db.Close()
		return singleRun{}, err
	}
	name := fmt.Sprintf("run %d of %s", f.run, filepath.Base(path))
	which := strings.TrimSuffix(fmt.Sprintf("repeat %d, %s", f.run%db.Repeats, db.Describe(f.run/db.Repeats)), ", ")
	notef(stderr, "replaying %s: %s", name, which)
	return singleRun{experiment, name + " (" + which + ")", db, db.InputPaths()}, nil
}

// checkOutputs refuses the outputs before the run, and above all one that is an input.
func (f *simFlags) checkOutputs(inputs []string) error {
	for _, output := range []string{f.dir, f.db} {
		if err := atomicfile.CheckNotInput(output, inputs...); err != nil {
			return err
		}
	}
	if f.dir != "" {
		if err := atomicfile.CheckDir(f.dir, f.force, f.dirEntries()...); err != nil {
			return err
		}
	}
	if f.db != "" {
		if err := atomicfile.CheckFile(f.db, f.force); err != nil {
			return err
		}
	}
	return f.pages.check(f.force, inputs...)
}

// dirEntries lists what this command line writes into the output folder, so that
// it can be run again with --force.
func (f *simFlags) dirEntries() []string {
	names := outcome.FileNames()
	for _, path := range []string{f.db, f.pages.htmlFile, f.pages.chartsDir} {
		if path != "" && atomicfile.SameFile(filepath.Dir(filepath.Clean(path)), f.dir) {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

// save writes whichever of the CSV files and the database were asked for.
func (f *simFlags) save(ctx context.Context, prepared *results.Sweep, result sweep.Result) error {
	if f.dir != "" {
		err := atomicfile.WriteDir(ctx, f.dir, f.force, f.dirEntries(), func(dir string) error { return outcome.WriteFiles(dir, result.Outcome) })
		if err != nil {
			return err
		}
	}
	if f.db == "" {
		return nil
	}
	prepared.Detail = true
	return results.Create(ctx, f.db, f.force, prepared.Header, result)
}
