package screen

import (
	"bytes"
	"io"
	"slices"
	"time"

	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/internal/tabletext"
	"github.com/dewtrace/dewtrace/traceformat"
)

// ReadUsageStats reads the events of dumpsys usagestats, which has them for the
// last 24 hours, and those of the screen since Android 9:
//
//	time="2024-05-06 00:05:00" type=SCREEN_NON_INTERACTIVE package=android flags=0x0
//
// An event may be listed several times, as for each user or in dumps appended to
// one file. Of other apps' events, only the first and last time are kept.
func ReadUsageStats(r io.Reader, name string, options Options) (*traceformat.ScreenLog, error) {
	u := usageStats{draft: draft{file: traceformat.Place{File: name}, options: options}}
	scanner := lines.NewScanner(r, name)
	recognised := false
	for scanner.Scan() {
		line := scanner.Bytes()
		rest, isEvent := bytes.CutPrefix(line, []byte("time="))
		timeText, rest, hasType := bytes.Cut(rest, []byte(" type="))
		switch {
		case isEvent && hasType:
			recognised = true
			kind, _ := lines.Cut(rest, ' ')
			if err := u.add(scanner.Line(), bytes.Trim(timeText, `" `), kind); err != nil {
				return nil, err
			}
		case bytes.HasPrefix(line, []byte("Last 24 hour events")):
			recognised = true
		case bytes.Contains(line, []byte("'usagestats' DUMP TIMEOUT")):
			u.findingf(scanner.Line(), traceformat.Warning, "the dump timed out and was cut here; save it again with 'adb shell dumpsys -t 120 usagestats'")
		}
	}
	if !recognised {
		return nil, traceformat.ErrOtherFormat
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	if len(u.events) == 0 {
		return nil, u.file.Errorf("this dump of usagestats has no events of the screen, which Android lists since version 9; save 'adb shell dumpsys batterystats' instead")
	}
	if err := u.makeSessions(); err != nil {
		return nil, err
	}
	return u.finish(), nil
}

type usageStats struct {
	draft
	events      []event
	first, last event // of any kind
	local       bool  // times are dates; with -c, dumpsys gives ms since 1970
}

func (u *usageStats) add(line int, timeText, kind []byte) error {
	e := event{line: int32(line)}
	unixMS, isNumber := tabletext.ParseDigits(string(timeText))
	shown, err := time.Parse(time.DateTime, string(timeText))
	switch {
	case isNumber && unixMS >= 0 && unixMS < traceformat.MaxTimeMS/2:
		e.timeMS = unixMS
	case err == nil && shown.Year() >= 1970 && shown.Year() < 2400:
		e.timeMS = shown.UnixMilli()
	case bytes.HasPrefix(kind, []byte("SCREEN_")):
		return u.file.ErrorfAt(line, "the event's time is not like 2024-03-01 09:30:00; save 'adb shell dumpsys usagestats -c', which gives plain numbers")
	default:
		return nil
	}
	if u.first.line == 0 {
		u.first, u.last, u.local = e, e, !isNumber
	}
	if u.local == isNumber { // a bug report lists the same events in both ways
		return nil
	}
	u.first = slices.MinFunc([]event{u.first, e}, byTime)
	u.last = slices.MaxFunc([]event{u.last, e}, byTime)
	switch string(kind) {
	case "SCREEN_INTERACTIVE":
		e.state = on
	case "SCREEN_NON_INTERACTIVE", "DEVICE_SHUTDOWN":
		e.state = off
	default:
		return nil
	}
	if len(u.events) == traceformat.MaxLogReadings {
		return u.file.ErrorfAt(line, "the dump is over the limit of %d events; split it", traceformat.MaxLogReadings)
	}
	u.events = lines.Push(u.events, e)
	return nil
}

func (u *usageStats) makeSessions() error {
	events := slices.Concat([]event{u.first}, u.events, []event{u.last})
	if u.local {
		if err := u.applyZone(events); err != nil {
			return err
		}
	}
	slices.SortStableFunc(events, byTime)
	return u.pair(events)
}
