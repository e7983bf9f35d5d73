package files

import (
	"errors"
	"runtime"
	"syscall"
)

// IsClosedPipe reports whether err says that the reader of an output has gone.
func IsClosedPipe(err error) bool {
	// Windows has two codes of its own for this, and never gives EPIPE.
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData)) {
		return true
	}
	return errors.Is(err, syscall.EPIPE)
}
