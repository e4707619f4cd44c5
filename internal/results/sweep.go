package results

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dewtrace/dewtrace/internal/atomicfile"
	"github.com/dewtrace/dewtrace/internal/remedy"
	"github.com/dewtrace/dewtrace/sim/scenario"
	"github.com/dewtrace/dewtrace/sim/sweep"
)

// A Sweep is an experiment that has been checked, and is ready to run into a
// database. Its Shard and Detail may be changed before that.
type Sweep struct {
	Header
	experiment *sweep.Experiment
	program    []programFile
}

// Prepare checks every point of an experiment and hashes its inputs. Version is dewtrace's.
func Prepare(ctx context.Context, e *sweep.Experiment, program Program, version string) (*Sweep, error) {
	s := &Sweep{experiment: e, program: program.files()}
	var programInputs []*scenario.Input
	for _, file := range s.program {
		programInputs = append(programInputs, file.Reading)
	}
	source, err := e.Prepare(ctx, programInputs...)
	if err != nil {
		return nil, err
	}
	s.Header = Header{Source: source, Design: e.Design, Comparisons: e.Comparisons, Shard: sweep.Whole(),
		Program: program.Command, Version: version, Format: FormatVersion}
	return s, nil
}

// InputPaths lists every file and folder that an experiment and its program read.
func InputPaths(e *sweep.Experiment, program Program) []string {
	paths := e.Paths()
	for _, file := range program.files() {
		paths = append(paths, file.Path)
	}
	return paths
}

// checkOutput refuses a path that is an input, or that cannot take a database.
func (s *Sweep) checkOutput(path string) error {
	inputs := slices.Concat(s.experiment.Paths(), s.Paths())
	if err := atomicfile.CheckNotInput(path, inputs...); err != nil {
		return err
	}
	return atomicfile.CheckFile(path, true)
}

// Options say how to run a [Sweep].
type Options struct {
	// Workers is the number of runs at once. The default is one for each core.
	Workers int
	// Force starts afresh. A file that is at the path stays there until all the
	// new runs are done.
	Force bool
	// Progress, if set, is called at the start and after each batch is on disk.
	Progress func(Tally)
}

// A Tally says how far a sweep has come.
type Tally struct {
	// Path is the database that holds the runs.
	Path string
	// Old runs were there at the start, New ones have been added, and Total is
	// the number that belong there.
	Old, New, Total int
	// Renumbered is set if the experiment has grown so that old runs have new numbers.
	Renumbered bool
}

// Run adds to the database at path the runs that it lacks. It starts a new
// database, resumes an unfinished one, or extends one that has fewer repeats or
// values. The tally holds even after an error.
func (s *Sweep) Run(ctx context.Context, path string, options Options) (Tally, error) {
	if err := s.checkOutput(path); err != nil {
		return Tally{}, err
	}
	if !options.Force || !exists(path) {
		return s.runInto(ctx, path, options)
	}
	tally, err := s.runInto(ctx, unfinishedPath(path), options)
	if err != nil {
		return tally, err
	}
	// The runs are all done, so Ctrl-C must not discard them now.
	err = publish(context.WithoutCancel(ctx), path, true, func(staged string) error { return os.Rename(tally.Path, staged) })
	if err == nil {
		tally.Path = path
	}
	return tally, err
}

// unfinishedPath returns a free name beside the file that a sweep will replace.
func unfinishedPath(path string) string {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		path, _ = filepath.EvalSymlinks(path) // a rename cannot leave the file system
	}
	unfinished := path + ".unfinished"
	for n := 2; exists(unfinished); n++ {
		unfinished = fmt.Sprint(path, ".unfinished-", n)
	}
	return unfinished
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (s *Sweep) runInto(ctx context.Context, path string, options Options) (Tally, error) {
	isNew := !exists(path)
	if isNew {
		if err := Create(ctx, path, false, s.Header); err != nil {
			return Tally{}, err
		}
	}
	db, err := s.open(ctx, path)
	if err != nil {
		return Tally{}, err
	}
	defer db.Close()
	tally := Tally{Path: path, Total: s.Shard.Size(s.Design)}
	tally.Renumbered, err = db.adopt(&s.Header)
	if err == nil {
		err = s.addMissing(ctx, db, options, &tally)
	}
	// An empty database would only stand in the way of the corrected command.
	if err != nil && isNew && db.isEmpty() {
		db.Close()
		os.Remove(path)
	}
	return tally, err
}

// open opens a database that the sweep may add to.
func (s *Sweep) open(ctx context.Context, path string) (*DB, error) {
	db, err := Open(ctx, path)
	if err != nil {
		return nil, adviseForce(err)
	}
	if err := db.accepts(&s.Header); err != nil {
		db.Close()
		return nil, adviseForce(err)
	}
	return db, nil
}

func adviseForce(err error) error {
	return fmt.Errorf("%w; name another file, or pass %w to replace it", err, remedy.Option("Force"))
}

func (db *DB) isEmpty() bool {
	runs, err := db.Count(context.Background())
	return err == nil && runs == 0
}

func (s *Sweep) addMissing(ctx context.Context, db *DB, options Options, tally *Tally) error {
	made, err := db.columns(ctx, db.sql, runsTable)
	if err != nil {
		return db.explain(err)
	}
	done := make([]bool, s.Runs())
	err = db.scanRuns(ctx, made, nil, func(run int, _ []sql.NullFloat64) {
		done[run] = true
		tally.Old++
	})
	if err != nil {
		return err
	}
	missing := func(yield func(int) bool) {
		for run := range s.Shard.Runs(s.Design) {
			if !done[run] && !yield(run) {
				return
			}
		}
	}
	report := func() {
		if options.Progress != nil {
			options.Progress(*tally)
		}
	}
	report()
	return s.experiment.Run(ctx, missing, sweep.Options{Workers: options.Workers, Detail: s.Detail}, func(batch []sweep.Result) error {
		notes, err := checkProgram(s.program)
		if err != nil {
			return err
		}
		batch[0].Notes = slices.Concat(batch[0].Notes, notes)
		if err := db.add(batch); err != nil {
			return err
		}
		tally.New += len(batch)
		report()
		return nil
	})
}
