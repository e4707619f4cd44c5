package tabletext

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A stamp is a cell with a date, a clock time or both.
type stamp struct {
	clockMS    int64 // with two parts, they are taken as h:mm
	clockParts int
	fraction   bool // the last part has decimals
	hourMark   bool // as in 9h30
	*context
}

// A context is what stands before and after a stamp's clock time.
type context struct {
	date      string // its three parts with spaces between them, for the dateLayouts
	dotted    bool   // as in 1.2.2024
	daysMS    int64  // as in "1 day, 2:03:04"
	weekday   string
	meridiem  string // "am", "pm" or none
	hasOffset bool
	offsetMS  int64
	zone      string // a name whose offset is not known
}

// IsTime reports whether a cell holds a date, a clock time or both.
func IsTime(cell string) bool {
	_, ok := new(stampReader).read(cell)
	return ok
}

// IsDate reports whether a cell holds a date and no clock time.
func IsDate(cell string) bool {
	s, ok := new(stampReader).read(cell)
	return ok && s.clockParts == 0 && len(ordersFor(s.date)) > 0
}

// IsClock reports whether a cell holds a clock time and no date.
func IsClock(cell string) bool {
	s, ok := new(stampReader).read(cell)
	return ok && s.date == ""
}

// onTwelveHourDial reports whether a 12-hour clock may have lost its AM or PM here.
func (s stamp) onTwelveHourDial() bool {
	return s.meridiem == "" && s.daysMS == 0 && s.clockMS >= msPerHour && s.clockMS < 13*msPerHour
}

// A stampReader remembers the last context, which a log repeats for a whole day.
type stampReader struct {
	before, after string
	context       *context
}

// spellings are compiled at their first use, so that other commands start as fast.
var spellings = sync.OnceValue(func() (s struct {
	bareHour, hourMark, offset, word *regexp.Regexp
	signs                            *strings.Replacer
}) {
	s.bareHour = regexp.MustCompile(`(?i)\b(\d\d?) ?([ap]m)$`)
	s.hourMark = regexp.MustCompile(`\b(\d\d?)h(\d\d)$`)
	s.offset = regexp.MustCompile(`^ ?([ap]m)? ?(?:utc|gmt)?([+-])(\d\d?):?(\d\d)?`)
	s.word = regexp.MustCompile(`\d+|\pL+`)
	s.signs = strings.NewReplacer(
		"a.m", " am ", "a. m", " am ", "上午", " am ", "午前", " am ", "오전", " am ", "πμ", " am ", "π.μ", " am ",
		"p.m", " pm ", "p. m", " pm ", "下午", " pm ", "午後", " pm ", "오후", " pm ", "μμ", " pm ", "μ.μ", " pm ",
		"年", " ", "月", " ", "日", " ", "년", " ", "월", " ", "일", " ", "г", " ")
	return s
})

// read splits a cell around its clock time. It takes 2024-03-01T09:30:00+01:00,
// 1/3/24 9:30 PM, Fri Mar 1 09:30:00 UTC 2024, 26:03:04 and "1 day, 2:03:04".
func (r *stampReader) read(cell string) (s stamp, ok bool) {
	if strings.IndexByte(cell, ':') < 0 {
		if len(cell) > maxTimeBytes || !HasDigit(cell) {
			return s, false
		}
		cell, s.hourMark = withColons(cell)
	}
	before, after := cell, ""
	if colon := strings.IndexByte(cell, ':'); colon >= 0 {
		start := colon
		for start > 0 && isDigit(cell[start-1]) {
			start--
		}
		before = cell[:start]
		after, ok = s.readClock(cell[start:])
		if !ok {
			return s, false
		}
	} else if _, isNumber := ParseNumber(cell, MarkOf(cell)); isNumber { // 1,300.5 has three parts too
		return s, false
	}
	if r.context == nil || before != r.before || after != r.after {
		r.before, r.after, r.context = before, after, readContext(before, after)
	}
	s.context = r.context
	if s.context == nil || s.clockParts == 0 && !strings.Contains(s.date, " ") {
		return s, false
	}
	if s.meridiem == "" {
		return s, true
	}
	ok = s.clockParts > 0 && s.clockMS < 13*msPerHour
	s.clockMS %= 12 * msPerHour
	if s.meridiem == "pm" {
		s.clockMS += 12 * msPerHour
	}
	return s, ok
}

