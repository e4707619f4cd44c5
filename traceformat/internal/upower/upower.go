// Package upower reads the history-charge-*.dat files in which UPower keeps a
// Linux machine's battery level.
package upower

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/internal/devicelog"
)

// Format is the source format of traces from this package.
const Format = "upower"

// nearlyEmptyPct is the highest level from which a fall to 0 is believed.
const nearlyEmptyPct = 5

// Read reads rows of seconds since 1970, level and state, separated by tabs.
func Read(r io.Reader, name string) (*devicelog.Log, error) {
	log := &runs.Log{Format: Format, File: name, Outlived: true, MayPause: true}
	scanner := lines.NewScanner(r, name)
	recognised, lastPct := false, 100.0
	var falseRows runs.Tally
	for scanner.Scan() {
		line := scanner.Line()
		reading, restart, ok := parseRow(scanner.Bytes())
		switch {
		case !ok && !recognised:
			return nil, traceformat.ErrOtherFormat
		case !ok:
			return nil, scanner.Place().Errorf("%q is not seconds, level and state, separated by tabs; correct or delete the line", lines.Excerpt(scanner.Bytes()))
		case !recognised && isOtherHistory(name):
			return nil, traceformat.Place{File: name}.Errorf("this UPower history is not of the level, so %w; name the history-charge file", runs.ErrNoLevels)
		case restart:
			log.Break("UPower started again")
		case reading.LevelPct == 0 && lastPct > nearlyEmptyPct:
			falseRows.Add(line)
		default:
			lastPct = reading.LevelPct
			if err := log.Add(line, reading); err != nil {
				return nil, err
			}
		}
		recognised = true
	}
	if !recognised {
		return nil, traceformat.ErrOtherFormat
	}
	falseRows.Report(log, "false rows of 0 % amid other levels left out")
	battery := batteryName(name)
	return &devicelog.Log{Log: log, Battery: battery, Device: traceformat.Device{Model: battery}}, scanner.Err()
}

// parseRow also recognises the "0.000 unknown" that UPower writes as it starts.
func parseRow(row []byte) (reading traceformat.Reading, restart, ok bool) {
	field, rest := lines.Cut(row, '\t')
	seconds, timeOK := lines.Int(field)
	field, state := lines.Cut(rest, '\t')
	level, levelOK := lines.Float(field)
	if !levelOK { // older versions write in the user's locale
		level, levelOK = lines.Float(bytes.Replace(field, []byte(","), []byte("."), 1))
	}
	switch string(bytes.ToLower(bytes.TrimSpace(state))) {
	case "discharging", "empty":
		reading.Status = traceformat.StatusDischarging
	case "charging", "fully-charged", "pending-charge":
		reading.Status = traceformat.StatusCharging
	case "unknown", "pending-discharge":
		restart = level == 0
	default:
		return reading, false, false
	}
	reading.TimeMS, reading.LevelPct = seconds*1000, level
	// Three decimals tell UPower's rows from a table typed by hand.
	return reading, restart, timeOK && levelOK && seconds >= 0 && seconds < 1<<40 && len(field) > 4 && (field[len(field)-4] == '.' || field[len(field)-4] == ',')
}

// batteryName returns the ID in history-charge-ID.dat. UPower keeps such a file
// for every battery that it has seen, a mouse's included.
func batteryName(name string) string {
	id, found := strings.CutPrefix(strings.TrimSuffix(filepath.Base(name), ".gz"), "history-charge-")
	if !found {
		return ""
	}
	return strings.TrimSuffix(id, filepath.Ext(id))
}

// isOtherHistory goes by name, since watts and seconds left have the same form.
func isOtherHistory(name string) bool {
	base := filepath.Base(name)
	return strings.HasPrefix(base, "history-rate") || strings.HasPrefix(base, "history-time") || strings.HasPrefix(base, "history-voltage")
}
