package spec_test

import (
	"fmt"
	"testing"

	"github.com/dewtrace/dewtrace/internal/spec"
)

type settings struct {
	List []map[string]int `yaml:"list"`
	Map  map[string]int   `yaml:"map"`
}

func TestWithChangesOnlyItsOwnCopy(t *testing.T) {
	base, err := spec.ParseDocument("list:\n- &first {a: 1, b: 2}\n- {<<: *first, b: 3}\n- *first\n", "f.yaml")
	nine, valueErr := spec.ParseValue("9")
	if err != nil || valueErr != nil {
		t.Fatal(err, valueErr)
	}
	for path, want := range map[string]string{
		"list.0.a":   "{[map[a:9 b:2] map[a:1 b:3] map[a:1 b:2]] map[]}",
		"list.1.a":   "{[map[a:1 b:2] map[a:9 b:3] map[a:1 b:2]] map[]}",
		"list.b":     "{[map[a:1 b:9] map[a:1 b:9] map[a:1 b:9]] map[]}",
		"map.new":    "{[map[a:1 b:2] map[a:1 b:3] map[a:1 b:2]] map[new:9]}",
		"list.7.a":   `f.yaml: cannot set list.7.a: the value on line 2 has no part "7"`,
		"list.0.a.b": `f.yaml: cannot set list.0.a.b: the value on line 2 has no part "b"`,
		"lsit":       `f.yaml: unknown key "lsit"; the keys here are list, map`,
	} {
		var decoded settings
		changed, err := base.With(path, nine)
		if err == nil {
			err = spec.Decode(changed, &decoded)
		}
		got := fmt.Sprint(decoded)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestDurationsAsPeopleWriteThem(t *testing.T) {
	const refused = -1
	for text, wantMS := range map[string]int64{"0": 0, "250ms": 250, "50 S": 50e3, "10 min": 600e3, "1h30m": 5400e3, "1.5 hours": 5400e3,
		"2 days": 172_800e3, "1d 12h": 129_600e3, "2 hrs": 7200e3, "1:30:00": 5400e3, "1 30s": refused,
		"50": refused, "-1s": refused, "1:30": refused, "1,5h": refused, "": refused} {
		var d spec.Duration
		if err := d.UnmarshalText([]byte(text)); (err != nil) != (wantMS == refused) || err == nil && d.MS() != wantMS {
			t.Errorf("%q: got %d ms, %v", text, d.MS(), err)
		}
	}
}

func TestAFingerprintTellsSettingsAndFoldersApart(t *testing.T) {
	fingerprint := func(text, file string) spec.Fingerprint {
		document, err := spec.ParseDocument(text, file)
		if err != nil {
			t.Fatal(err)
		}
		return document.Without("steal").Fingerprint()
	}
	usual := fingerprint("list: [[1], 2]", "a/x.yaml")
	if fingerprint("steal: none # a comment\nlist: [[1], 2]", "a/x.yaml") != usual {
		t.Error("a key that was taken out, or a comment, changes the fingerprint")
	}
	for text, file := range map[string]string{"list: [[1], 2]": "b/x.yaml", "list: [[1], 3]": "a/x.yaml", "list: [[1, 2]]": "a/x.yaml"} {
		if fingerprint(text, file) == usual {
			t.Errorf("%s in %s has the same fingerprint", text, file)
		}
	}
}
