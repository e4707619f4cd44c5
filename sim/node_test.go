package sim

import (
	"math/bits"
	"testing"
	"unsafe"
)

// A new field that breaks this costs a fleet of 100,000 about a twentieth of its speed.
func TestNodesFillWholeCacheLines(t *testing.T) {
	if bits.UintSize != 64 {
		t.Skip("the layout is for 64-bit processors")
	}
	const lineBytes = 64
	var n node
	if size := unsafe.Sizeof(n); size%lineBytes != 0 {
		t.Errorf("a node has %d bytes; drop a field or add padding, to make that a multiple of %d", size, lineBytes)
	}
	if offset := unsafe.Offsetof(n.View) + unsafe.Offsetof(n.View.LevelPct); offset >= lineBytes {
		t.Errorf("handing out a job reads the level at byte %d, outside the first line", offset)
	}
}
