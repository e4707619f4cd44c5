// Package dewsim reads what DewSim's profiler and its successor BAGESS record:
// raw logs, the .cnf traces made from them, and a device's feature_profile.
// None of these files holds its own load, so their names are read too.
package dewsim

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/traceformat"
)

// The formats that traces from this package have as their source.
const (
	RawFormat = "dewsim-log"
	CNFFormat = "dewsim-cnf"
)

// ReadLog reads a raw log, whose lines are
//
//	ms,ms,STATUS,level
//	ms,CPUUsage: 0.3 Sleep: 88
//	ms,ms,screen_on
//
// Where the screen is never mentioned it was off, as in all of DewSim's runs.
func ReadLog(r io.Reader, name string) (*runs.Log, error) {
	parser := rawParser{log: &runs.Log{Format: RawFormat, File: name, MayPause: true}}
	scanner := lines.NewScanner(r, name)
	recognised, brokenLine := false, 0
	var broken error
	for scanner.Scan() {
		if line := scanner.Bytes(); line[0] == '#' || len(bytes.TrimLeft(line, ", ")) == 0 {
			continue
		}
		if broken != nil {
			return nil, broken
		}
		known, err := parser.parse(scanner.Place(), scanner.Bytes())
		switch {
		case err != nil:
			return nil, err
		case !known && !recognised:
			return nil, traceformat.ErrOtherFormat
		case !known:
			brokenLine = scanner.Line()
			broken = scanner.Place().Errorf("%q is neither ms,ms,STATUS,level, with a status such as Discharging, nor ms,CPUUsage: 0.3; correct or delete the line", lines.Excerpt(scanner.Bytes()))
		}
		recognised = true
	}
	if !recognised {
		return nil, traceformat.ErrOtherFormat
	}
	if broken != nil {
		parser.log.Findingf(brokenLine, traceformat.Note, "left out: the last line is cut short, as when a phone dies while writing")
	}
	parser.label(ParseName(name))
	return parser.log, scanner.Err()
}

type rawParser struct {
	log *runs.Log

	screenOn            bool
	lastMS, onMS, allMS int64
}

// parse reports whether the line has one of the log's forms.
func (p *rawParser) parse(place traceformat.Place, line []byte) (bool, error) {
	field, rest := lines.Cut(line, ',')
	timeMS, ok := lines.Int(field)
	if !ok {
		return false, nil
	}
	p.advance(timeMS)
	field, rest = lines.Cut(rest, ',')
	if label, value := lines.Cut(field, ':'); bytes.EqualFold(label, []byte("CPUUsage")) {
		value, _ = lines.Cut(bytes.TrimSpace(value), ' ')
		return p.parseCPU(place, timeMS, value)
	}
	eventMS, ok := lines.Int(field)
	word, rest := lines.Cut(rest, ',')
	if !ok || len(word) == 0 || word[0] < 'A' {
		return false, nil
	}
	if on := bytes.EqualFold(word, []byte("screen_on")); on || bytes.EqualFold(word, []byte("screen_off")) {
		p.screenOn = on
		p.log.Tick(timeMS)
		return true, nil
	}
	field, _ = lines.Cut(rest, ',')
	level, ok := lines.Int(field)
	status := runs.ParseStatus(word)
	if !ok || status == traceformat.StatusUnknown && !isOtherStatus(word) {
		return false, nil
	}
	return true, p.log.Add(place.Line, traceformat.Reading{
		TimeMS: timeMS, EventTimeMS: traceformat.Some(eventMS), LevelPct: float64(level), Status: status,
	})
}

// isOtherStatus knows Android's statuses that say nothing of the cable.
func isOtherStatus(word []byte) bool {
	return slices.Contains([]string{"null", "unknown", "full", "not charging", "not_charging", "notcharging"}, strings.ToLower(string(word)))
}

func (p *rawParser) parseCPU(place traceformat.Place, timeMS int64, field []byte) (bool, error) {
	if string(field) == "NaN" { // Java's 0/0, when no tick passed between two samples
		p.log.Tick(timeMS)
		return true, nil
	}
	use, ok := lines.Float(field)
	if !ok {
		return false, nil
	}
	if use < 0 || use > 1 {
		return true, place.Errorf("CPU use %q is not a fraction in 0..1; correct or delete the line", lines.Excerpt(field))
	}
	return true, p.log.AddCPU(place.Line, traceformat.CPUReading{TimeMS: timeMS, LoadPct: use * 100})
}

// advance counts the time since the last line towards the screen's share.
func (p *rawParser) advance(timeMS int64) {
	if elapsedMS := timeMS - p.lastMS; p.lastMS != 0 && elapsedMS > 0 {
		p.allMS += elapsedMS
		if p.screenOn {
			p.onMS += elapsedMS
		}
	}
	p.lastMS = timeMS
}

// label allows the screen a tenth of the time in the other state, since it is
// lit to start a run and whenever someone checks on it.
func (p *rawParser) label(name Name) {
	p.log.LoadPct = name.LoadPct
	switch {
	case name.namesScreen:
		p.log.Screen = name.Screen
	case p.onMS <= p.allMS/10:
		p.log.Screen = traceformat.ScreenOff
	case p.onMS >= p.allMS-p.allMS/10:
		p.log.Screen = traceformat.ScreenOn
	default:
		p.log.Findingf(0, traceformat.Warning, "the screen was on for %.0f %% of the time, so it counts as neither on nor off", 100*float64(p.onMS)/float64(p.allMS))
	}
}
