package graph

import (
	"fmt"
	"math"
	"runtime"
	"unsafe"

	"skiff/term/limit"
)

// bigBlock is the size in bytes past which memory is not kept for the next term.
const bigBlock = 1 << 20

// A block is a zeroed array, free of pointers, that can be given back at once.
// Left to Go's collector, the heaps that a term has outgrown would stay in the
// process, past its memory limit.
type block[T cell | ref | frame | mark | visit] struct {
	data    []T
	pages   []byte // the memory of a big block
	cleanup runtime.Cleanup
}

// allocate fills b, which must be empty, if m's limits and the system allow.
func (b *block[T]) allocate(m *Machine, n int) error {
	size := int64(n) * sizeOf[T]()
	if err := m.meter.Reserve(size); err != nil {
		return err
	}
	if size <= bigBlock {
		b.data = make([]T, n)
		return nil
	}
	if size <= math.MaxInt {
		b.pages = mapPages(int(size))
	}
	if b.pages == nil {
		over := &limit.Error{Kind: limit.Memory, Max: uint64(m.Bytes())}
		return fmt.Errorf("the system has no more to give, so the graph is %w", over)
	}
	b.data = unsafe.Slice((*T)(unsafe.Pointer(&b.pages[0])), n)
	b.cleanup = runtime.AddCleanup(m, unmapPages, b.pages)
	return nil
}

func (b *block[T]) release() {
	pages := b.pages
	if pages != nil {
		b.cleanup.Stop()
		unmapPages(pages)
	}
	*b = block[T]{}
}

// grow makes b n long, and keeps its first used elements.
func (b *block[T]) grow(m *Machine, used, n int) error {
	var bigger block[T]
	if err := bigger.allocate(m, n); err != nil {
		return err
	}
	if err := copyWithin(m.meter, bigger.data, b.data[:used]); err != nil {
		bigger.release()
		return err
	}
	b.release()
	*b = bigger
	return nil
}

// copyWithin is copy, with a poll of the meter between chunks.
func copyWithin[T any](meter *limit.Meter, to, from []T) error {
	for len(from) > workChunk {
		copy(to, from[:workChunk])
		to, from = to[workChunk:], from[workChunk:]
		if err := meter.Poll(); err != nil {
			return err
		}
	}
	copy(to, from)
	return nil
}

// fit is grow, by doubling, if b is not yet n long.
func (b *block[T]) fit(m *Machine, used, n int) error {
	if n <= len(b.data) {
		return nil
	}
	return b.grow(m, used, max(n, 2*len(b.data)))
}

// trim releases b if it is big.
func (b *block[T]) trim() {
	if b.pages != nil {
		b.release()
	}
}

func (b *block[T]) bytes() int64 { return bytesOf(b.data) }

func bytesOf[T any](s []T) int64 { return int64(cap(s)) * sizeOf[T]() }
func sizeOf[T any]() int64       { return int64(unsafe.Sizeof(*new(T))) }
