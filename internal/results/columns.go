package results

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/dewtrace/dewtrace/sim"
	"github.com/dewtrace/dewtrace/sim/compare"
	"github.com/dewtrace/dewtrace/sim/sweep"
)

// The tables whose columns are the model's, apart from those of detail.
const (
	runsTable      = "runs"
	breakdownTable = "breakdown"
	tracesTable    = "traces"
)

// A role is what a column of runs holds.
type role string

const (
	settingRole role = "setting"
	metricRole  role = "metric"
	stateRole   role = "state"
)

// A column is one column of a table that the model shapes. That of an axis has
// the axis's setting as its title.
type column struct {
	name, title, sqlType string
	role                 role
	better               sim.Better
	// place is the earliest position that any run gave the column. Runs need not
	// all have the same columns, and sorting by place gives one order whichever
	// run comes first.
	place int
}

// numeric stores whole numbers as integers, and labels such as 50s as text.
const numeric = "NUMERIC"

const syntheticColumn = "synthetic"

// sameAs goes by an axis's setting, since its name may have to give way to a metric's.
func (c column) sameAs(other column) bool {
	if c.role == settingRole {
		return other.role == settingRole && c.title == other.title
	}
	return other.role != settingRole && c.name == other.name
}

// section keeps a run's keys, settings, metrics and states apart, in that order.
func (c column) section() int {
	if c.name == syntheticColumn && c.role == "" {
		return 4
	}
	return slices.Index([]role{"", settingRole, metricRole, stateRole}, c.role)
}

func runColumns(axes []sweep.Axis, o *sim.Outcome) []column {
	// seed has no type, since INTEGER would round those of 64 bits.
	columns := []column{{name: "run", sqlType: "INTEGER PRIMARY KEY"}, {name: "repeat", sqlType: "INTEGER", place: 1}, {name: "seed", place: 2}}
	columns = append(columns, axisColumns(axes)...)
	for i, metric := range o.Metrics {
		columns = append(columns, column{metric.Key, metric.Title, numeric, metricRole, metric.Better, i})
	}
	for i, state := range o.States {
		columns = append(columns, column{compare.StatePrefix + state.Key, state.Title, "INTEGER", stateRole, sim.Neither, i})
	}
	return append(columns, column{name: syntheticColumn, sqlType: "INTEGER"})
}

// axisColumns leaves the names to [nameAxes].
func axisColumns(axes []sweep.Axis) (columns []column) {
	for i, axis := range axes {
		c := column{title: axis.Setting, sqlType: numeric, role: settingRole, place: i}
		if axis.LabelsAreText() {
			c.sqlType = "TEXT"
		}
		columns = append(columns, c)
	}
	return columns
}

func nameAxes(columns []column) {
	taken := map[string]bool{}
	for _, c := range columns {
		if c.role != settingRole {
			taken[c.name] = true
		}
	}
	for i, c := range columns {
		if c.role == settingRole {
			columns[i].name = ColumnName(c.title, func(name string) bool { return taken[name] })
			taken[columns[i].name] = true
		}
	}
}

// ColumnName returns a plain name for a setting: fleet_owner for fleet.owner,
// and jobs_setting for jobs if that is taken.
func ColumnName(setting string, taken func(name string) bool) string {
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(setting))
	for taken(name) {
		name += "_setting"
	}
	return name
}

// tableColumns returns the columns of a model's table, after some others.
func tableColumns(t sim.Table, columns ...column) []column {
	for _, c := range t.Columns {
		sqlType := [...]string{sim.Real: "REAL", sim.Integer: "INTEGER", sim.Text: "TEXT"}[c.Kind]
		columns = append(columns, column{name: c.Key, title: c.Title, sqlType: sqlType, place: len(columns)})
	}
	return columns
}

// columns returns none for a table that no run has made yet.
func (db *DB) columns(ctx context.Context, from querier, table string) (columns []column, err error) {
	var c column
	query := "SELECT name, title, role, better, type, " + db.since2("place", "position") + " FROM columns WHERE table_name = ? ORDER BY position"
	keep := func() error {
		columns = append(columns, c)
		return nil
	}
	err = each(ctx, from, query, []any{&c.name, &c.title, &c.role, &c.better, &c.sqlType, &c.place}, keep, table)
	return columns, err
}

// fit makes or widens a table so that it has the wanted columns. It returns
// them with the names that they have there.
func (db *DB) fit(tx *sql.Tx, table string, wanted []column) ([]column, error) {
	old, err := db.columns(context.Background(), tx, table)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(old)
	for _, c := range wanted {
		i := slices.IndexFunc(all, c.sameAs)
		if i < 0 {
			all = append(all, c)
			continue
		}
		all[i].place = min(all[i].place, c.place)
		if c.role == settingRole {
			all[i].sqlType = c.sqlType
		}
	}
	slices.SortFunc(all, func(a, b column) int {
		return cmp.Or(a.section()-b.section(), a.place-b.place, strings.Compare(a.name, b.name))
	})
	nameAxes(all)
	if slices.Equal(all, old) {
		return namedAsIn(all, wanted), nil
	}
	return namedAsIn(all, wanted), rebuild(tx, table, old, all)
}

func namedAsIn(all, some []column) []column {
	named := make([]column, len(some))
	for i, c := range some {
		named[i] = all[slices.IndexFunc(all, c.sameAs)]
	}
	return named
}

// rebuild gives a table new columns, and keeps its rows. SQLite itself can add a
// column only at the end.
func rebuild(tx *sql.Tx, table string, old, all []column) error {
	s := script{tx: tx}
	s.exec("DELETE FROM columns WHERE table_name = ?", table)
	definitions := make([]string, len(all))
	for i, c := range all {
		definitions[i] = quote(c.name) + " " + c.sqlType
		s.exec("INSERT INTO columns VALUES (?, ?, ?, ?, ?, ?, ?, ?)", table, i, c.name, c.sqlType, c.role, c.title, c.better, c.place)
	}
	create := fmt.Sprintf("CREATE TABLE main.%s (%s)", quote(table), strings.Join(definitions, ", "))
	if old == nil {
		s.exec(create)
		return s.err
	}
	s.exec(fmt.Sprintf("CREATE TABLE main.rebuilt AS SELECT * FROM main.%s ORDER BY rowid; DROP TABLE main.%[1]s", quote(table)))
	s.exec(create)
	s.exec(fmt.Sprintf("INSERT INTO main.%s (%s) SELECT %s FROM main.rebuilt ORDER BY rowid; DROP TABLE main.rebuilt",
		quote(table), quoteAll("", namedAsIn(all, old)), quoteAll("", old)))
	return s.err
}

// quoteAll lists the columns' names for SQL, each after a prefix such as "a.".
func quoteAll(prefix string, columns []column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = prefix + quote(c.name)
	}
	return strings.Join(names, ", ")
}
