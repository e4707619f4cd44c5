package cnf

import (
	"bytes"
	"io"
	"regexp"

	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/traceformat"
)

// ChargePerPct is the charge in a battery file that stands for one percent.
const ChargePerPct = 100_000

// BatteryFile is what a battery file says besides its levels.
type BatteryFile struct {
	JoinMS int64 // the time of ADD_NODE
	EndMS  int64 // the time of the trace's last line
	// SwitchedOff is set if the trace ends with LEFT_NODE. DewSim takes that
	// line for a level of 0, but it is no reading of the gauge. See [ScanBattery].
	SwitchedOff bool
	Findings    []traceformat.Finding
}

// ScanBattery calls visit for each level in a battery file, in time order.
// A second trace in the same file is left out, with a finding. A file that does
// not begin as a battery file gives [traceformat.ErrOtherFormat].
//
// LEFT_NODE is a level of 0 only where the line before, at over 1 %, says to the
// second that the battery will be empty then, as in exports of version 1.
func ScanBattery(r io.Reader, name string, visit func(line int, timeMS int64, levelPct float64)) (BatteryFile, error) {
	var file BatteryFile
	levels, hasLeft := 0, false
	var last batteryLine
	scanner := lines.NewScanner(r, name)
	for recognised := false; scanner.Scan(); {
		kind, rest := lines.Cut(scanner.Bytes(), ';')
		isLevel := is(kind, "NEW_BATTERY_STATE_NODE")
		switch {
		case !isLevel && isComment(scanner.Bytes()):
			continue
		case hasLeft || levels > 0 && !isLevel && is(kind, "ADD_NODE"):
			file.Findings = append(file.Findings, scanner.Place().Findingf(traceformat.Warning,
				"a second trace begins here; only the first is used"))
			return file, nil
		case !isLevel && !is(kind, "ADD_NODE") && !is(kind, "LEFT_NODE"):
			return file, unknownLine(scanner, recognised, "ADD_NODE, NEW_BATTERY_STATE_NODE or LEFT_NODE")
		}
		recognised = true
		timeMS, rest, err := cutTime(scanner, rest, file.EndMS)
		if err != nil {
			return file, err
		}
		file.EndMS = timeMS
		switch {
		case isLevel:
			_, rest, secondsLeft, _ := lines.CutInt(rest, ';') // often garbage
			field, _, charge, ok := lines.CutInt(rest, ';')
			if !ok || charge < 0 || charge > 100*ChargePerPct {
				return file, scanner.Place().Errorf("charge %q is not a whole number in 0..10000000; 100000 stands for 1 %%", lines.Excerpt(field))
			}
			levels++
			last = batteryLine{timeMS, secondsLeft, charge}
			visit(scanner.Line(), timeMS, float64(charge)/ChargePerPct)
		case is(kind, "ADD_NODE"):
			file.JoinMS = timeMS
		case last.foretellsEmptyAt(timeMS):
			hasLeft = true
			visit(scanner.Line(), timeMS, 0)
		default:
			hasLeft, file.SwitchedOff = true, true
		}
	}
	if err := scanner.Err(); err != nil || levels > 0 {
		return file, err
	}
	return file, traceformat.Place{File: name}.Errorf("it has no NEW_BATTERY_STATE_NODE line: %w", traceformat.ErrOtherFormat)
}

type batteryLine struct{ timeMS, secondsLeft, charge int64 }

func (l batteryLine) foretellsEmptyAt(timeMS int64) bool {
	return l.charge > ChargePerPct && l.secondsLeft > 0 && l.secondsLeft == (timeMS-l.timeMS)/1000
}

// ScanCPU calls visit for each load in a CPU file, in time order. A file that
// does not begin as a CPU file gives [traceformat.ErrOtherFormat].
func ScanCPU(r io.Reader, name string, visit func(timeMS int64, loadPct float64)) error {
	scanner := lines.NewScanner(r, name)
	var timeMS int64
	recognised := false
	for scanner.Scan() {
		kind, rest := lines.Cut(scanner.Bytes(), ';')
		if !is(kind, "NEW_CPU_STATE_NODE") {
			if isComment(scanner.Bytes()) {
				continue
			}
			return unknownLine(scanner, recognised, "NEW_CPU_STATE_NODE")
		}
		recognised = true
		var err error
		timeMS, rest, err = cutTime(scanner, rest, timeMS)
		if err != nil {
			return err
		}
		_, rest = lines.Cut(rest, ';')
		field, _ := lines.Cut(rest, ';')
		use, ok := lines.Float(field)
		if !ok || use < 0 || use > 1 {
			return scanner.Place().Errorf("CPU use %q is not a fraction in 0..1; write 30 %% as 0.3", lines.Excerpt(field))
		}
		visit(timeMS, use*100)
	}
	if err := scanner.Err(); err != nil || recognised {
		return err
	}
	return traceformat.Place{File: name}.Errorf("it has no NEW_CPU_STATE_NODE line: %w", traceformat.ErrOtherFormat)
}

// cutTime reads the time that every row of a trace has, and bounds their number.
func cutTime(scanner *lines.Scanner, text []byte, previousMS int64) (timeMS int64, rest []byte, err error) {
	field, rest, timeMS, ok := lines.CutInt(text, ';')
	if !ok {
		timeMS, ok = lines.Whole(field)
	}
	switch {
	case scanner.Line() > traceformat.MaxLogReadings:
		return 0, nil, scanner.Place().Errorf("the file is over the limit of %d lines; split it", traceformat.MaxLogReadings)
	case !ok || timeMS < 0 || timeMS > traceformat.MaxTimeMS:
		return 0, nil, scanner.Place().Errorf("time %q is not a whole number of milliseconds from the start", lines.Excerpt(field))
	case timeMS < previousMS:
		return 0, nil, scanner.Place().Errorf("time %d is before the previous line's %d; put the lines in time order", timeMS, previousMS)
	}
	return timeMS, rest, nil
}

func unknownLine(scanner *lines.Scanner, recognised bool, want string) error {
	found := lines.Excerpt(scanner.Bytes())
	if !recognised {
		return scanner.Place().Errorf("%q does not begin with %s: %w", found, want, traceformat.ErrOtherFormat)
	}
	return scanner.Place().Errorf("%q does not begin with %s; correct or delete the line", found, want)
}

// is compares in any letter case, trying the usual spelling first for speed.
func is(field []byte, keyword string) bool {
	return string(field) == keyword || bytes.EqualFold(field, []byte(keyword))
}

// isComment also covers the row of bare separators that a spreadsheet saves
// for an empty row.
func isComment(line []byte) bool {
	if line[0] == '#' {
		return !spreadsheetError.Match(line)
	}
	return (line[0] == ';' || line[0] == ',') && len(bytes.Trim(line, ";, ")) == 0
}

// spreadsheetError matches a row whose first cell failed, which is no comment.
var spreadsheetError = regexp.MustCompile(`^#(DIV/0!|N/A|NAME\?|NUM!|REF!|VALUE!)[;,\t]`)

// separatorOf tells DewSim's semicolons from the commas or tabs that a
// spreadsheet puts in their place, in a row that has at least count of them.
func separatorOf(line []byte, count int) byte {
	for _, separator := range []byte(";\t,") {
		if bytes.Count(line, []byte{separator}) >= count {
			return separator
		}
	}
	return ';'
}
