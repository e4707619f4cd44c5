//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// usage is what some work took.
type usage struct {
	seconds, mib float64
	// ratio is the time against that of an older release, or 0.
	ratio float64
}

func (u usage) time() string {
	text := rounded(u.seconds) + " s"
	if u.seconds < 1 {
		text = rounded(1000*u.seconds) + " ms"
	}
	switch {
	case u.ratio > maxSlowdown:
		return fmt.Sprintf("%s (**×%.2f**)", text, u.ratio)
	case u.ratio > 0:
		return fmt.Sprintf("%s (×%.2f)", text, u.ratio)
	}
	return text
}

func (u usage) String() string {
	if u.mib == 0 {
		return u.time()
	}
	return fmt.Sprintf("%s, %.0f MiB", u.time(), u.mib)
}

// inTurns returns the median of each measurement. They take turns, for three
// rounds, so that a drift in the machine's speed does not pass for a ratio.
// Short ones are repeated within their turn.
func inTurns(measures ...func() usage) []usage {
	const rounds, turn = 3, time.Second / 3
	runs := make([][]usage, len(measures))
	for range rounds {
		for i, measure := range measures {
			for start := time.Now(); time.Since(start) < turn; {
				runs[i] = append(runs[i], measure())
			}
		}
	}
	medians := make([]usage, len(measures))
	for i, measure := range measures {
		medians[i] = middle(runs[i])
		if against.path != "" {
			medians[i].ratio = against.compare(measure)
		}
	}
	return medians
}

func middle(runs []usage) usage {
	slices.SortFunc(runs, func(a, b usage) int { return cmp.Compare(a.seconds, b.seconds) })
	return runs[len(runs)/2]
}

func median(measure func() usage) usage { return inTurns(measure)[0] }

const launchVerb = "launch"

// launch runs a command and prints its usage. A child's peak memory starts at
// its parent's, so this has to be a fresh, small process.
func launch(args []string) {
	command := exec.Command(args[0], args[1:]...)
	command.Stderr = os.Stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(time.Since(start).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
}

// process measures one whole process, started in dir.
func process(dir string, args ...string) (u usage) {
	command := exec.Command(must(os.Executable()), append([]string{launchVerb}, args...)...)
	var stderr bytes.Buffer
	command.Dir, command.Stderr = dir, &stderr
	output, err := command.Output()
	if err != nil {
		panic(fmt.Sprintf("%q: %s", args, &stderr))
	}
	must(fmt.Sscan(string(output), &u.seconds, &u.mib))
	return u
}

// cli returns a measurement of a dewtrace command, in the scratch folder.
func (b *bench) cli(args ...string) func() usage {
	return func() usage { return process(b.dir, append([]string{b.binary()}, args...)...) }
}

// call returns a measurement of a function.
func call(f func()) func() usage {
	return func() usage {
		runtime.GC()
		start := time.Now()
		f()
		return usage{seconds: time.Since(start).Seconds()}
	}
}
