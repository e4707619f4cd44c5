package traceformat

import (
	"io/fs"
	"maps"
	"slices"
)

// An Edit changes a stored pack without writing again what stays the same.
// Change its Pack, and then store what [Edit.Changes] returns.
type Edit struct {
	// Pack's owners come without their rows, which are most of a large pack.
	// Owners and traces may be added, removed or replaced. The rows of those
	// that were stored must not be changed in place.
	Pack *Pack

	reader packReader
	traces map[*Trace]traceEntry
	owners map[*Owner]ownerEntry
}

// EditPack reads the manifest and the traces of the pack at the root of fsys.
// Its errors are those of [ReadPack].
func EditPack(fsys fs.FS, name string) (*Edit, error) {
	e := &Edit{reader: packReader{fsys, name}, traces: map[*Trace]traceEntry{}, owners: map[*Owner]ownerEntry{}}
	m, err := e.reader.manifest()
	if err != nil {
		return nil, err
	}
	owners := m.Owners
	m.Owners = nil
	e.Pack, err = e.reader.load(m, ReadOptions{})
	if err != nil {
		return nil, err
	}
	for i, trace := range e.Pack.Traces {
		e.traces[trace] = m.Traces[i]
	}
	for _, entry := range owners {
		e.Pack.Owners = append(e.Pack.Owners, &entry.Owner)
		e.owners[&entry.Owner] = entry
	}
	return e, nil
}

// Changes turn a stored pack into the edited one. Whoever stores Added first,
// then Manifest, and deletes Unused last, leaves a whole pack at every moment.
type Changes struct {
	Added    []File // under names that no file has yet
	Manifest File
	// Unused are the files that the pack no longer needs. A file that
	// [CheckReplaceable] refuses is not among them, and so stays with its user.
	Unused []string
}

// Changes validates the edited pack, and returns what must be stored.
func (e *Edit) Changes() (*Changes, error) {
	if err := validateWithoutOwners(e.Pack); err != nil {
		return nil, err
	}
	stems := stemFinder{fsys: e.reader.fsys, given: map[string]bool{}}
	traces := make([]traceEntry, len(e.Pack.Traces))
	var pending []pendingFile
	for i, trace := range e.Pack.Traces {
		entry, stored := e.traces[trace]
		entry.Trace = *trace
		if !stored {
			stem := stems.first(1, func(repeat int) string { return traceStem(trace.Key, repeat) })
			entry = addTrace(&pending, trace, stem)
		}
		traces[i] = entry
	}
	added, err := encodeAll(pending)
	if err != nil {
		return nil, err
	}
	changes := &Changes{Added: added}
	owners := make([]ownerEntry, len(e.Pack.Owners))
	for i, owner := range e.Pack.Owners {
		entry, stored := e.owners[owner]
		entry.Owner = *owner
		if !stored {
			encoded, files, err := encodeOwner(owner, stems.first(i+1, ownerStem))
			if err != nil {
				return nil, err
			}
			entry = encoded
			changes.Added = append(changes.Added, files...)
		}
		owners[i] = entry
	}
	changes.Unused = e.unusedFiles(traces, owners)
	manifestFile, err := encodeManifest(e.Pack, traces, owners)
	changes.Manifest = manifestFile
	return changes, err
}

// unusedFiles lists our own files that the stored manifest names and the new entries do not.
func (e *Edit) unusedFiles(traces []traceEntry, owners []ownerEntry) []string {
	used := map[string]bool{}
	for _, name := range fileNames(traces, owners) {
		used[name] = true
	}
	stored := fileNames(slices.Collect(maps.Values(e.traces)), slices.Collect(maps.Values(e.owners)))
	return slices.DeleteFunc(stored, func(name string) bool {
		return used[name] || name == ManifestName || CheckReplaceable(e.reader.fsys, e.reader.name, name) != nil
	})
}

func fileNames(traces []traceEntry, owners []ownerEntry) []string {
	var names []string
	for _, entry := range traces {
		names = append(names, entry.BatteryFile, entry.CPUFile)
	}
	for _, entry := range owners {
		names = append(names, entry.TimelineFile, entry.BatteryFile, entry.CPUFile)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// A stemFinder finds names for new files that overwrite nothing.
type stemFinder struct {
	fsys  fs.FS
	given map[string]bool
}

// first returns the first free stem, counting up from number.
func (f stemFinder) first(number int, stemOf func(int) string) string {
	for f.inUse(stemOf(number)) {
		number++
	}
	f.given[stemOf(number)] = true
	return stemOf(number)
}

func (f stemFinder) inUse(stem string) bool {
	return f.given[stem] || slices.ContainsFunc([]string{batterySuffix, cpuSuffix, timelineSuffix}, func(suffix string) bool {
		_, err := fs.Lstat(f.fsys, stem+suffix)
		return err == nil
	})
}
