package profilerlog

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/goccy/go-json" // three times as fast as the standard package, on a week's records

	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/internal/survey"
	"github.com/dewtrace/dewtrace/traceformat"
)

// MaxRecords is the most records that a log may have: over 80 days' worth.
const MaxRecords = 1_000_000

const restore = "pull the log from the phone again"

// Read returns the traces in a log, by the rules of [Log.Pack]. If r is not a
// profiler's log, the error is [traceformat.ErrOtherFormat].
func Read(r io.Reader, name string) (*traceformat.Pack, error) {
	log, err := Parse(r, name)
	if err != nil {
		return nil, err
	}
	return log.Pack()
}

// Parse is like [Read], but returns the records as they were written.
func Parse(r io.Reader, name string) (*Log, error) {
	scanner := lines.NewScanner(r, name)
	if err := findHeader(scanner); err != nil {
		return nil, err
	}
	log := &Log{Name: name}
	if err := log.Header.parse(scanner.Bytes()); err != nil {
		return nil, scanner.Place().Errorf("%w", err)
	}
	var torn error
	var record Record // outside the loop, or decoding would allocate one for each line
	for previousMS := int64(0); scanner.Scan(); {
		place := scanner.Place()
		if torn != nil {
			return nil, torn
		}
		if len(log.Records) == MaxRecords {
			return nil, place.Errorf("the log is over the limit of %d records; record a shorter run", MaxRecords)
		}
		// A missing time or level must not pass for zero.
		record = Record{Line: place.Line, TimeMS: -1}
		if json.Unmarshal(scanner.Bytes(), &record) != nil {
			log.TornLine = place.Line
			torn = place.Errorf("%q is not a record; delete the line, or %s", lines.Excerpt(scanner.Bytes()), restore)
			continue
		}
		if err := record.check(scanner.Bytes(), previousMS); err != nil {
			return nil, place.Errorf("%w; delete the line, or %s", err, restore)
		}
		previousMS = record.TimeMS
		log.Records = lines.Push(log.Records, record)
	}
	return log, scanner.Err()
}

// findHeader passes over a title, or what a shell printed before the log. Records
// above the header are of another run, and would be lost.
func findHeader(scanner *lines.Scanner) error {
	const mostLinesAbove = 120
	hasRecords := false
	for above := 0; above <= mostLinesAbove && scanner.Scan(); above++ {
		switch line := scanner.Bytes(); {
		case !isHeader(line):
			hasRecords = hasRecords || line[0] == '{'
		case hasRecords:
			return scanner.Place().Errorf("a profiler's log begins here, below other records; save each log as a file of its own")
		default:
			return nil
		}
	}
	return traceformat.ErrOtherFormat
}

func isHeader(line []byte) bool {
	return line[0] == '{' && bytes.Contains(line, []byte(`"format"`)) && bytes.Contains(line, []byte(`"`+Format+`"`))
}

func (h *Header) parse(line []byte) error {
	// A newer header may not fit this one's types, so the version goes first.
	var versioned struct{ Version int }
	if json.Unmarshal(line, &versioned) == nil && versioned.Version > Version {
		return fmt.Errorf("the log has format version %d, and this dewtrace reads up to %d; install a newer dewtrace", versioned.Version, Version)
	}
	h.LoadPct = -1
	if err := json.Unmarshal(line, h); err != nil {
		return fmt.Errorf("the header is damaged (%w); %s", err, restore)
	}
	if h.Version < 1 || h.LoadPct < 0 || h.LoadPct > 100 {
		return fmt.Errorf("the header needs a version, and a load_pct in 0..100; %s", restore)
	}
	if slices.ContainsFunc(h.Survey, func(state survey.State) bool { return !state.Valid() }) {
		return fmt.Errorf("each state of the header's survey needs a load_pct in 0..100, and a screen that is on or off; %s", restore)
	}
	return nil
}

func (r Record) check(line []byte, previousMS int64) error {
	switch {
	case r.TimeMS < previousMS || r.TimeMS > traceformat.MaxTimeMS:
		return fmt.Errorf("t_ms in %q is missing, too large or before the previous record's %d", lines.Excerpt(line), previousMS)
	case r.Battery == nil && r.CPU == nil && r.Event == nil && r.Visit == nil,
		r.Battery != nil && !bytes.Contains(line, []byte(`"level_pct"`)),
		r.CPU != nil && !bytes.Contains(line, []byte(`"load_pct"`)):
		return fmt.Errorf("%q has no level, load or event", lines.Excerpt(line))
	case r.Battery != nil && (r.Battery.LevelPct < 0 || r.Battery.LevelPct > 100):
		return fmt.Errorf("level %g is outside 0..100", r.Battery.LevelPct)
	case r.CPU != nil && (r.CPU.LoadPct < 0 || r.CPU.LoadPct > 100):
		return fmt.Errorf("load %g is outside 0..100", r.CPU.LoadPct)
	case r.Visit != nil && (!r.Visit.Valid() || !bytes.Contains(line, []byte(`"load_pct"`))):
		return fmt.Errorf("the visit in %q needs a load_pct in 0..100, and a screen that is on or off", lines.Excerpt(line))
	case r.Event != nil && (r.Event.SinceMS < 0 || r.Event.SinceMS > r.TimeMS):
		return fmt.Errorf("since_ms %d is outside 0..%d", r.Event.SinceMS, r.TimeMS)
	}
	return nil
}
