package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/dewtrace/dewtrace/interleave"
	"github.com/dewtrace/dewtrace/internal/atomicfile"
	"github.com/dewtrace/dewtrace/internal/results"
	"github.com/dewtrace/dewtrace/internal/view/report"
	"github.com/dewtrace/dewtrace/internal/view/table"
	"github.com/dewtrace/dewtrace/regress"
	"github.com/dewtrace/dewtrace/samples"
	"github.com/dewtrace/dewtrace/sim/scenario"
	"github.com/dewtrace/dewtrace/sim/sweep"
	"github.com/dewtrace/dewtrace/traceformat/ingest"
)

//go:embed demo.yaml
var demoText string

const (
	demoDir    = "dewtrace-demo"
	demoOwners = 25
)

// A demoStudy is an experiment that the demo runs, with the names of its files.
type demoStudy struct {
	question, text            string
	experiment, results, page string
}

const batteriesQuestion = `
3. Which scheduler gets the most jobs done before 100 such phones run flat? (dewtrace sweep)
   round-robin ignores batteries, and the others weigh them. Stealing lets idle phones take others' jobs.
   All meet the same jobs and owners, and "better" means that a gain is too steady to be luck.

`

const cameraQuestion = `
4. Can three newer phones and a board answer a camera's 10 frames a second, each within a second?
   Over ten minutes, round-robin gives the slow board more than it can do. The others foresee when each would answer.

`

func newDemoCommand(stdout, _ io.Writer) *cobra.Command {
	var dir string
	var force bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run the whole pipeline on the embedded samples",
		Long: `Fit the sample phones' battery traces, give the phones owners, compare
schedulers on a hundred of them and on a camera's stream, and write the reports
as pages.`,
		Example: "  dewtrace demo\n  dewtrace demo -o first-look",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if dir == "" {
				// An earlier demo's experiment may have been edited since.
				dir = demoDir
				for n := 2; !force && exists(dir); n++ {
					dir = fmt.Sprint(demoDir, "-", n)
				}
			}
			return runDemo(command.Context(), dir, force, stdout)
		},
	}
	command.Flags().StringVarP(&dir, "out", "o", "", "write the experiments, their results and their reports into `DIR` (default "+demoDir+", numbered if that exists)")
	addForceFlag(command, &force)
	return command
}

