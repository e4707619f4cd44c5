package batterystats

import (
	"bytes"
	"time"

	"github.com/dewtrace/dewtrace/internal/runs"
	"github.com/dewtrace/dewtrace/traceformat"
)

// The two forms for people differ only in how a row gives its time:
//
//	+3h23m28s051ms (4) 042 status=charging plug=ac
//	11-07 14:43:37.265 099 status=discharging

// isTextRow recognises a history that was cut from under its heading. A bug
// report has logs that are dated alike, so a dated row must be a first one.
func isTextRow(line []byte) bool {
	if _, rest, ok := cutOffset(line); ok {
		return hasPrefix(rest, "RESET:TIME") || bytes.Contains(rest, []byte("status="))
	}
	if !isDated(line) {
		return false
	}
	rest := line[datedLength:]
	return hasPrefix(rest, "RESET:TIME") || isLevel(rest) && hasPrefix(rest[3:], " status=")
}

func isLevel(text []byte) bool {
	_, rest, ok := digits(text)
	return ok && len(text)-len(rest) == 3 && (len(rest) == 0 || rest[0] == ' ')
}

// parseTextRow passes over what is no row, such as the Details: lines.
func (h *history) parseTextRow(line []byte) error {
	timeMS, rest, ok := cutOffset(line)
	dated := !ok && isDated(line)
	if !ok && !dated {
		return nil
	}
	if dated {
		rest = line[datedLength:]
	}
	switch {
	case !isLevel(rest) && dated:
		return h.parseDatedMarker(line, rest)
	case !isLevel(rest):
		h.timeMS = timeMS
		word, wall := splitMarker(rest)
		return h.marker(word, traceformat.Optional[int64]{Value: h.inZone(wall), Known: !wall.IsZero()})
	case dated:
		timeMS = h.calendar.timeMS(line)
	}
	h.timeMS = timeMS
	h.level = number(rest[:3])
	h.parseTokens(rest[3:])
	return h.changed()
}

// splitMarker reads a row without a level, such as "RESET:TIME: 2024-05-06-08-00-00".
// The time is zero if the row has none.
func splitMarker(rest []byte) (word []byte, wall time.Time) {
	const layout = "2006-01-02-15-04-05"
	word, _ = cut(rest, ':')
	if _, stamp, found := bytes.Cut(rest, []byte("TIME: ")); found {
		wall, _ = time.Parse(layout, string(stamp[:min(len(stamp), len(layout))]))
	}
	return word, wall
}

func (h *history) parseDatedMarker(line, rest []byte) error {
	word, wall := splitMarker(rest)
	if err := h.marker(word, traceformat.Optional[int64]{}); err != nil || wall.IsZero() {
		return err
	}
	// A history that began without a year keeps counting without one until its run ends.
	stated := calendar{year: wall.Year(), month: int(wall.Month())}
	if h.calendar.knowsYear() {
		h.calendar = stated
	}
	if h.running {
		if err := h.clockSet(h.calendar.timeMS(line)); err != nil {
			return err
		}
	}
	if !h.running {
		h.calendar = stated
	}
	return nil
}

func (h *history) parseTokens(tokens []byte) {
	for len(tokens) > 0 {
		// Tags are quoted, and may hold any word and further quotes. They come
		// after the battery's values, but a wake lock's comes before +screen.
		end := 0
		for end < len(tokens) && tokens[end] != ' ' && tokens[end] != '"' {
			end++
		}
		token := tokens[:end]
		if end < len(tokens) && tokens[end] == '"' {
			tokens = afterTag(tokens[end+1:])
			continue
		}
		tokens = tokens[min(end+1, len(tokens)):]
		switch {
		case len(token) < len("temp=0"):
		case token[0] == '+' || token[0] == '-':
			if string(token[1:]) == "screen" {
				h.screenOn = token[0] == '+'
			}
		case hasPrefix(token, "charge="):
			h.chargeMAH = positive(token[len("charge="):])
		case hasPrefix(token, "current="): // Samsung's own
			h.currentMA = signed(token[len("current="):])
		case hasPrefix(token, "volt="):
			h.voltageMV = positive(token[len("volt="):])
		case hasPrefix(token, "temp="):
			h.deciCelsius = number(token[len("temp="):])
		case hasPrefix(token, "status="):
			h.status = runs.ParseStatus(token[len("status="):])
		case hasPrefix(token, "plug="):
			h.plug = pluggedIf(string(token) != "plug=none")
		}
	}
}

// afterTag returns what follows the first quote that has a space after it.
// Searching for the quote alone is faster than searching for both.
func afterTag(text []byte) []byte {
	for {
		_, text = cut(text, '"')
		if len(text) == 0 {
			return nil
		}
		if text[0] == ' ' {
			return text[1:]
		}
	}
}

// cutOffset reads "0 (2) ", "+1d02h03m04s005ms (2) " or "-3h10m47s787ms ".
func cutOffset(line []byte) (offsetMS int64, rest []byte, ok bool) {
	sign := int64(1)
	switch line[0] {
	case '0':
		rest = line[1:]
	case '-':
		sign = -1
		fallthrough
	case '+':
		for rest = line[1:]; len(rest) > 0 && rest[0] != ' '; {
			var count int64
			count, rest, ok = digits(rest)
			if !ok || len(rest) == 0 || count > 100_000 {
				return 0, nil, false
			}
			unitMS := int64(0)
			switch rest[0] {
			case 'd':
				unitMS = 86_400_000
			case 'h':
				unitMS = 3_600_000
			case 's':
				unitMS = 1000
			case 'm':
				unitMS = 60_000
				if hasPrefix(rest, "ms") {
					unitMS, rest = 1, rest[1:]
				}
			default:
				return 0, nil, false
			}
			offsetMS, rest = offsetMS+count*unitMS, rest[1:]
		}
	}
	if hasPrefix(rest, " ") && line[0] == '-' && !hasPrefix(rest, " (") { // Android 4 counts back from the dump, and gives no size
		return sign * offsetMS, rest[1:], len(rest) < len(line)-1
	}
	if !hasPrefix(rest, " (") {
		return 0, nil, false
	}
	_, rest, ok = digits(rest[2:])
	if !ok || !hasPrefix(rest, ") ") {
		return 0, nil, false
	}
	return sign * offsetMS, rest[2:], true
}

const datedLength = len("11-07 14:43:37.072 ")

func isDated(line []byte) bool {
	const pattern = "00-00 00:00:00.000 "
	if len(line) <= len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if line[i] != pattern[i] && (pattern[i] != '0' || line[i]-'0' > 9) {
			return false
		}
	}
	return true
}
