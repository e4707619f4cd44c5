package cnf

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/dewtrace/dewtrace/internal/lines"
	"github.com/dewtrace/dewtrace/traceformat"
	"github.com/dewtrace/dewtrace/traceformat/internal/screen"
)

// ReadUserActivity reads an owner's screen log, whose rows are ms;ON and ms;OFF,
// in any order. Times since 1970 are counted from the first row. The screen
// starts off, and a session still open at the end stops at the last row. A file
// without such rows gives [traceformat.ErrOtherFormat].
func ReadUserActivity(r io.Reader, name string) ([]traceformat.Session, error) {
	text := bufio.NewReader(r)
	head, _ := text.Peek(text.Size()) // the next read repeats any error
	isRow := func(*lines.Scanner) error { return traceformat.ErrOtherFormat }
	if len(head) < text.Size() && eachRow(bytes.NewReader(head), name, isRow) == nil {
		return nil, nil // a file without rows is an owner who never uses the phone
	}
	log, err := screen.ReadTable(text, name, screen.Options{InScenario: true})
	if errors.Is(err, traceformat.ErrOtherFormat) {
		return nil, traceformat.Place{File: name}.Errorf("it has no rows of a time in ms and ;ON or ;OFF: %w", err)
	}
	if err != nil {
		return nil, err
	}
	return log.Sessions, nil
}

// Traffic is data that a phone's owner sends or receives.
type Traffic struct{ TimeMS, Bytes int64 }

// ReadNetworkActivity reads rows of ms;bytes;IN and ms;bytes;OUT. The direction
// is not kept, because the Wi-Fi model prices both alike.
func ReadNetworkActivity(r io.Reader, name string) ([]Traffic, error) {
	var traffic []Traffic
	err := eachRow(r, name, func(scanner *lines.Scanner) error {
		timeMS, rest, err := cutTime(scanner, scanner.Bytes(), 0)
		if err != nil {
			return err
		}
		_, rest, count, ok := lines.CutInt(rest, ';')
		direction, _ := lines.Cut(rest, ';')
		if !ok || count < 0 || !is(direction, "IN") && !is(direction, "OUT") {
			return scanner.Place().Errorf("%q is not ms;bytes;IN or ms;bytes;OUT, with bytes of 0 or more", lines.Excerpt(scanner.Bytes()))
		}
		traffic = append(traffic, Traffic{timeMS, count})
		return nil
	})
	return traffic, err
}

// A ConnectionEvent is a phone entering or leaving the network.
type ConnectionEvent struct {
	TimeMS int64
	Enters bool
}

// ReadConnectionEvents reads rows of ENTER_NETWORK;ms and LEAVE_NETWORK;ms,
// and returns them in order of time.
func ReadConnectionEvents(r io.Reader, name string) ([]ConnectionEvent, error) {
	var events []ConnectionEvent
	err := eachRow(r, name, func(scanner *lines.Scanner) error {
		kind, rest := lines.Cut(scanner.Bytes(), ';')
		if !is(kind, "ENTER_NETWORK") && !is(kind, "LEAVE_NETWORK") {
			return unknownLine(scanner, true, "ENTER_NETWORK or LEAVE_NETWORK")
		}
		timeMS, _, err := cutTime(scanner, rest, 0)
		events = append(events, ConnectionEvent{timeMS, is(kind, "ENTER_NETWORK")})
		return err
	})
	slices.SortStableFunc(events, func(a, b ConnectionEvent) int { return cmp.Compare(a.TimeMS, b.TimeMS) })
	return events, err
}

// eachRow calls visit for each line that is not a comment.
func eachRow(r io.Reader, name string, visit func(*lines.Scanner) error) error {
	scanner := lines.NewScanner(r, name)
	for scanner.Scan() {
		if isComment(scanner.Bytes()) {
			continue
		}
		if err := visit(scanner); err != nil {
			return err
		}
	}
	return scanner.Err()
}