func runDemo(ctx context.Context, dir string, force bool, stdout io.Writer) error {
	cameraText, err := shortCameraExperiment()
	if err != nil {
		return err
	}
	batteries := demoStudy{batteriesQuestion, demoText, "experiment.yaml", "results.db", "report.html"}
	camera := demoStudy{cameraQuestion, cameraText, "camera.yaml", "camera.db", "camera.html"}
	files := []string{batteries.experiment, batteries.results, batteries.page, camera.experiment, camera.results, camera.page}

	// The story is printed last, since a reader such as head may end the program.
	var phonesStory, batteriesStory, cameraStory strings.Builder
	err = atomicfile.WriteDir(ctx, dir, force, files, func(staged string) error {
		parts, ctx := errgroup.WithContext(ctx)
		parts.Go(func() error { return demoPhones(ctx, &phonesStory) })
		parts.Go(func() error { return batteries.run(ctx, staged, &batteriesStory) })
		parts.Go(func() error { return camera.run(ctx, staged, &cameraStory) })
		return parts.Wait()
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, `%s%s%s
Try next:
  dewtrace regress sample:a100 --html a100.html     (or give it a battery log of your own)
  dewtrace sweep %s -o mine.db --report     (edit that file first)
  dewtrace sweep sample:camera -o camera.db --report     (the camera for half an hour)

Open the reports in a browser: %s and %s
`, &phonesStory, &batteriesStory, &cameraStory,
		filepath.Join(dir, batteries.experiment), filepath.Join(dir, batteries.page), filepath.Join(dir, camera.page))
	return err
}

// shortCameraExperiment returns the first third of the sample's stream, which is
// enough for its verdicts.
func shortCameraExperiment() (string, error) {
	text, err := samples.Experiment("camera")
	return strings.NewReplacer(
		"count: 18000 # half an hour", "count: 6000 # ten minutes",
		"sweep sample:camera -o camera.db", "sweep camera.yaml -o my-camera.db",
	).Replace(text), err
}

// demoPhones runs regress and interleave on each sample pack.
func demoPhones(ctx context.Context, story io.Writer) error {
	fits := &table.Table{Columns: []table.Column{{Title: "phone"}, {Title: "lasts when idle"}, {Title: "at full load"}, {Title: "a straight line errs by"}}}
	owned := &table.Table{Columns: []table.Column{{Title: "phone"}, {Title: "sessions a day"}, {Title: "a charge lasts"}}}
	for _, name := range []string{"a100", "viewpad", "i5500"} {
		pack, err := ingest.OpenOne(ingest.SamplePrefix+name, pathOptions())
		if err != nil {
			return err
		}
		fitted, err := regress.Analyze(regress.CurveRule, pack)
		if err != nil {
			return err
		}
		fits.Add(demoFits(name, fitted)...)
		result, err := interleave.Run(ctx, pack, interleave.Options{Owners: demoOwners, Seed: 1, Model: interleave.DefaultModel()})
		if err != nil {
			return err
		}
		var sessions, lifetimeMS float64
		for _, owner := range result.Owners {
			sessions += owner.SessionsPerDay()
			lifetimeMS += float64(owner.LifetimeMS)
		}
		owned.Add(table.Text(name), table.Float(sessions/demoOwners, 0), demoHours(lifetimeMS/demoOwners))
	}
	fmt.Fprint(story, "Three sample phones, with synthetic traces made from published figures.\n\n1. How do their batteries drain? (dewtrace regress)\n\n")
	if err := fits.Write(story, table.Aligned); err != nil {
		return err
	}
	fmt.Fprintf(story, "\n2. And when people use them? The mean of %d owners. (dewtrace interleave)\n\n", demoOwners)
	return owned.Write(story, table.Aligned)
}

// demoFits takes a phone's fits from the lowest load to the highest.
func demoFits(name string, fits []regress.Result) []table.Cell {
	var worstPct float64
	for _, fit := range fits {
		worstPct = max(worstPct, fit.Fit.MAEPct)
	}
	lasts := func(fit regress.Result) table.Cell { return demoHours(float64(fit.Curve.DurationMS())) }
	return []table.Cell{table.Text(name), lasts(fits[0]), lasts(fits[len(fits)-1]),
		table.Float(worstPct, 1).Shown(fmt.Sprintf("%.1f %% of a charge", worstPct))}
}

func demoHours(ms float64) table.Cell {
	return table.Number(ms).Shown(fmt.Sprintf("%.1f h", ms/3600e3))
}

// run runs the experiment into dir, and reports on it.
func (s demoStudy) run(ctx context.Context, dir string, story io.Writer) error {
	document, err := scenario.Parse(s.text, filepath.Join(dir, s.experiment))
	if err != nil {
		return err
	}
	if err := os.WriteFile(document.File, []byte(s.text), 0o666); err != nil {
		return err
	}
	var flags scenarioFlags
	experiment, err := sweep.New(document, flags.loader())
	if err != nil {
		return err
	}
	prepared, err := flags.prepare(ctx, experiment)
	if err != nil {
		return err
	}
	if _, err := prepared.Run(ctx, filepath.Join(dir, s.results), results.Options{}); err != nil {
		return err
	}
	return s.report(ctx, dir, story)
}

func (s demoStudy) report(ctx context.Context, dir string, story io.Writer) error {
	db, err := results.Open(ctx, filepath.Join(dir, s.results))
	if err != nil {
		return err
	}
	defer db.Close()
	r, err := report.New(ctx, db)
	if err != nil {
		return err
	}
	page, err := r.Page(ctx)
	if err != nil {
		return err
	}
	fmt.Fprint(story, s.question)
	if err := r.Write(story, table.Aligned, false); err != nil {
		return err
	}
	return atomicfile.Create(filepath.Join(dir, s.page), func(w io.Writer) error { return page.Write(ctx, w) })
}
