//go:build !linux && !darwin

package cli

import "math"

func addressSpace() int64 { return math.MaxInt64 }
