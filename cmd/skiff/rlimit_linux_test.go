package main

import (
	"strings"
	"testing"
)

// The default of --max-memory keeps within what the system allows.
func TestSystemMemoryLimits(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"ulimit -d 300000;", "ulimit -v 2600000; GOMAXPROCS=2", "GOMEMLIMIT=100MiB"} {
		got := finish(t, command(t, "", "sh", "-c", limit+" skiff trace --summary --steps 1e9 -e 'SSS(SS)SS'"), "")
		if got.exit != 3 || !strings.Contains(got.stderr, "MiB of memory (--max-memory)") {
			t.Errorf("%s: exit %d: %.300s", limit, got.exit, got.stderr)
		}
	}
}
