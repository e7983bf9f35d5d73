package batch_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"skiff/cmd/internal/batch"
)

// A pool gives what a plain loop would, whatever the sizes of the outputs,
// and wherever the caller drains it to write something of its own.
func TestPoolKeepsOrder(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		var got, want bytes.Buffer
		work := func(page *batch.Page, run []int) {
			for _, size := range run {
				fmt.Fprintln(page, strings.Repeat("x", size))
				page.InOrder(func() { fmt.Fprintln(&got, size) })
			}
		}
		own := batch.NewPage(&got)
		pool := batch.NewPool(own, work, workers, func() batch.Work[int] { return work })
		r := rand.New(rand.NewPCG(1, 2))
		for range 20_000 {
			size := r.IntN(20)
			switch r.IntN(2000) {
			case 0:
				size = 2 << 20 // more than a page holds
			case 1:
				pool.Drain()
				fmt.Fprintln(own, "barrier")
				fmt.Fprintln(&want, "barrier")
			}
			pool.Add(size, 1)
			fmt.Fprintf(&want, "%s\n%d\n", strings.Repeat("x", size), size)
		}
		pool.Close()
		own.Flush()
		if !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Errorf("%d workers wrote %d bytes, which are not the %d of a loop", workers, got.Len(), want.Len())
		}
	}
}
