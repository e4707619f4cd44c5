package swf

import (
	"math"

	"github.com/dewtrace/dewtrace/internal/lines"
)

// The columns that are read. The formats agree on the first sixteen.
const (
	numberColumn    = 0
	submitColumn    = 1
	runColumn       = 3
	allocatedColumn = 4
	requestedColumn = 7
	statusColumn    = 10
	userColumn      = 11
	siteColumn      = 16 // in GWF only

	swfColumns = 18
	gwfColumns = 29
)

// Values of the status column.
const (
	firstPartStatus = 2
	lastPartStatus  = 4
	cancelledStatus = 5
)

const layoutHint = "an SWF or GWF log has a job a line, in 18 or more columns with blanks between them, which start job, submit s, wait s, run s, processors"

type parser struct {
	scanner    *lines.Scanner
	line       []byte
	bounds     [gwfColumns]struct{ start, end int32 } // of its fields
	err        error                                  // the first in this line
	started    bool                                   // a line of data has been seen
	lastNumber int64                                  // the highest job number so far
	origins    map[string]int32
	leftOut    LeftOut
}

func (p *parser) parseLine() (job Job, isJob bool, err error) {
	line := p.scanner.Bytes()
	if line[0] == ';' || line[0] == '#' {
		return Job{}, false, nil
	}
	columns := p.split(line)
	if !p.started && p.isHeading(columns) {
		return Job{}, false, nil
	}
	if columns < swfColumns {
		return Job{}, false, p.scanner.Place().Errorf("%q ends at column %d; %s", lines.Excerpt(line), columns, layoutHint)
	}
	number := int64(p.whole(numberColumn, "the job number", 1<<53))
	submitS := p.number(submitColumn, "the submit time", MaxSeconds)
	runS := p.number(runColumn, "the run time", MaxSeconds)
	processors := p.whole(allocatedColumn, "the number of processors", MaxProcessors)
	if processors <= 0 {
		processors = p.whole(requestedColumn, "the requested number of processors", MaxProcessors)
	}
	if p.err != nil {
		return Job{}, false, p.err
	}
	status, _ := parseNumber(p.field(statusColumn)) // some grids write a word here
	repeated := p.started && number <= p.lastNumber
	p.started, p.lastNumber = true, max(p.lastNumber, number)
	switch {
	case repeated && status >= firstPartStatus && status <= lastPartStatus:
		p.leftOut.Parts++
	case runS < 0 || runS == 0 && status == cancelledStatus:
		p.leftOut.NoRunTime++
	case processors <= 0:
		p.leftOut.NoProcessors++
	case submitS < 0:
		p.leftOut.NoSubmitTime++
	default:
		return Job{number, int64(math.Round(submitS * 1000)), int64(math.Round(runS * 1000)), int32(processors), p.origin(columns)}, true, nil
	}
	return Job{}, false, nil
}

// split finds the fields of a line, and returns how many there are.
func (p *parser) split(line []byte) (columns int) {
	p.line = line
	for i := 0; i < len(line) && columns < len(p.bounds); i++ {
		if line[i] <= ' ' {
			continue
		}
		start := i
		for i < len(line) && line[i] > ' ' {
			i++
		}
		p.bounds[columns].start, p.bounds[columns].end = int32(start), int32(i)
		columns++
	}
	return columns
}

func (p *parser) field(column int) []byte { return p.line[p.bounds[column].start:p.bounds[column].end] }

// isHeading tells a title or a row of column names from a job, even a mistyped
// one: it does not start with a digit, and has few numbers.
func (p *parser) isHeading(columns int) bool {
	numbers := 0
	for column := range columns {
		if _, ok := parseNumber(p.field(column)); ok {
			numbers++
		}
	}
	first := p.line[0]
	return (first < '0' || first > '9') && numbers < swfColumns/2
}

// number reads a column, in which anything negative means unknown.
func (p *parser) number(column int, name string, limit float64) float64 {
	value, ok := parseNumber(p.field(column))
	if !ok || value > limit {
		p.refuse(column, name, "a number", limit)
	}
	return value
}

func (p *parser) whole(column int, name string, limit float64) float64 {
	value, ok := parseNumber(p.field(column))
	if !ok || value > limit || value != math.Trunc(value) {
		p.refuse(column, name, "a whole number", limit)
	}
	return max(value, -1)
}

func (p *parser) refuse(column int, name, kind string, limit float64) {
	if p.err == nil {
		p.err = p.scanner.Place().Errorf("%s in column %d is %q; give %s up to %.0f, or -1 if it is unknown",
			name, column+1, lines.Excerpt(p.field(column)), kind, limit)
	}
}

// parseNumber is quickest for the plain integers that most logs hold.
func parseNumber(field []byte) (float64, bool) {
	if value, ok := lines.Int(field); ok {
		return float64(value), true
	}
	return lines.Float(field)
}

func (p *parser) origin(columns int) int32 {
	name := p.field(userColumn)
	if columns == gwfColumns && string(p.field(siteColumn)) != "-1" {
		name = p.field(siteColumn)
	}
	// Real names are short and few. The bounds keep a broken log's out of memory.
	const longestName, mostNames = 128, 1 << 18
	name = name[:min(len(name), longestName)]
	origin, known := p.origins[string(name)]
	if !known {
		origin = int32(len(p.origins))
		if origin < mostNames {
			p.origins[string(name)] = origin
		}
	}
	return origin
}
