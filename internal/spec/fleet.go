package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dewtrace/dewtrace/interleave"
	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/traceformat"
)

// Surroundings are what a scenario says for all the entries of its fleet.
type Surroundings struct {
	Network Network
	// BandwidthMbps and DelayMS hold for the entries that give none. 0 leaves the
	// network's own.
	BandwidthMbps, DelayMS float64
	Clock
}

// A Fleet is a scenario's phones, of which some values may depend on the seed.
type Fleet struct {
	// Typical has the phones with each law's mean in its place.
	Typical []sim.Phone
	drawn   []drawnEntry
}

type drawnEntry struct {
	*entry
	first, count int
}

// An entry is a group whose files are loaded.
type entry struct {
	group        Group
	surroundings Surroundings
	// device has the pack's curves and facts, and nothing of the group's.
	device *sim.Device
	habits habits
	// notes are the device's own, and the doubts about the group's keys and logs.
	notes []string
}

// Phones returns the phones for a seed. Callers must not change them.
func (f *Fleet) Phones(seed uint64) []sim.Phone {
	if len(f.drawn) == 0 {
		return f.Typical
	}
	phones := slices.Clone(f.Typical)
	for _, e := range f.drawn {
		for position := e.first; position < e.first+e.count; position++ {
			phones[position] = e.phone(e.group.drawn(seed, position))
		}
	}
	return phones
}

// DrawnFleet loads and checks the groups under a document's key fleet.
func (in *Inputs) DrawnFleet(d *Document, groups []Group, surroundings Surroundings) (*Fleet, error) {
	total := 0
	for i := range groups {
		count := groups[i].count()
		if count < 0 || count > sim.MaxPhones-total {
			return nil, d.Keys().Entry("fleet", i).Errorf("count", "count is %d; a fleet has from 1 to %d phones in all", count, sim.MaxPhones)
		}
		total += count
	}
	if total == 0 {
		return nil, d.Errorf("fleet", `fleet is empty; list at least one phone, as in - {pack: "sample:a100", count: 10}`)
	}
	fleet := &Fleet{Typical: make([]sim.Phone, 0, total)}
	for i, group := range groups {
		if err := fleet.add(in, d.Keys().Entry("fleet", i), group, surroundings); err != nil {
			return nil, err
		}
	}
	return fleet, nil
}

func (g *Group) count() int { return Optional(g.Count).Or(1) }

func (f *Fleet) add(in *Inputs, keys Keys, group Group, surroundings Surroundings) error {
	if err := group.check(keys); err != nil {
		return err
	}
	e := &entry{group: group, surroundings: surroundings}
	if group.Mains {
		e.device = sim.NewMainsDevice("mains", group.MFLOPS.typical)
	} else if err := in.loadPack(keys, e); err != nil {
		return err
	}
	e.notes = slices.Concat(e.device.Notes, e.habits.notes)
	for _, key := range group.unusedKeys(keys, surroundings.Network) {
		e.notes = append(e.notes, "has the key "+key+", which has no effect on it")
	}
	typical := e.phone(group)
	if err := typical.Validate(); err != nil {
		return keys.Errorf("pack", "%w", err)
	}
	if group.drawnKey() != "" {
		f.drawn = append(f.drawn, drawnEntry{entry: e, first: len(f.Typical), count: group.count()})
	}
	for range group.count() {
		f.Typical = append(f.Typical, typical)
	}
	return nil
}

// loadPack gives an entry the device and the habits that go with its pack.
func (in *Inputs) loadPack(keys Keys, e *entry) error {
	group := &e.group
	pack, err := in.Pack(keys.document, group.Pack)
	if err != nil {
		return keys.Errorf("pack", "pack %s: %w", group.Pack, err)
	}
	e.habits, err = in.habits(keys, group, pack, e.surroundings.Clock)
	if err != nil {
		return err
	}
	newDevice, charges := sim.NewDevice, e.habits.plugs != nil
	if charges {
		newDevice = sim.NewChargingDevice
	}
	// Entries that differ only in their facts share one set of curves.
	adjusted := *pack
	adjusted.Device.Name = cmp.Or(pack.Device.Name, filepath.Base(group.Pack))
	if !pack.Device.MFLOPS.Known && group.MFLOPS.given {
		adjusted.Device.MFLOPS = traceformat.Some(1.0) // which the entry's replaces
	}
	key := fmt.Sprint(packPath(keys.document, group.Pack), adjusted.Device, e.habits.loadsPct, charges)
	e.device, err = Cached(in, key, func() (*sim.Device, error) { return newDevice(&adjusted, e.habits.loadsPct...) })
	if err != nil {
		return keys.Errorf("pack", "pack %s: %w", group.Pack, err)
	}
	if topPct, floorPct := e.device.MeasuredRange(); topPct <= floorPct {
		return keys.Errorf("pack", "pack %s: its curves share no levels, since one starts at %.4g %% and another ends at %.4g %%; record whole discharges",
			group.Pack, topPct, floorPct)
	}
	return nil
}

