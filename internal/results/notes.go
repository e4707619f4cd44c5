package results

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/dewtrace/dewtrace/sim/sweep"
)

const (
	// maxNotesAlike is the most notes shown that differ only in their numbers. A
	// model may give each run its own, which must not crowd out a trace's warning.
	maxNotesAlike = 5
	maxNotes      = 100
)

// Notes returns the doubts and assumptions that belong with the stored runs: the
// axes that had no effect, and then the runs' own distinct notes.
func (db *DB) Notes(ctx context.Context) ([]string, error) {
	made, err := db.columns(ctx, db.sql, runsTable)
	if err != nil {
		return nil, db.explain(err)
	}
	return db.notes(ctx, made)
}

// notes is Notes for a caller who has read the columns of the table runs already.
func (db *DB) notes(ctx context.Context, made []column) ([]string, error) {
	notes, err := db.axesWithoutEffect(ctx, made)
	if err != nil {
		return nil, db.explain(err)
	}
	number := regexp.MustCompile(`\d[\d,.:]*`)
	alike := map[string]int{}
	var note string
	var leftOut int
	err = each(ctx, db.sql, "SELECT note FROM notes ORDER BY note", []any{&note}, func() error {
		kind := number.ReplaceAllString(note, "0")
		alike[kind]++
		if alike[kind] > maxNotesAlike || len(notes) >= maxNotes {
			leftOut++
		} else {
			notes = append(notes, note)
		}
		return nil
	})
	if leftOut > 0 {
		notes = append(notes, fmt.Sprintf("the database's table notes has %d more like these", leftOut))
	}
	return notes, db.explain(err)
}

// axesWithoutEffect has a note for each axis whose values all give the same
// results, in every repeat and with every value of the other axes. It says
// nothing until all the runs are there.
func (db *DB) axesWithoutEffect(ctx context.Context, made []column) (notes []string, err error) {
	outcomes := slices.DeleteFunc(slices.Clone(made), func(c column) bool { return c.role != metricRole && c.role != stateRole })
	// The query stops at the first two neighbours on the axis that differ.
	query := fmt.Sprintf("SELECT EXISTS (SELECT 1 FROM runs a JOIN runs b ON b.run = a.run + ?1 WHERE a.run / ?1 %% ?2 < ?2 - 1 AND (%s) IS NOT (%s))",
		quoteAll("a.", outcomes), quoteAll("b.", outcomes))
	for i, axis := range db.Axes {
		if len(axis.Values) < 2 || len(outcomes) == 0 {
			continue
		}
		var hasEffect bool
		if err := db.sql.QueryRowContext(ctx, query, stride(db.Design, i), len(axis.Values)).Scan(&hasEffect); err != nil {
			return nil, err
		}
		if !hasEffect {
			notes = append(notes, noEffectNote(axis))
		}
	}
	if notes == nil {
		return nil, nil
	}
	stored, err := db.Count(ctx)
	if err != nil || stored < db.Runs() {
		return nil, err
	}
	return notes, nil
}

func noEffectNote(axis sweep.Axis) string {
	return fmt.Sprintf("%s has no effect: its %d values all give the same results", axis.Setting, len(axis.Values))
}
