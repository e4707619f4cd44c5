package batterystats

import (
	"bytes"
	"io"

	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/traceformat"
)

const timeoutRemedy = "save it again with 'adb shell dumpsys -t 120 batterystats'"

// scan visits each row of the first history in r, and collects the facts around
// it. A bug report may repeat that history in another form.
func (h *history) scan(r io.Reader) error {
	scanner := lines.NewScanner(r, h.file)
	var parseRow func([]byte) error
	isDump, isCheckin := false, false
	for scanner.Scan() {
		line := scanner.Bytes()
		h.previousLine, h.line = h.line, scanner.Line()
		switch {
		case line[0] == '*' && bytes.Contains(line, []byte("'batterystats' DUMP TIMEOUT")):
			return h.timedOut()
		case parseRow == nil && isCheckinRow(line):
			parseRow, isCheckin = h.parseCheckinRow, true
		case parseRow == nil && isTextRow(line):
			parseRow = h.parseTextRow
		case parseRow == nil:
			h.facts.take(line)
			isDump = isDump || beginsDump(line)
			if hasPrefix(line, "Battery History") {
				parseRow = h.parseTextRow
			}
			continue
		case !isCheckin && line[0] != '+' && endsHistory(line):
			if h.rows > 0 {
				h.scanRest(scanner)
				return nil
			}
			parseRow = nil
			continue
		}
		if err := parseRow(line); err != nil {
			return err
		}
	}
	switch {
	case !isDump && parseRow == nil:
		return traceformat.ErrOtherFormat
	case scanner.Err() != nil || h.rows > 0:
		return scanner.Err()
	}
	return traceformat.Place{File: h.file}.Errorf("the dump holds no battery history, so %w; save 'adb shell dumpsys batterystats' after the phone has been used", runs.ErrNoLevels)
}

// timedOut handles the line with which dumpsys gives up, by default after 10 s.
func (h *history) timedOut() error {
	if h.rows == 0 {
		return h.place().Errorf("the dump timed out before its battery history, so %w; %s", runs.ErrNoLevels, timeoutRemedy)
	}
	h.findingf(traceformat.Warning, "the dump timed out and was cut here, so its newest rows are missing and its last line is left out; %s", timeoutRemedy)
	return h.visit(h, cutShort)
}

// scanRest reads what follows the history, up to a second one, as from
// appending dumps to one file. It ignores the scanner's error, because a bug
// report's other sections may have lines of any length.
func (h *history) scanRest(scanner *lines.Scanner) {
	for scanner.Scan() {
		if hasPrefix(scanner.Bytes(), "Battery History") {
			h.line = scanner.Line()
			h.findingf(traceformat.Warning, "a second history begins here; only the first is used, so save each dump as a file of its own")
			return
		}
		h.facts.take(scanner.Bytes())
	}
}

func beginsDump(line []byte) bool {
	return hasPrefix(line, "Battery History") || hasPrefix(line, "== dumpstate") || hasPrefix(line, "9,0,i,vers") ||
		hasPrefix(line, "DUMP OF SERVICE") || hasPrefix(line, "Currently running services:") || hasPrefix(line, "Statistics since last charge")
}

func endsHistory(line []byte) bool {
	return hasPrefix(line, "Per-PID Stats") || hasPrefix(line, "Statistics since") || hasPrefix(line, "Daily stats") ||
		hasPrefix(line, "Discharge step durations") || hasPrefix(line, "DUMP OF SERVICE") || hasPrefix(line, "------")
}
