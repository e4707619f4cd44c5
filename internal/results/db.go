// Package results keeps an experiment's runs in one SQLite file.
//
// A [Header] says which runs belong in a file, and what they followed from: the
// experiment's settings, the hashes of its inputs and dewtrace's version. [Prepare]
// checks an experiment and returns a [Sweep], which runs it into a file. That
// starts, resumes or extends the file, and refuses one of another experiment.
// [Merge] joins the files of shards. [Open] returns a [DB] to read.
//
// Runs are added in transactions, so a file is sound whenever its writer is
// killed. No row depends on the clock, on the order of the runs, or on the steps
// in which the experiment grew.
package results

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FormatVersion is the version of the schema that this package writes, and the
// newest that it opens. SQLite holds it as user_version.
const FormatVersion = 2

// applicationID is "DewT".
const applicationID = 0x44657754

//go:embed schema.sql
var schema string

// A DB is an open results database.
type DB struct {
	Header
	path string
	sql  *sql.DB
	// known holds the rows of traces that have been stored, and need not be tried again.
	known map[string]bool
}

// Open opens a database for reading. It may be unfinished, or one shard.
func Open(ctx context.Context, path string) (*DB, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist; 'dewtrace sweep' writes a results database", path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, notResults(path)
	}
	// Even a reader may have to undo a killed writer's last transaction.
	db, err := connect(path, "rw")
	if err != nil {
		return nil, err
	}
	err = db.checkVersion(ctx)
	if err == nil {
		err = db.explain(db.readHeader(ctx))
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// Close closes the database.
func (db *DB) Close() error { return db.sql.Close() }

// connect keeps SQLite's rollback journal, since its write-ahead log does not
// work on the network file systems of clusters.
func connect(path, mode string) (*DB, error) {
	address, err := addressOf(path)
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", address+"?mode="+mode+"&_txlock=immediate&_pragma=busy_timeout(30000)")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	return &DB{path: path, sql: pool, known: map[string]bool{}}, nil
}

// addressOf returns a file's URI, in which SQLite takes no part of a name for an option.
func addressOf(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	return address.String(), err
}

func (db *DB) checkVersion(ctx context.Context) error {
	var application int
	err := db.sql.QueryRowContext(ctx, "PRAGMA application_id").Scan(&application)
	if err == nil {
		err = db.sql.QueryRowContext(ctx, "PRAGMA user_version").Scan(&db.Format)
	}
	switch {
	case err != nil:
		return db.explain(err)
	case application != applicationID:
		return notResults(db.path)
	case db.Format > FormatVersion:
		return fmt.Errorf("%s has format version %d, and this dewtrace reads up to %d; use a newer one", db.path, db.Format, FormatVersion)
	}
	return nil
}

func notResults(path string) error {
	return fmt.Errorf("%s is not a results database from 'dewtrace sweep'", path)
}

// explain names the file in an error, and restates SQLite's commonest ones.
func (db *DB) explain(err error) error { return explainAt(db.path, err) }

func explainAt(path string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		if failure.Code() == sqlite3.SQLITE_READONLY_DBMOVED {
			return fmt.Errorf("%s was moved or replaced while it was being written; give each sweep a file of its own", path)
		}
		// No path: in a merge, the file being read is not the one at fault.
		if code := failure.Code(); code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR_WRITE || code == sqlite3.SQLITE_IOERR_FSYNC {
			return errors.New("the results cannot be written, as the disk is full or failing; free some space, and repeat the command")
		}
		switch failure.Code() & 0xff {
		case sqlite3.SQLITE_NOTADB:
			return notResults(path)
		case sqlite3.SQLITE_CORRUPT:
			return fmt.Errorf("%s is damaged or cut short; copy it again, or run the experiment afresh", path)
		case sqlite3.SQLITE_BUSY:
			return fmt.Errorf("%s is locked by another program; close that, and try again", path)
		}
	}
	return fmt.Errorf("%s: %w", path, err)
}

// transact runs work in a transaction. It takes no context, so that finished runs
// are stored even after Ctrl-C.
func (db *DB) transact(work func(*sql.Tx) error) error {
	tx, err := db.sql.Begin()
	if err != nil {
		return db.explain(err)
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return db.explain(err)
	}
	return db.explain(tx.Commit())
}

// A querier is a database, or a transaction on it.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each scans every row of a query into targets, and calls visit after each.
func each(ctx context.Context, from querier, query string, targets []any, visit func() error, args ...any) error {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// list returns the one column of a query.
func list[T any](ctx context.Context, from querier, query string) (values []T, err error) {
	var value T
	err = each(ctx, from, query, []any{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}

// A script runs statements in a transaction, and skips those after a failure.
type script struct {
	tx  *sql.Tx
	err error
}

func (s *script) exec(statement string, args ...any) {
	if s.err == nil {
		_, s.err = s.tx.Exec(statement, args...)
	}
}

// since2 returns the name of a column that format 2 added or, for an older
// database, the value to read in its place.
func (db *DB) since2(column, otherwise string) string {
	if db.Format < 2 {
		return otherwise
	}
	return column
}

// quote makes any text a name in SQL.
func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
