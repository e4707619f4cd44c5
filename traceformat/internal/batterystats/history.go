package batterystats

import (
	"bytes"
	"time"

	"github.com/dewtrace/dewtrace/traceformat"
)

// An event is what a row means. Those that end a run say why, in words for a finding.
type event string

const (
	changed     event = ""
	restarted   event = "the phone restarted"
	shutDown    event = "the phone was shut down"
	reset       event = "the history was reset"
	clockWasSet event = "the phone's clock was set"
	cutShort    event = "the dump was cut"
)

// A history is the phone's state as of one row. Rows give only what changed.
type history struct {
	file  string
	zone  *time.Location
	visit func(*history, event) error

	line, previousLine int
	rows               int
	facts              facts
	overflowed         bool
	findings           []traceformat.Finding

	timeMS       int64
	baseMS       int64 // what turns timeMS into wall-clock time
	running      bool  // a level was seen since the run began
	calendar     calendar
	sawWallClock bool
	corrected    bool // a small step of the clock has been reported

	level                           traceformat.Optional[int64]
	plug, status                    traceformat.Status
	voltageMV, currentMA, chargeMAH traceformat.Optional[int64]
	deciCelsius                     traceformat.Optional[int64]
	screenOn                        bool
}

func (h *history) place() traceformat.Place { return traceformat.Place{File: h.file, Line: h.line} }

func (h *history) findingf(severity traceformat.Severity, format string, args ...any) {
	h.findings = append(h.findings, h.place().Findingf(severity, format, args...))
}

// fill sets a zero reading to the present state. Returning one would copy it at every row.
func (h *history) fill(r *traceformat.Reading) {
	r.TimeMS = h.baseMS + h.timeMS
	r.LevelPct = float64(h.level.Value)
	r.Status = h.plug // an unplugged phone may call itself full or not charging
	if r.Status == traceformat.StatusUnknown {
		r.Status = h.status
	}
	r.VoltageUV = traceformat.Optional[int64]{Value: h.voltageMV.Value * 1000, Known: h.voltageMV.Known}
	r.CurrentUA = h.currentMA // package runs settles its sign and scale
	r.ChargeUAH = traceformat.Optional[int64]{Value: h.chargeMAH.Value * 1000, Known: h.chargeMAH.Known}
	r.TemperatureC = traceformat.Optional[float64]{Value: float64(h.deciCelsius.Value) / 10, Known: h.deciCelsius.Known}
}

// changed reports the state after a row.
func (h *history) changed() error {
	if !h.level.Known {
		return nil
	}
	h.running = true
	h.rows++
	return h.visit(h, changed)
}

// marker handles a row without a level. After a restart or a reset, the next
// row lists only what is on.
func (h *history) marker(word []byte, wallMS traceformat.Optional[int64]) error {
	var err error
	switch string(word) {
	case "SHUTDOWN":
		h.running, h.screenOn = false, false
		err = h.visit(h, shutDown)
	case "START":
		h.running, h.screenOn = false, false
		err = h.visit(h, restarted)
	case "RESET":
		h.running, h.screenOn = false, false
		err = h.visit(h, reset)
	case "*OVERFLOW*":
		if !h.overflowed {
			h.findingf(traceformat.Warning, "the history is full from here on, so the phone recorded only some changes; reset it before a long test")
		}
		h.overflowed = true
	}
	if wallMS.Known && !h.running {
		h.baseMS = wallMS.Value - h.timeMS
		h.sawWallClock = true
	}
	return err
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// cut is lines.Cut without the trimming, which these rows do not need.
func cut(text []byte, separator byte) (field, rest []byte) {
	if i := bytes.IndexByte(text, separator); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, nil
}

// digits reads the whole number that text begins with, of at most 13 digits.
func digits(text []byte) (value int64, rest []byte, ok bool) {
	n := 0
	for ; n < len(text) && text[n]-'0' <= 9; n++ {
		value = value*10 + int64(text[n]-'0')
	}
	return value, text[n:], n > 0 && n <= 13
}

// number reads a value, which may be empty.
func number(text []byte) traceformat.Optional[int64] {
	sign := int64(1)
	if hasPrefix(text, "-") {
		sign, text = -1, text[1:]
	}
	if value, rest, ok := digits(text); ok && len(rest) == 0 {
		return traceformat.Some(sign * value)
	}
	return traceformat.Optional[int64]{}
}

// positive is for the values that a gauge gives as 0 or -1 when it lacks them.
func positive(text []byte) traceformat.Optional[int64] {
	if value := number(text); value.Value > 0 && value.Value < 1e9 {
		return value
	}
	return traceformat.Optional[int64]{}
}

// signed is for a value that a gauge gives as the least int32 when it lacks it.
func signed(text []byte) traceformat.Optional[int64] {
	if value := number(text); value.Value > -1e9 && value.Value < 1e9 {
		return value
	}
	return traceformat.Optional[int64]{}
}

func pluggedIf(plugged bool) traceformat.Status {
	if plugged {
		return traceformat.StatusCharging
	}
	return traceformat.StatusDischarging
}
