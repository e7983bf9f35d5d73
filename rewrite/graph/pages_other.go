//go:build !unix

package graph

import "runtime/debug"

// mapPages first has Go give back the blocks that were released.
func mapPages(size int) []byte {
	debug.FreeOSMemory()
	return make([]byte, size)
}

func unmapPages([]byte) {}
