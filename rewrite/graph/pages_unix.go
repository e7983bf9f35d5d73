//go:build unix

package graph

import "syscall"

// runtimeMargin is the memory that must be left for Go's own heap, which ends
// the program if it cannot grow.
const runtimeMargin = 32 << 20

// mapPages returns zeroed memory, or nil if the system is short of it.
func mapPages(size int) []byte {
	margin := mmap(runtimeMargin)
	if margin == nil {
		return nil
	}
	defer unmapPages(margin)
	pages := mmap(size)
	if pages != nil {
		adviseHuge(pages)
	}
	return pages
}

func mmap(size int) []byte {
	pages, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil
	}
	return pages
}

func unmapPages(pages []byte) {
	_ = syscall.Munmap(pages) // fails only on what mmap did not return
}
