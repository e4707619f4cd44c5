package scheduler

import (
	"math"

	"github.com/dewtrace/dewtrace/sim"
)

// shared spreads a phone's worth over its jobs and the one on offer.
func shared(worth float64, v *sim.View) float64 { return worth / float64(v.Jobs+1) }

// ESEAS is the Enhanced Simple Energy-Aware Scheduler (thesis equation 3.1):
//
//	level × flops / (jobs + 1)
func ESEAS(proxy *sim.Proxy) (sim.Scheduler, error) {
	return proxy.Rank(sim.Rule{Rank: func(v *sim.View) float64 {
		return shared(v.LevelPct*v.Device.MFLOPS, v)
	}}), nil
}

// SEAS is the Simple Energy-Aware Scheduler of Rodríguez et al. (2010):
//
//	estimated uptime × flops / (jobs + 1)
func SEAS(proxy *sim.Proxy) (sim.Scheduler, error) {
	fleet := survey(proxy)
	return proxy.Rank(sim.Rule{Rank: func(v *sim.View) float64 {
		return shared(fleet.uptimeMS(v)*v.Device.MFLOPS, v)
	}}), nil
}

// JEC is the Job Energy-aware Criterion (thesis equation 3.3):
//
//	level / job energy consumption rate / (jobs + 1)
func JEC(proxy *sim.Proxy) (sim.Scheduler, error) {
	rates := survey(proxy).jecRates(proxy)
	return proxy.Rank(sim.Rule{Rank: func(v *sim.View) float64 {
		return shared(v.LevelPct/rates.of(v), v)
	}}), nil
}

// FWC is the Future Work-aware Criterion (thesis equation 3.4):
//
//	level / mean seconds a job / (jobs + 1)
//
// Until a phone has finished a job, the mean is twice the time that its first
// has run. It is at least the 1 that stands for a phone with no history, or a
// phone that had only just started would draw every job.
func FWC(proxy *sim.Proxy) (sim.Scheduler, error) {
	return futureWork(proxy, func(meanS float64) float64 { return meanS }), nil
}

// LogFWC is [FWC] as DewSim's code has it, which gave the thesis's figures:
//
//	level / log(mean seconds a job, or e if that is more) / (jobs + 1)
func LogFWC(proxy *sim.Proxy) (sim.Scheduler, error) {
	return futureWork(proxy, func(meanS float64) float64 { return math.Log(max(meanS, math.E)) }), nil
}

// futureWork needs a weight that never falls as the mean rises.
func futureWork(proxy *sim.Proxy, weight func(meanS float64) float64) *sim.Ranking {
	cold := func(v *sim.View) bool { return v.Finished == 0 && v.RunningSinceMS != sim.Never }
	return proxy.Rank(sim.Rule{Decays: cold, Rank: func(v *sim.View) float64 {
		meanS := 1.0
		if cold(v) {
			meanS = max(2*float64(proxy.NowMS()-v.RunningSinceMS)/1000, 1)
		} else if v.Finished > 0 {
			meanS = float64(max(v.FinishedMS, 1)) / 1000 / float64(v.Finished)
		}
		return shared(v.LevelPct/weight(meanS), v)
	}})
}

// Capacity ranks a phone by the work that its battery still holds:
//
//	flops × (1 − mean idle CPU) × full-load time left at the reported level / (jobs + 1)
//
// The time is that down to its reserve, and a plugged phone counts as full. It
// knows nothing of the jobs or of the owner's future.
func Capacity(proxy *sim.Proxy) (sim.Scheduler, error) {
	fleet := survey(proxy)
	return proxy.Rank(sim.Rule{Rank: func(v *sim.View) float64 {
		return shared(freeMFLOPS(v.Device)*fleet.workingMSLeft(v), v)
	}}), nil
}

// workingMSLeft returns the time for which a phone may still work at full load.
func (f *fleetFacts) workingMSLeft(v *sim.View) float64 {
	floorPct := f.floorPct[v.Index]
	switch {
	case v.Plugged && !v.Device.Mains:
		return v.Device.BusyMS(100, floorPct)
	case v.ReservePct > floorPct:
		return max(v.Device.BusyMS(v.LevelPct, v.ReservePct), 0)
	}
	return f.busyMSLeft(v)
}

// Batch is EdgeDewSim's batch processing. The lowest of these gets the job:
//
//	pending operations / (flops × level)
func Batch(proxy *sim.Proxy) (sim.Scheduler, error) {
	return proxy.Rank(sim.Rule{Rank: func(v *sim.View) float64 {
		return -v.PendingFLOP / (v.Device.MFLOPS * v.LevelPct)
	}}), nil
}
