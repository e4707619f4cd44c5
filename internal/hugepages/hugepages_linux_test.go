package hugepages

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// isRequested reads the flag that the kernel keeps for the memory of a slice.
func isRequested(t *testing.T, items []int64) bool {
	t.Helper()
	defer runtime.KeepAlive(items)
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	address := uintptr(unsafe.Pointer(&items[len(items)/2]))
	inside := false
	for line := range strings.Lines(string(mappings)) {
		var from, until uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &from, &until); err == nil {
			inside = from <= address && address < until
		}
		if inside && strings.HasPrefix(line, "VmFlags:") {
			return slices.Contains(strings.Fields(line), "hg")
		}
	}
	t.Fatalf("no mapping holds %#x", address)
	return false
}

func TestOnlyLargeSlicesAskForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	if isRequested(t, Make[int64](minBytes/8-1)) {
		t.Error("a slice under the limit asked for huge pages")
	}
	if !isRequested(t, Make[int64](minBytes/8)) {
		t.Error("a slice at the limit did not ask for huge pages")
	}
}
