//go:build (linux || darwin) && cgo

package cli

// threadSpace is what each thread maps. Where Go links the C library, as it
// does by default, that gives each a stack of 8 MB and a heap of 64.
const threadSpace = 72 << 20
