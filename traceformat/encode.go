package traceformat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/gocarina/gocsv"
)

// The name of each CSV file is a stem, which names its trace or its owner, and one of these.
const (
	batterySuffix  = "-battery.csv"
	cpuSuffix      = "-cpu.csv"
	timelineSuffix = "-timeline.csv"
)

func traceStem(key Key, repeat int) string {
	load := cmp.Or(key.LoadPct.String(), "unknown")
	screen := cmp.Or(key.Screen, "unknown")
	return path.Join(TracesDir, fmt.Sprintf("%s-load-%s-screen-%s-%d", key.Direction, load, screen, repeat))
}

func ownerStem(number int) string { return path.Join(OwnersDir, fmt.Sprintf("%04d", number)) }

func validateWithoutOwners(p *Pack) error {
	return (&Pack{Device: p.Device, Traces: p.Traces}).Validate()
}

func encodeManifest(p *Pack, traces []traceEntry, owners []ownerEntry) (File, error) {
	m := manifest{oldestVersion(traces, owners), p.Synthetic, p.Device, traces, owners, p.Findings}
	data, err := json.MarshalIndent(m, "", "  ")
	return File{ManifestName, append(data, '\n')}, err
}

// A pendingFile is a CSV file whose text has yet to be made.
type pendingFile struct {
	name   string
	encode func() ([]byte, error)
}

// addTrace adds a trace's files, and returns its entry in the manifest.
func addTrace(files *[]pendingFile, trace *Trace, stem string) traceEntry {
	entry := traceEntry{Trace: *trace}
	entry.BatteryFile = addFile(files, stem+batterySuffix, trace.Battery, Reading.row)
	entry.CPUFile = addFile(files, stem+cpuSuffix, trace.CPU, CPUReading.row)
	return entry
}

func encodeOwner(owner *Owner, stem string) (ownerEntry, []File, error) {
	if err := owner.validate(); err != nil {
		return ownerEntry{}, nil, fmt.Errorf("owner %q: %w", owner.Name, err)
	}
	// A writer holds every entry until its end, so an entry must not hold the rows.
	entry := ownerEntry{Owner: *owner}
	entry.Timeline, entry.Battery, entry.CPU = nil, nil, nil
	var pending []pendingFile
	entry.TimelineFile = addFile(&pending, stem+timelineSuffix, owner.Timeline, OwnerState.row)
	entry.BatteryFile = addFile(&pending, stem+batterySuffix, owner.Battery, Knot.row)
	entry.CPUFile = addFile(&pending, stem+cpuSuffix, owner.CPU, CPUStep.row)
	files, err := encodeAll(pending)
	return entry, files, err
}

// addFile adds a CSV file and returns its name. With no values, it adds none and returns "".
func addFile[T rowValue, R row[T]](files *[]pendingFile, name string, values []T, toRow func(T) R) string {
	if len(values) == 0 {
		return ""
	}
	*files = append(*files, pendingFile{name, func() ([]byte, error) { return encodeRows(values, toRow) }})
	return name
}

// encodeAll uses all cores, since formatting the rows is most of the time to write a pack.
func encodeAll(pending []pendingFile) ([]File, error) {
	files := make([]File, len(pending))
	tasks := make([]func() error, len(pending))
	for i, file := range pending {
		tasks[i] = func() error {
			data, err := file.encode()
			files[i] = File{file.name, data}
			return err
		}
	}
	err := inParallel(tasks)
	return files, err
}

func encodeRows[T rowValue, R row[T]](values []T, toRow func(T) R) ([]byte, error) {
	const rowsAtOnce = 4096 // rows take more room than their text
	var text bytes.Buffer
	var rows []R
	marshal := gocsv.Marshal
	for chunk := range slices.Chunk(values, rowsAtOnce) {
		rows = rows[:0]
		for _, value := range chunk {
			rows = append(rows, toRow(value))
		}
		if err := marshal(rows, &text); err != nil {
			return nil, err
		}
		marshal = gocsv.MarshalWithoutHeaders
	}
	return text.Bytes(), nil
}
