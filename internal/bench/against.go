//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"
)

// maxSlowdown is the most that a command may take, as a ratio to an older release.
const maxSlowdown = 1.10

// An olderRelease is a second binary, which takes turns with the one under test.
type olderRelease struct {
	path string
	// active makes [bench.binary] return this one, and used records that it did.
	active, used bool
	ratios       []float64
}

// against is the binary of -against. Every measurement passes through inTurns,
// which is why it is no field of the bench.
var against olderRelease

// binary returns the dewtrace that a measurement is to run.
func (b *bench) binary() string {
	if against.active {
		against.used = true
		return against.path
	}
	return b.dewtrace
}

// compare returns a measurement's time against the older binary's, or 0 if that
// cannot make it. The ratio is the median over pairs of runs, in which the two go
// first by turns. Noise can move one pair by a fifth, so pairs are added until it
// is clear on which side of the limit the median lies, or patience runs out.
func (o *olderRelease) compare(measure func() usage) float64 {
	const leastTime, patience, patientPairs = time.Second, 20 * time.Second, 15
	var ratios []float64
	for start := time.Now(); time.Since(start) < patience || len(ratios) < patientPairs; {
		var newer usage
		newerFirst := len(ratios)%2 == 1
		if newerFirst {
			newer = measure()
		}
		older, ok := o.measure(measure)
		if !ok {
			return 0
		}
		if !newerFirst {
			newer = measure()
		}
		ratios = append(ratios, newer.seconds/older.seconds)
		if time.Since(start) > leastTime && isClear(ratios) {
			break
		}
	}
	slices.Sort(ratios)
	ratio := (ratios[(len(ratios)-1)/2] + ratios[len(ratios)/2]) / 2
	o.ratios = append(o.ratios, ratio)
	return ratio
}

// isClear is a sign test of whether most ratios are over the limit, or most under.
func isClear(ratios []float64) bool {
	over := 0
	for _, ratio := range ratios {
		if ratio > maxSlowdown {
			over++
		}
	}
	fewer := min(over, len(ratios)-over)
	return distuv.Binomial{N: float64(len(ratios)), P: 0.5}.CDF(float64(fewer)) < 0.05
}

// measure repeats a measurement with the older binary. It reports false if the
// measurement runs no binary, or needs something that the older one lacks.
func (o *olderRelease) measure(measure func() usage) (u usage, ok bool) {
	o.active, o.used = true, false
	defer func() {
		o.active = false
		recover() // a command that failed leaves ok false
	}()
	u = measure()
	return u, o.used
}

func (o *olderRelease) summary() string {
	logSum, worst, over := 0.0, 0.0, 0
	for _, ratio := range o.ratios {
		logSum += math.Log(ratio)
		worst = max(worst, ratio)
		if ratio > maxSlowdown {
			over++
		}
	}
	return fmt.Sprintf("Against the older binary, %d times have a geometric mean of %.2f. The worst is %.2f, and %d are over %.2f.",
		len(o.ratios), math.Exp(logSum/float64(len(o.ratios))), worst, over, maxSlowdown)
}
