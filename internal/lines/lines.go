// Package lines reads line-oriented text for the format parsers: it decodes,
// counts lines, bounds their length, and parses numbers without allocating.
package lines

import (
	"bufio"
	"errors"
	"io"

	"github.com/dewtrace/dewtrace/traceformat"
)

// A Scanner yields the lines of a text that are not blank, trimmed of spaces.
type Scanner struct {
	scanner *bufio.Scanner
	place   traceformat.Place
	line    []byte
}

// NewScanner returns a scanner of r, which errors call name.
func NewScanner(r io.Reader, name string) *Scanner {
	scanner := bufio.NewScanner(traceformat.Text(r))
	scanner.Buffer(make([]byte, 32<<10), traceformat.MaxLineBytes)
	return &Scanner{scanner: scanner, place: traceformat.Place{File: name}}
}

// Scan moves to the next line. When it returns false, check Err.
func (s *Scanner) Scan() bool {
	for s.scanner.Scan() {
		s.place.Line++
		s.line = trim(s.scanner.Bytes())
		if len(s.line) > 0 {
			return true
		}
	}
	return false
}

// Bytes returns the line. It is valid until the next Scan.
func (s *Scanner) Bytes() []byte { return s.line }

// Line returns the number of the line, counted from 1.
func (s *Scanner) Line() int { return s.place.Line }

// Place returns the file and number of the line.
func (s *Scanner) Place() traceformat.Place { return s.place }

// Err returns the error that ended the scan, if any.
func (s *Scanner) Err() error {
	err := s.scanner.Err()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, bufio.ErrTooLong):
		next := traceformat.Place{File: s.place.File, Line: s.place.Line + 1}
		return next.Errorf("the line is over the limit of %d MiB; is this a text file?", traceformat.MaxLineBytes>>20)
	}
	return traceformat.Place{File: s.place.File}.Errorf("%w", err)
}
