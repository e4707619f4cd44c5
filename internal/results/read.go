package results

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/compare"
)

// Count returns the number of runs that the database holds so far.
func (db *DB) Count(ctx context.Context) (runs int, err error) {
	var hasTable bool
	err = db.sql.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM columns WHERE table_name = ?)", runsTable).Scan(&hasTable)
	if err == nil && hasTable {
		err = db.sql.QueryRowContext(ctx, "SELECT count(*) FROM runs").Scan(&runs)
	}
	return runs, db.explain(err)
}

// Results returns the stored runs for package compare. They read each metric
// when it is first needed, so the database must stay open.
func (db *DB) Results(ctx context.Context) (*compare.Results, error) {
	columns, err := db.columns(ctx, db.sql, runsTable)
	r := &compare.Results{Design: db.Design}
	r.Read = func(keys ...string) ([][]float64, error) { return db.values(ctx, columns, keys) }
	if err != nil || columns == nil {
		return r, db.explain(err)
	}
	for _, c := range columns {
		metric := compare.Metric{Key: c.name, Title: c.title, Better: c.better}
		switch c.role {
		case metricRole:
			r.Metrics = append(r.Metrics, metric)
		case stateRole:
			r.States = append(r.States, metric)
		}
	}
	err = db.sql.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM runs WHERE synthetic)").Scan(&r.Synthetic)
	if err != nil {
		return nil, db.explain(err)
	}
	r.Notes, err = db.notes(ctx, columns)
	return r, err
}

// Values returns numeric columns of the table runs, such as "completed", each
// indexed by the run's number. A missing run or an unknown value is NaN.
func (db *DB) Values(ctx context.Context, names ...string) ([][]float64, error) {
	made, err := db.columns(ctx, db.sql, runsTable)
	if err != nil {
		return nil, db.explain(err)
	}
	return db.values(ctx, made, names)
}

// values is Values for a caller who has read the table's columns already. Each
// reading of them costs a small report about a fortieth of its time.
func (db *DB) values(ctx context.Context, made []column, names []string) ([][]float64, error) {
	values := make([][]float64, len(names))
	for i := range values {
		values[i] = slices.Repeat([]float64{math.NaN()}, db.Runs())
	}
	return values, db.scanRuns(ctx, made, names, func(run int, row []sql.NullFloat64) {
		for i, value := range row {
			if value.Valid {
				values[i][run] = value.Float64
			}
		}
	})
}

// scanRuns visits the runs in order. Made is all the columns of their table.
func (db *DB) scanRuns(ctx context.Context, made []column, names []string, visit func(run int, row []sql.NullFloat64)) error {
	if made == nil {
		return nil
	}
	columns := []column{{name: "run"}}
	for _, name := range names {
		// SQLite would take an unknown name for text.
		i := slices.IndexFunc(made, func(c column) bool { return c.name == name })
		if i < 0 {
			return fmt.Errorf("%s has no column %q; choose from %s", db.path, name, quoteAll("", made))
		}
		columns = append(columns, made[i])
	}
	run, runs, row := 0, db.Runs(), make([]sql.NullFloat64, len(names))
	targets := []any{&run}
	for i := range row {
		targets = append(targets, &row[i])
	}
	query := "SELECT " + quoteAll("", columns) + " FROM runs ORDER BY run"
	return db.explain(each(ctx, db.sql, query, targets, func() error {
		if run < 0 || run >= runs {
			return fmt.Errorf("run %d is not one of its experiment's", run)
		}
		visit(run, row)
		return nil
	}))
}

// Breakdown returns the [sim.Outcome] Groups of some points, with each number
// the mean of the point's repeats. A point without runs is left out.
func (db *DB) Breakdown(ctx context.Context, points []int) (map[int]sim.Table, error) {
	columns, err := db.columns(ctx, db.sql, breakdownTable)
	if err != nil || len(columns) < 2 {
		return nil, db.explain(err)
	}
	var point int
	var name sql.NullString
	means := make([]sql.NullFloat64, len(columns))
	selected, targets := quote(columns[1].name), []any{&point, &name}
	shape := []sim.Column{{Key: columns[1].name, Title: columns[1].title, Kind: sim.Text}}
	for _, c := range columns[2:] {
		if c.sqlType != "TEXT" {
			selected += ", avg(" + quote(c.name) + ")"
			targets = append(targets, &means[len(shape)])
			shape = append(shape, sim.Column{Key: c.name, Title: c.title})
		}
	}
	rows := map[int][][]sim.Value{}
	query := fmt.Sprintf("SELECT run / %d, %s FROM breakdown WHERE run / %[1]d IN %[3]s GROUP BY 1, 2 ORDER BY min(rowid)", db.Repeats, selected, sqlList(points))
	err = each(ctx, db.sql, query, targets, func() error {
		row := make([]sim.Value, len(shape))
		for i := range row {
			row[i].Number.Value, row[i].Number.Known = means[i].Float64, means[i].Valid
		}
		row[0].Text = name.String
		rows[point] = append(rows[point], row)
		return nil
	})
	tables := map[int]sim.Table{}
	for point, rows := range rows {
		tables[point] = sim.Table{Name: breakdownTable, Columns: shape, Rows: slices.Values(rows)}
	}
	return tables, db.explain(err)
}

func jsonList(numbers []int) string {
	text, _ := json.Marshal(append([]int{}, numbers...))
	return string(text)
}

func sqlList(numbers []int) string { return "(" + strings.Trim(jsonList(numbers), "[]") + ")" }
