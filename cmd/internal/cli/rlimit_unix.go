//go:build linux || darwin

package cli

import (
	"math"
	"runtime"

	"golang.org/x/sys/unix"
)

// addressSpace returns the memory that work may take under ulimit -d and -v.
// Those count what is mapped and not what is used, and Go never unmaps the
// holes that garbage leaves, so only a part is safe.
func addressSpace() int64 {
	most := int64(math.MaxInt64)
	threads := int64(runtime.GOMAXPROCS(0) + 8) // the rest wait in the system, or serve the runtime
	// Go maps about this much for itself, most of it with no access, which -d does not count.
	for resource, own := range map[int]int64{unix.RLIMIT_DATA: 100 << 20, unix.RLIMIT_AS: 1200<<20 + threads*threadSpace} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			most = min(most, max(1, (int64(limit.Cur)-own)/2))
		}
	}
	return most
}
