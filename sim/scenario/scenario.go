// Package scenario turns a scenario file, in YAML or in DewSim's .cnf, into a
// model that is ready to run.
//
// [Read] and [Parse] give a [Document], which is the file's settings and no
// more. A [Loader] checks them, reads the packs and job lists that they name,
// and returns a [Scenario]. So a mistake is named before the run starts. The
// scenario is a [sim.Model], and can be simulated with any number of seeds.
//
// Package sweep runs a document many times, with some settings varied.
package scenario

import (
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/dewtrace/dewtrace/internal/spec"
	"github.com/dewtrace/dewtrace/sim"
)

// DefaultSeed is the seed of a scenario that gives none.
const DefaultSeed = 1

// A Document is the settings of a scenario or an experiment, with the line that
// each came from. It is immutable.
type Document = spec.Document

// A Scenario is a model and the seed that its file asks for.
type Scenario struct {
	sim.Model
	// Kind is the value of the file's model key, such as "grid".
	Kind string
	Seed uint64
}

// Read reads a scenario file. A .cnf file becomes the YAML document
// "dewsim: FILE", so flags and sweeps can change it like any other.
func Read(path string) (*Document, error) {
	if strings.EqualFold(filepath.Ext(path), ".cnf") {
		return Parse("{dewsim: "+strconv.Quote(filepath.Base(path))+"}", path)
	}
	return spec.ReadDocument(path)
}

// Parse parses YAML as though it had been read from a file. Errors name that
// file, and paths in the text are relative to its folder.
func Parse(text, file string) (*Document, error) { return spec.ParseDocument(text, file) }

// A Loader loads scenarios, and reads each input file once for all of them. The
// zero value is ready for use, and it is safe for concurrent use.
type Loader struct {
	// Samples holds the packs that sample:NAME refers to. Give it samples.Packs().
	Samples fs.FS
	// Schedulers adds your own to the phone grid's. Letter case does not matter
	// in a name, and one of yours hides a built-in one.
	Schedulers map[string]sim.NewScheduler

	start     sync.Once
	inputs    spec.Inputs
	baselines baselines
}

// Load checks a document and loads what it names. For an experiment, which has
// the keys repeats, sweep or report, use package sweep.
func (l *Loader) Load(d *Document) (*Scenario, error) {
	l.start.Do(func() { l.inputs.Samples = l.Samples })
	kind, seed := spec.Word("grid"), uint64(DefaultSeed)
	if err := spec.DecodeAt(d, "model", &kind); err != nil {
		return nil, err
	}
	if err := spec.DecodeAt(d, "seed", &seed); err != nil {
		return nil, err
	}
	load, err := l.loaderOf(kind)
	if err != nil {
		return nil, d.Errorf("model", "%w", err)
	}
	model, err := load(d.Without("model", "seed"), &l.inputs)
	if err != nil {
		return nil, err
	}
	return &Scenario{model, string(kind), seed}, nil
}

// An Input is a file, a folder or a sample that a scenario names. Its Files
// method lists the files that were read for it, and SHA256 hashes them.
type Input = spec.Reading

// Inputs lists what the loader has read so far.
func (l *Loader) Inputs() []*Input { return l.inputs.Readings() }
