package hugepages

import "golang.org/x/sys/unix"

// request ignores a refusal, which only leaves the pages small.
func request(memory []byte) { unix.Madvise(memory, unix.MADV_HUGEPAGE) }
