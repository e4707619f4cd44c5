// Package batterystats reads Android's battery history: the output of dumpsys
// batterystats in its classic, "Format: 2" and checkin forms, by itself or
// inside a bug report.
//
// A history's rows give only what changed, so the type history keeps the phone's
// state and reports each row to a visitor as an event. [Read] is the visitor
// that makes battery readings, and [ReadScreen] the one that makes sessions.
//
// A dump names its owner's apps and accounts. Only numbers, fixed words and the
// phone's model are taken from it, and no message quotes it. It is read as a stream.
package batterystats

import (
	"io"
	"time"

	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/internal/devicelog"
)

// Format is the source format of traces from this package.
const Format = "batterystats"

// MaxDetailedReadings is how many readings are kept before those that repeat
// the level and the status are left out.
const MaxDetailedReadings = 50_000

// Read makes a reading of each row that changes the level, the power supply,
// the voltage, the current, the charge or the temperature. The load stays
// unknown. The zone is that of the phone's clock, or nil if nobody has named it.
func Read(r io.Reader, name string, zone *time.Location) (*devicelog.Log, error) {
	b := builder{log: &runs.Log{Format: Format, File: name, Outlived: true}, startsRun: true}
	h := history{file: name, zone: zone, visit: b.visit}
	if err := h.scan(r); err != nil {
		return nil, err
	}
	if err := b.flush(); err != nil {
		return nil, err
	}
	b.log.Findings = append(b.log.Findings, h.findings...)
	return &devicelog.Log{Log: b.log, Device: h.facts.device(), StatedMAH: h.facts.capacityMAH}, nil
}

// A builder turns a history's events into a log.
type builder struct {
	log *runs.Log
	// last is the latest reading. It waits for the next row before it joins the
	// log, because a dump that times out may end in the middle of a number.
	last        traceformat.Reading
	waitingLine int // of last, or 0 once it has joined
	startsRun   bool
	thinned     bool
	lastRowMS   int64
	wasSilent   bool
}

func (b *builder) visit(h *history, e event) error {
	if e == cutShort {
		if b.waitingLine == h.previousLine {
			b.waitingLine = 0
		}
		return nil
	}
	if err := b.flush(); err != nil {
		return err
	}
	if e != changed {
		b.endRun(e)
		return nil
	}
	b.log.LocalTime = h.calendar.knowsYear()
	var reading traceformat.Reading
	h.fill(&reading)
	b.checkSilence(&reading, h.line)
	if !b.isNews(&reading, h.line) {
		b.log.Tick(reading.TimeMS)
		return nil
	}
	b.last, b.waitingLine, b.startsRun = reading, h.line, false
	return nil
}

func (b *builder) endRun(why event) {
	switch {
	case why == clockWasSet:
		b.log.Interrupt(string(why))
	case why == shutDown && b.last.LevelPct <= traceformat.NearlyEmptyPct: // at a higher level, the owner did it
		b.log.SwitchOff()
	default:
		b.log.Break(string(why))
	}
	b.startsRun = true
}

// checkSilence doubts a long time off the cable, in which there is no row and the
// level hardly falls. It ends no run, since a sleeping phone may log nothing.
func (b *builder) checkSilence(reading *traceformat.Reading, line int) {
	silence := time.Duration(reading.TimeMS-b.lastRowMS) * time.Millisecond
	b.lastRowMS = reading.TimeMS
	isTooSlow := float64(silence.Milliseconds()) >= runs.SlowestMSPerPct*max(1, b.last.LevelPct-reading.LevelPct)
	if isTooSlow && !b.startsRun && !b.wasSilent && b.last.Status != traceformat.StatusCharging {
		b.log.Findingf(line, traceformat.Warning, "the history has no row in the %.1f h before this one; the run goes on, as if the phone had slept", silence.Hours())
		b.wasSilent = true
	}
}

// isNews reports whether a row is worth a reading.
func (b *builder) isNews(reading *traceformat.Reading, line int) bool {
	if b.startsRun || reading.LevelPct != b.last.LevelPct || reading.Status != b.last.Status {
		return true
	}
	if hasSameDetails(reading, &b.last) {
		return false
	}
	if b.log.Len() >= MaxDetailedReadings && !b.thinned {
		b.log.Findingf(line, traceformat.Note, "from here on, rows that change only the voltage, current, charge or temperature are left out")
		b.thinned = true
	}
	return !b.thinned
}

func hasSameDetails(a, b *traceformat.Reading) bool {
	return a.VoltageUV == b.VoltageUV && a.CurrentUA == b.CurrentUA && a.ChargeUAH == b.ChargeUAH && a.TemperatureC == b.TemperatureC
}

func (b *builder) flush() error {
	line := b.waitingLine
	if line == 0 {
		return nil
	}
	b.waitingLine = 0
	return b.log.Add(line, b.last)
}