// phone returns the entry's phone for a group's values.
func (e *entry) phone(g Group) sim.Phone {
	p := sim.Phone{Device: e.deviceFor(&g), Link: e.linkFor(&g)}
	start := e.surroundings.StartTime.After(int64(g.JoinAt.Or(0)))
	if e.habits.owner != nil {
		p.Owner = func(seed uint64, phone int) sim.Timeline { return e.habits.owner(seed, phone, start) }
	}
	if e.habits.plugs != nil {
		p.Plugs = func(seed uint64, phone int) interleave.Plugs { return e.habits.plugs(seed, phone, start) }
	}
	if !g.Mains {
		p.StartLevelPct = g.StartLevelPct.optional()
		p.ReservePct = g.ReservePct.Or(0)
	}
	if g.JoinAt.Or(0) > 0 || g.LeaveAt.given {
		joinMS, leaveMS := int64(g.JoinAt.Or(0)), int64(g.LeaveAt.Or(float64(sim.Never)))
		p.Presence = []sim.Window{{FromMS: joinMS, UntilMS: leaveMS}}
		if leaveMS < joinMS { // as two laws may draw
			p.Presence = []sim.Window{}
		}
	}
	if g.Present != nil {
		p.Absences = &sim.Absences{StayMS: g.Present.For.Distribution(), AwayMS: g.Present.Away.Distribution()}
	}
	return p
}

func (e *entry) deviceFor(g *Group) *sim.Device {
	device := *e.device
	device.Name = cmp.Or(g.Name, device.Name)
	device.Notes = e.notes
	device.JECRate = cmp.Or(g.JECRate.optional(), device.JECRate)
	if g.MFLOPS.given {
		device.MFLOPS = g.MFLOPS.typical * device.SpeedShare
	}
	if g.Mains {
		device.IdleW = g.IdleW.Or(0)
		device.BusyW = max(g.BusyW.Or(0), device.IdleW) // two laws may overlap, but work never saves power
	} else {
		device.CapacityJ = cmp.Or(g.CapacityJ.optional(), device.CapacityJ)
	}
	return &device
}

func (e *entry) linkFor(g *Group) *sim.Link {
	s := &e.surroundings
	link := s.Network.Link(g.RSSIdBm.Or(sim.DefaultRSSIdBm))
	return new(s.Network.Adjust(link, g.BandwidthMbps.Or(s.BandwidthMbps), g.Delay.Or(s.DelayMS)))
}

func (l Law) optional() traceformat.Optional[float64] {
	return traceformat.Optional[float64]{Value: l.typical, Known: l.given}
}

// Fleet is like [Inputs.DrawnFleet] for a model that has no days and draws no
// phones. It refuses the keys that need those.
func (in *Inputs) Fleet(d *Document, groups []Group, surroundings Surroundings) ([]sim.Phone, error) {
	for i := range groups {
		if err := groups[i].checkFixed(d.Keys().Entry("fleet", i)); err != nil {
			return nil, err
		}
	}
	fleet, err := in.DrawnFleet(d, groups, surroundings)
	if err != nil {
		return nil, err
	}
	return unplugged(fleet.Typical), nil
}

// Phone is like [Inputs.Fleet] for the one phone that was decoded from the given keys.
func (in *Inputs) Phone(keys Keys, group Group, network Network) (sim.Phone, error) {
	if err := group.checkFixed(keys); err != nil {
		return sim.Phone{}, err
	}
	if err := keys.Refuse("present", "bandwidth_mbps", "delay"); err != nil {
		return sim.Phone{}, err
	}
	var fleet Fleet
	group.Count = nil
	if err := fleet.add(in, keys, group, Surroundings{Network: network}); err != nil {
		return sim.Phone{}, err
	}
	return unplugged(fleet.Typical)[0], nil
}

func (g *Group) checkFixed(keys Keys) error {
	if key := g.drawnKey(); key != "" {
		return keys.Errorf(key, "this model draws no phones; give %s one value", key)
	}
	if g.Mains && g.Present != nil {
		return keys.Errorf("present", "a mains node that comes and goes could keep this model running for ever; remove present")
	}
	return keys.Refuse("plugged", "reserve_pct")
}

// unplugged takes away the charges that stored owners bring with them.
func unplugged(phones []sim.Phone) []sim.Phone {
	const note = "is never plugged in as its stored owners would do, since this model has no charging"
	for i := range phones {
		p := &phones[i]
		if p.Plugs != nil && !slices.Contains(p.Device.Notes, note) {
			p.Device.Notes = append(p.Device.Notes, note) // each entry has its own copy of the device
		}
		p.Plugs = nil
	}
	return phones
}
