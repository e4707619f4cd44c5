package interleave

import (
	"iter"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// The range outside which the DewSim session model draws again.
const shortestDewSimS, longestDewSimS = 2, 120

// habits are the parameters that one owner drew.
type habits struct {
	exponentialShare, exponentialMeanS float64
	paretoMinS, paretoShape            float64
	weibullScaleS, weibullShape        float64
}

func (h habits) exponential() distuv.Exponential {
	return distuv.Exponential{Rate: 1 / h.exponentialMeanS}
}
func (h habits) pareto() distuv.Pareto { return distuv.Pareto{Xm: h.paretoMinS, Alpha: h.paretoShape} }
func (h habits) weibull() distuv.Weibull {
	return distuv.Weibull{Lambda: h.weibullScaleS, K: h.weibullShape}
}

// A drawnOwner is the lengthSource of one owner of a model. It draws by inverting
// each distribution, which makes truncation exact and needs no redrawing.
type drawnOwner struct {
	habits
	model  *Model
	stream rand.PCG
	// These are the shares of each law's sessions that are within the model's longest.
	exponentialKept, paretoKept float64
}

// ownerStream returns the random stream of an owner. The offset keeps it apart
// from the low-numbered streams that a simulation takes from the same seed.
func ownerStream(seed uint64, owner int) *rand.PCG { return rand.NewPCG(seed, 1<<62+uint64(owner)) }

func (m *Model) drawOwner(seed uint64, owner int) *drawnOwner {
	o := new(drawnOwner)
	o.draw(m, seed, owner)
	return o
}

func (o *drawnOwner) draw(m *Model, seed uint64, owner int) {
	o.model, o.stream = m, *ownerStream(seed, owner)
	o.habits = habits{
		m.ExponentialShare.pick(o.uniform()), m.ExponentialMeanS.pick(o.uniform()),
		m.ParetoMinS.pick(o.uniform()), m.ParetoShape.pick(o.uniform()),
		m.WeibullScaleS.pick(o.uniform()), m.WeibullShape.pick(o.uniform()),
	}
	o.exponentialKept = o.exponential().CDF(m.MaxSessionS)
	o.paretoKept = o.pareto().CDF(m.MaxSessionS)
}

// parameters returns what the owner drew, by the model's YAML names.
func (o *drawnOwner) parameters() map[string]float64 {
	parameters := map[string]float64{
		"exponential_share": o.exponentialShare, "exponential_mean_s": o.exponentialMeanS,
		"pareto_min_s": o.paretoMinS, "pareto_shape": o.paretoShape,
		"weibull_scale_s": o.weibullScaleS, "weibull_shape": o.weibullShape,
	}
	if o.model.SessionModel == Mixture {
		parameters["max_session_s"] = o.model.MaxSessionS
	}
	if o.model.Asleep.LengthMS() > 0 {
		parameters["asleep_from_ms"] = float64(o.model.Asleep.From)
		parameters["asleep_until_ms"] = float64(o.model.Asleep.Until)
	}
	return parameters
}

func (o *drawnOwner) uniform() float64 { return float64(o.stream.Uint64()>>11) / (1 << 53) }

func (o *drawnOwner) gapMS() int64 { return wholeMS(o.weibull().Quantile(o.uniform())) }

func (o *drawnOwner) sessionMS() int64 {
	exponential, pareto, r := o.exponential(), o.pareto(), o.exponentialShare
	for o.model.SessionModel == DewSim {
		lengthS := r*exponential.Quantile(o.uniform()) + (1-r)*pareto.Quantile(o.uniform())
		if lengthS >= shortestDewSimS && lengthS <= longestDewSimS {
			return wholeMS(lengthS)
		}
	}
	if o.uniform() < r {
		return wholeMS(exponential.Quantile(o.uniform() * o.exponentialKept))
	}
	return wholeMS(pareto.Quantile(o.uniform() * o.paretoKept))
}

// wholeMS rounds a draw to between a millisecond, so that time always moves
// on, and a year, which no battery outlasts.
func wholeMS(seconds float64) int64 {
	const yearS = 365 * 24 * 3600
	return max(1, int64(math.Round(min(seconds, yearS)*1000)))
}

// sessionHabits yields every combination of the session parameters.
func (m Model) sessionHabits() iter.Seq[habits] {
	return func(yield func(habits) bool) {
		for _, share := range m.ExponentialShare {
			for _, mean := range m.ExponentialMeanS {
				for _, shortest := range m.ParetoMinS {
					for _, shape := range m.ParetoShape {
						if !yield(habits{exponentialShare: share.Value, exponentialMeanS: mean.Value, paretoMinS: shortest.Value, paretoShape: shape.Value}) {
							return
						}
					}
				}
			}
		}
	}
}

// weightedSumCDF returns the probability that r × exponential + (1−r) × Pareto
// is at most lengthS, by the midpoint rule over the Pareto's quantiles.
func (h habits) weightedSumCDF(lengthS float64) float64 {
	const steps = 200
	exponential, pareto, r := h.exponential(), h.pareto(), h.exponentialShare
	fits := pareto.CDF(lengthS / (1 - r))
	if fits == 0 || r == 0 {
		return fits
	}
	sum := 0.0
	for i := range steps {
		sum += exponential.CDF((lengthS - (1-r)*pareto.Quantile(fits*(float64(i)+0.5)/steps)) / r)
	}
	return fits * sum / steps
}
