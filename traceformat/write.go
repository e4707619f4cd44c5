package traceformat

import (
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// WriteDir writes the pack into a folder, creating it if need be. The same
// pack always gives the same bytes. The write is not atomic: give it a fresh
// folder and rename that.
func (p *Pack) WriteDir(dir string) error { return p.Write(NewDirWriter(dir)) }

// WriteZip writes the pack as a zip archive.
func (p *Pack) WriteZip(w io.Writer) error { return p.Write(NewZipWriter(w)) }

// Write gives the whole pack to a writer, and finishes it.
func (p *Pack) Write(w *Writer) error {
	tasks := make([]func() error, len(p.Owners))
	for i, owner := range p.Owners {
		tasks[i] = func() error { return w.AddOwner(i, owner) }
	}
	if err := inParallel(tasks); err != nil {
		return err
	}
	return w.Finish(p)
}

// A Writer writes a pack whose owners need not be in memory all at once.
type Writer struct {
	dir     string
	archive *archive // nil for a folder

	ownerRows atomic.Int64

	mu     sync.Mutex
	owners []ownerEntry
}

// NewDirWriter returns a writer into a folder.
func NewDirWriter(dir string) *Writer { return &Writer{dir: dir} }

// NewZipWriter returns a writer of a zip archive.
func NewZipWriter(w io.Writer) *Writer { return &Writer{archive: newArchive(w)} }

// AddOwner writes the owner at a position, counted from 0. It is safe for
// concurrent use, and the order of the calls does not change what is written.
func (w *Writer) AddOwner(position int, owner *Owner) error {
	rows := len(owner.Timeline) + len(owner.Battery) + len(owner.CPU)
	if w.ownerRows.Add(int64(rows)) > MaxOwnerRows {
		return errTooManyOwnerRows // such a pack would not open again
	}
	entry, files, err := encodeOwner(owner, ownerStem(position+1))
	if err != nil {
		return err
	}
	w.mu.Lock()
	for len(w.owners) <= position {
		w.owners = append(w.owners, ownerEntry{})
	}
	w.owners[position] = entry
	w.mu.Unlock()
	return w.put(position, files)
}

// Finish writes the rest of the pack: all but p.Owners.
func (w *Writer) Finish(p *Pack) error {
	if err := validateWithoutOwners(p); err != nil {
		return err
	}
	repeats := map[Key]int{}
	entries := make([]traceEntry, len(p.Traces))
	var pending []pendingFile
	for i, trace := range p.Traces {
		repeats[trace.Key]++
		entries[i] = addTrace(&pending, trace, traceStem(trace.Key, repeats[trace.Key]))
	}
	files, err := encodeAll(pending)
	if err != nil {
		return err
	}
	manifestFile, err := encodeManifest(p, entries, w.owners)
	if err != nil {
		return err
	}
	if err := w.put(len(w.owners), append(files, manifestFile)); err != nil {
		return err
	}
	if w.archive != nil {
		return w.archive.close()
	}
	return nil
}

func (w *Writer) put(position int, files []File) error {
	if w.archive != nil {
		return w.archive.add(position, files)
	}
	for _, file := range files {
		if err := file.WriteIn(w.dir); err != nil {
			return err
		}
	}
	return nil
}

// A File is one file of a pack.
type File struct {
	Name string // relative to the pack, with forward slashes
	Data []byte
}

// WriteIn writes the file into a pack's folder, creating folders as needed.
func (f File) WriteIn(dir string) error {
	name := filepath.Join(dir, filepath.FromSlash(f.Name))
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, f.Data, 0o666)
}
