package lines

import (
	"bytes"
	"math"
	"strconv"

	"github.com/dewtrace/dewtrace/internal/tabletext"
)

// Cut returns the field before the first separator, trimmed of spaces, and the
// text after it. Without a separator, the rest is empty.
func Cut(text []byte, separator byte) (field, rest []byte) {
	if i := bytes.IndexByte(text, separator); i >= 0 {
		return trim(text[:i]), text[i+1:]
	}
	return trim(text), nil
}

// trim spares the usual field, which has no spaces around it, a call.
func trim(text []byte) []byte {
	if len(text) > 0 && text[0]-'!' < 95 && text[len(text)-1]-'!' < 95 {
		return text
	}
	return bytes.TrimSpace(text)
}

// Int parses a whole decimal number.
func Int(field []byte) (int64, bool) {
	if value, digits := leadingDigits(field); digits > 0 && digits == len(field) {
		return value, true
	}
	value, err := strconv.ParseInt(string(field), 10, 64)
	return value, err == nil
}

// CutInt is [Cut] and then [Int], in one pass over the usual field of plain digits.
func CutInt(text []byte, separator byte) (field, rest []byte, value int64, ok bool) {
	value, digits := leadingDigits(text)
	switch {
	case digits > 0 && digits == len(text):
		return text, nil, value, true
	case digits > 0 && text[digits] == separator:
		return text[:digits], text[digits+1:], value, true
	}
	field, rest = Cut(text, separator)
	value, ok = Int(field)
	return field, rest, value, ok
}

// leadingDigits reads up to 18 digits, which cannot overflow. Checking for that at
// each digit, as strconv must, is a fifth of the time to load a scenario.
func leadingDigits(text []byte) (value int64, digits int) {
	text = text[:min(len(text), 18)]
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		value = value*10 + int64(text[digits]-'0')
	}
	return value, digits
}

// Whole is like [Int], and also takes quotes and the spellings of [tabletext.ParseWhole].
func Whole(field []byte) (int64, bool) {
	if value, ok := Int(field); ok {
		return value, true
	}
	return tabletext.ParseWhole(string(bytes.Trim(field, `"`)))
}

// Float parses a finite number.
func Float(field []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(field), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// Excerpt shortens text for an error message, which should print it with %q.
func Excerpt(text []byte) string {
	const longest = 60
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}
