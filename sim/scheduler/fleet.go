package scheduler

import (
	"cmp"

	"github.com/dewtrace/dewtrace/sim"
)

// fleetFacts are what ranks need from the packs of the whole fleet.
//
// The papers' rules have no value for a mains node, and infinity would give it
// every job. It stands in as the fleet's longest-lived and largest battery,
// always full.
type fleetFacts struct {
	floorPct                     []float64 // by phone
	longestBusyMS, longestIdleMS float64
	largestJ                     float64
	allHaveJoules, allHaveRates  bool
}

func survey(proxy *sim.Proxy) *fleetFacts {
	f := &fleetFacts{floorPct: make([]float64, proxy.Len()), longestBusyMS: 1, longestIdleMS: 1, largestJ: 1, allHaveJoules: true, allHaveRates: true}
	for i := range f.floorPct {
		device := proxy.Phone(i).Device
		f.allHaveRates = f.allHaveRates && device.JECRate.Known
		if device.Mains {
			continue
		}
		_, f.floorPct[i] = device.MeasuredRange()
		f.longestBusyMS = max(f.longestBusyMS, device.BusyMS(100, f.floorPct[i]))
		f.longestIdleMS = max(f.longestIdleMS, device.IdleMS(100, f.floorPct[i]))
		f.largestJ = max(f.largestJ, device.CapacityJ.Value)
		f.allHaveJoules = f.allHaveJoules && device.CapacityJ.Known
	}
	return f
}

func freeMFLOPS(device *sim.Device) float64 { return device.MFLOPS * device.FreeCPU() }

// busyMSLeft returns the time left at full load from the reported level.
func (f *fleetFacts) busyMSLeft(v *sim.View) float64 {
	if v.Device.Mains {
		return f.longestBusyMS
	}
	return max(v.Device.BusyMS(v.LevelPct, f.floorPct[v.Index]), 0)
}

func (f *fleetFacts) uptimeMS(v *sim.View) float64 {
	if v.Device.Mains {
		return f.longestIdleMS
	}
	return v.UptimeMS
}

// capacityJ returns a battery's joules. If some are unknown, all count as equal.
func (f *fleetFacts) capacityJ(device *sim.Device) float64 {
	if device.Mains || !f.allHaveJoules {
		return f.largestJ
	}
	return device.CapacityJ.Value
}

// jecRates are the job energy consumption rates by phone, or nil if every
// device has its own.
type jecRates []float64

func (r jecRates) of(v *sim.View) float64 {
	if r == nil {
		return v.Device.JECRate.Value
	}
	return r[v.Index]
}

// jecRates returns the fleet's rates. Rates from different sources have different
// units, so unless every device has one, all are derived as the battery's
// capacity over the work that it lasts for.
func (f *fleetFacts) jecRates(proxy *sim.Proxy) jecRates {
	if f.allHaveRates {
		return nil
	}
	proxy.Notef("not every device has a JEC rate, so all rates are derived as capacity over full-load work")
	f.noteUnknownJoules(proxy)
	rates := make(jecRates, proxy.Len())
	for i := range rates {
		device := proxy.Phone(i).Device
		full := sim.View{Index: i, Device: device, LevelPct: 100}
		rates[i] = f.capacityJ(device) / cmp.Or(device.MFLOPS*f.busyMSLeft(&full), 1)
	}
	return rates
}

func (f *fleetFacts) noteUnknownJoules(proxy *sim.Proxy) {
	if !f.allHaveJoules {
		proxy.Notef("some batteries' capacities are unknown, so the scheduler takes all to be equal")
	}
}
