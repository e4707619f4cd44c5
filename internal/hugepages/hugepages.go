// Package hugepages makes slices that are quick to visit at random.
//
// With pages of 4 KiB, nearly every such visit to a large slice first has to look
// its page up in memory. Many Linux systems give pages of 2 MiB only on request.
package hugepages

import "unsafe"

// minBytes leaves out slices whose pages the processor can remember anyway. They
// would gain little, and might waste much of their last page.
const minBytes = 8 << 20

// Make is like make([]T, length), and asks for huge pages if the slice is large.
func Make[T any](length int) []T {
	items := make([]T, length)
	if size := length * int(unsafe.Sizeof(items[0])); size >= minBytes {
		request(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size))
	}
	return items
}