// withColons gives 20240301T093000, 9pm and 9h30 the colons of other clock times.
func withColons(cell string) (spelt string, hourMark bool) {
	if countDigits(cell) >= len("20240301") && strings.HasPrefix(cell, "20") {
		date, clock := cell[:8], strings.TrimLeft(cell[8:], "T_ -")
		if countDigits(clock) == len("093000") {
			return date + " " + clock[:2] + ":" + clock[2:4] + ":" + clock[4:], false
		}
	}
	if !strings.ContainsAny(cell, "hmM") { // which spares plain numbers the two patterns
		return cell, false
	}
	if spellings().hourMark.MatchString(cell) {
		return spellings().hourMark.ReplaceAllString(cell, "$1:$2"), true
	}
	return spellings().bareHour.ReplaceAllString(cell, "$1:00 $2"), false
}

// readClock reads h:mm or h:mm:ss, perhaps with decimals. Package time cannot,
// since elapsed hours go past 24.
func (s *stamp) readClock(text string) (rest string, ok bool) {
	unitMS := int64(msPerHour)
	for {
		digits := countDigits(text)
		value, _ := ParseDigits(text[:digits])
		if digits == 0 || digits > 6 || s.clockParts > 0 && (digits > 2 || value > 60) {
			return "", false
		}
		s.clockMS += value * unitMS
		s.clockParts++
		text = text[digits:]
		if s.clockParts == 3 || !strings.HasPrefix(text, ":") {
			break
		}
		text, unitMS = text[1:], unitMS/60
	}
	if len(text) > 1 && (text[0] == '.' || text[0] == ',') && isDigit(text[1]) {
		end := 1 + countDigits(text[1:])
		decimals, scale := int64(0), int64(1)
		for _, digit := range text[1:min(end, 7)] {
			decimals, scale = 10*decimals+int64(digit-'0'), 10*scale
		}
		s.clockMS += (decimals*unitMS + scale/2) / scale
		text, s.fraction = text[end:], true
	}
	return text, true
}

// readContext returns nil if the words are no date, zone or their like.
func readContext(before, after string) *context {
	if len(before)+len(after) > maxTimeBytes || strings.TrimSpace(before) == "-" {
		return nil
	}
	c := &context{dotted: strings.HasPrefix(before[countDigits(before):], ".")}
	words := func(text string) []string { return spellings().word.FindAllString(spellings().signs.Replace(text), -1) }
	after, _, _ = strings.Cut(strings.ToLower(after), " (") // JavaScript adds the zone's full name
	leading := words(strings.ToLower(before))
	var parts []string
	for i, word := range append(leading, words(c.cutOffset(after))...) {
		switch {
		case isDigit(word[0]):
			parts = append(parts, word)
		case Heading{word}.Has("t at st nd rd th uhr"):
		case Heading{word}.Has("am pm a p"):
			c.meridiem = word[:1] + "m"
		case Heading{word}.Has("z utc gmt"):
			c.hasOffset = true
		case Heading{word}.Has("d day days") && len(parts) == 1 && len(parts[0]) <= 4:
			days, _ := ParseDigits(parts[0])
			c.daysMS, parts = days*msPerDay, nil
		case len(word) >= 3 && strings.Contains(monthNames, " "+word):
			parts = append(parts, word[:3])
		case len(word) >= 3 && strings.Contains(weekdayNames, " "+word):
			c.weekday = word[:3]
		case i < len(leading) || len(word) < 3 || len(word) > 5 || !isLetter(word[0]):
			return nil
		case !c.hasOffset:
			c.zone = word
		}
	}
	c.date = strings.Join(parts, " ")
	if len(parts) != 0 && len(parts) != 3 && countDigits(c.date) != len("20240301") {
		return nil
	}
	return c
}

// cutOffset reads +01:00, -0500 or GMT+1 from the start of what follows a clock time.
func (c *context) cutOffset(after string) (rest string) {
	found := spellings().offset.FindStringSubmatch(after)
	if found == nil {
		return after
	}
	meridiem, sign := found[1], found[2]
	hours, _ := strconv.Atoi(sign + found[3])
	minutes, _ := strconv.Atoi(sign + found[4])
	c.hasOffset, c.offsetMS = true, int64(hours)*msPerHour+int64(minutes)*msPerMinute
	return meridiem + " " + after[len(found[0]):]
}

const (
	monthNames   = " january february march april may june july august september october november december"
	weekdayNames = " monday tuesday wednesday thursday friday saturday sunday"
)
