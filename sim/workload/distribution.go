package workload

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Distribution is a law for a size that is never negative. The zero
// Distribution is the constant 0.
type Distribution struct {
	law  string // empty for a constant
	a, b float64
}

// maxSize keeps every draw, in FLOP or bytes, far inside an int64.
const maxSize = 1e12

// NewDistribution returns one of these laws:
//
//	constant     x
//	uniform      low, high
//	normal       mean, deviation; negative draws are drawn again
//	exponential  mean
//	lognormal    mean, deviation of the size itself, not of its logarithm
func NewDistribution(law string, parameters ...float64) (Distribution, error) {
	law = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(law))
	want, known := map[string]string{"constant": "the value", "uniform": "low, high", "normal": "mean, deviation",
		"exponential": "the mean", "lognormal": "mean, deviation"}[law]
	if !known {
		return Distribution{}, fmt.Errorf("%q is not a distribution; choose uniform, normal, exponential or lognormal", law)
	}
	if len(parameters) != 1+strings.Count(want, ",") {
		return Distribution{}, fmt.Errorf("%s takes %s, but has %v", law, want, parameters)
	}
	for _, x := range parameters {
		if !(x >= 0 && x <= maxSize) {
			return Distribution{}, fmt.Errorf("size %g is outside 0..%g; give a number in that range", x, maxSize)
		}
	}
	d := Distribution{law, parameters[0], parameters[len(parameters)-1]}
	switch {
	case law == "constant":
		d.law = ""
	case law == "uniform" && d.a > d.b:
		return Distribution{}, fmt.Errorf("uniform runs from %g down to %g; put the lower bound first", d.a, d.b)
	case (law == "exponential" || law == "lognormal") && d.a == 0:
		return Distribution{}, fmt.Errorf("%s needs a mean above 0", law)
	}
	return d, nil
}

// ParseDistribution reads a number, or LAW:A[,B] as in uniform:3000,9000.
func ParseDistribution(text string) (Distribution, error) {
	law, list, found := strings.Cut(text, ":")
	if !found {
		law, list = "constant", text
	}
	var parameters []float64
	for field := range strings.SplitSeq(list, ",") {
		x, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !found && len(parameters) > 0 {
			return Distribution{}, fmt.Errorf("%q is not a size; give a plain number, or a law such as uniform:3000,9000", text)
		}
		parameters = append(parameters, x)
	}
	return NewDistribution(strings.TrimSpace(law), parameters...)
}

// Mean returns the law's mean. For a normal law it ignores that negative draws
// are drawn again.
func (d Distribution) Mean() float64 {
	if d.law == "uniform" {
		return (d.a + d.b) / 2
	}
	return d.a
}

// Core returns the bounds of a uniform law, and the mean of any other twice.
func (d Distribution) Core() (least, most float64) {
	if d.law == "uniform" {
		return d.a, d.b
	}
	return d.a, d.a
}

// String returns the form that [ParseDistribution] reads.
func (d Distribution) String() string {
	switch d.law {
	case "":
		return fmt.Sprint(d.a)
	case "exponential":
		return fmt.Sprintf("%s:%v", d.law, d.a)
	}
	return fmt.Sprintf("%s:%v,%v", d.law, d.a, d.b)
}

// Sampler returns a function that draws from source. Round its draws to
// integers at once: their last bits differ between processors.
func (d Distribution) Sampler(source rand.Source) func() float64 {
	var draw func() float64
	switch d.law {
	case "":
		return func() float64 { return d.a }
	case "uniform":
		return distuv.Uniform{Min: d.a, Max: d.b, Src: source}.Rand
	case "normal":
		draw = distuv.Normal{Mu: d.a, Sigma: d.b, Src: source}.Rand
	case "exponential":
		draw = distuv.Exponential{Rate: 1 / d.a, Src: source}.Rand
	case "lognormal":
		variance := math.Log1p(min(d.b/d.a*d.b/d.a, math.MaxFloat32))
		draw = distuv.LogNormal{Mu: math.Log(d.a) - variance/2, Sigma: math.Sqrt(variance), Src: source}.Rand
	}
	return func() float64 {
		for { // the mean is not negative, so at least half of all draws pass
			if x := draw(); x >= 0 {
				return min(x, 9*maxSize)
			}
		}
	}
}

// wholeSizes are draws in whole FLOP or bytes. Most sizes in bytes are constant,
// so a constant is rounded once, and not for each job.
type wholeSizes struct {
	constant int64
	draw     func() int64 // nil for a constant
}

// wholeSizes multiplies each draw by scale before it is rounded.
func (d Distribution) wholeSizes(source rand.Source, scale float64) wholeSizes {
	sample := d.Sampler(source)
	draw := func() int64 { return int64(math.RoundToEven(sample() * scale)) }
	if d.law == "" {
		return wholeSizes{constant: draw()}
	}
	return wholeSizes{draw: draw}
}

func (s wholeSizes) next() int64 {
	if s.draw == nil {
		return s.constant
	}
	return s.draw()
}
