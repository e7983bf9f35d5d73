//go:build (linux || darwin) && !cgo

package cli

// threadSpace is what each thread maps.
const threadSpace = 0
