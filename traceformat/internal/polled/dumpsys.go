package polled

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"

	"github.com/dewtrace/dewtrace/internal/dumpsys"
	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/internal/batterytable"
)

// DumpsysFormat is the source format of traces from [ReadDumpsys].
const DumpsysFormat = "dumpsys-battery"

var dumpsysHeader = []string{"time", "level %", "plugged", "voltage", "current", "charge counter", "temperature"}

// ReadDumpsys reads repeated outputs of dumpsys battery, each with its time on a
// line before it or after it. They may have been cut down with grep.
func ReadDumpsys(r io.Reader, name string, options batterytable.Options) (*runs.Log, error) {
	l := loop{scanner: lines.NewScanner(r, name), file: traceformat.Place{File: name}}
	options.TimeColumn, options.LevelColumn, options.LevelUnit = "time", "level %", batterytable.Percent
	log, err := readRows(dumpsysHeader, l.nextRow, name, options)
	switch {
	case !l.sawTitle && l.rows < 2:
		return nil, traceformat.ErrOtherFormat
	case l.untimed && l.rows == 0 && !l.hasMore(), err == nil && l.rows == 1 && l.leftOut == 0:
		return nil, l.file.Errorf("it is one reading from 'dumpsys battery', not a log over time, so %w; repeat it in a loop, or save 'adb shell dumpsys batterystats'", runs.ErrNoLevels)
	case l.rows == 0 && l.leftOut > 0:
		return nil, l.file.ErrorfAt(l.leftOutLine, "%v, so %w", l.whyLeftOut, runs.ErrNoLevels)
	case err != nil:
		return nil, err
	case l.leftOut > 0:
		log.Findingf(l.leftOutLine, traceformat.Warning, "outputs left out: %d, the first because %v", l.leftOut, l.whyLeftOut)
	}
	log.Format, log.Outlived = DumpsysFormat, true
	return log, nil
}

// An output is one run of dumpsys battery.
type output struct {
	dumpsys.Block
	line   int // 0 until it begins
	titled bool
	time   string
}

// A loop finds the outputs in a log, and pairs each with its time.
type loop struct {
	scanner *lines.Scanner
	file    traceformat.Place

	open     output
	stamp    stamp // the latest that no output has taken
	sawTitle bool
	// timeFollows is set if the first output came before any time.
	begun, timeFollows bool
	hasScale           bool

	rows                 int
	cells                []string
	untimed              bool
	leftOut, leftOutLine int
	whyLeftOut           error
}

func (l *loop) nextRow() (line int, cells []string, err error) {
	for {
		out, ok := l.nextOutput()
		if !ok && l.scanner.Err() != nil {
			return 0, nil, l.scanner.Err()
		}
		if !ok {
			return 0, nil, io.EOF
		}
		err := l.setCells(out)
		switch {
		case err != nil:
			l.leftOut++
			if l.leftOut == 1 {
				l.leftOutLine, l.whyLeftOut = out.line, err
			}
		case out.time == "":
			l.untimed = true
			return 0, nil, l.file.ErrorfAt(out.line, "this output of 'dumpsys battery' has no time; print one on a line before each, as with 'date +%%s'")
		default:
			l.rows++
			return out.line, l.cells, nil
		}
	}
}

func (l *loop) hasMore() bool {
	_, ok := l.nextOutput()
	return ok
}

// nextOutput reads up to the time or the title that ends the open output.
func (l *loop) nextOutput() (output, bool) {
	for l.scanner.Scan() {
		var ended output
		line := l.scanner.Bytes()
		before, isTitle := bytes.CutSuffix(line, []byte(dumpsys.Title))
		switch {
		case isTitle:
			l.sawTitle = true
			l.stamp.take(before)
			ended = l.end()
			l.begin(true)
		case l.open.line == 0 && l.sawTitle: // only a title begins an output
			l.stamp.take(line)
		case l.open.Add(line):
			if l.open.line == 0 {
				l.begin(false)
			}
		case l.stamp.take(line):
			ended = l.end()
		case !l.sawTitle:
			ended = l.takeOneLine(line)
		}
		if ended.line > 0 {
			return ended, true
		}
	}
	ended := l.end()
	return ended, ended.line > 0
}

func (l *loop) begin(titled bool) {
	l.open.line, l.open.titled = l.scanner.Line(), titled
	if !l.begun {
		l.begun, l.timeFollows = true, l.stamp.text == ""
	}
	if !l.timeFollows {
		l.open.time = l.stamp.text
	}
	l.stamp = stamp{}
}

// end closes the open output. It returns none for the keys of a vendor's block
// before the first title.
func (l *loop) end() output {
	ended := l.open
	l.open = output{}
	switch {
	case ended.line == 0:
	case l.sawTitle && !ended.titled:
		l.begun, l.stamp.text = false, cmp.Or(l.stamp.text, ended.time)
		return output{}
	case l.timeFollows && !l.stamp.doubtful:
		ended.time = l.stamp.text
	}
	return ended
}

// takeOneLine reads a time and a level that share a line, as from
// echo $(date) $(dumpsys battery | grep level).
func (l *loop) takeOneLine(line []byte) output {
	before, after, found := bytes.Cut(line, []byte("level:"))
	var when stamp
	if !found || !when.take(before) {
		return output{}
	}
	level, _ := lines.Cut(bytes.TrimSpace(after), ' ')
	out := output{line: l.scanner.Line(), time: when.text}
	out.Add(append([]byte("level:"), bytes.TrimRight(level, ",;")...))
	return out
}

// setCells returns why an output is no reading, if it is none.
func (l *loop) setCells(out output) error {
	// The scale follows the level, so without it the level may have lost a digit.
	if !out.Has("level") || l.hasScale && !out.Has("scale") {
		return errors.New("it is cut short")
	}
	l.hasScale = out.Has("scale")
	battery, err := out.Battery()
	if err != nil {
		return err
	}
	plugged := ""
	if battery.Plugged || out.Has("AC powered") {
		plugged = strconv.FormatBool(battery.Plugged)
	}
	l.cells = append(l.cells[:0], out.time, strconv.FormatFloat(battery.LevelPct, 'f', -1, 64), plugged,
		battery.Voltage.String(), battery.Current.String(), battery.Charge.String(), battery.TemperatureC.String())
	return nil
}
