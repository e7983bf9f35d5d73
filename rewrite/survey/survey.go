// Package survey sorts every term of a size into those that halt, those that
// provably diverge and the rest, and finds the busy beavers among them.
package survey

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"skiff/term"
	"skiff/term/census"
	"skiff/term/limit"
)

// DefaultEffort settles every term of S and K up to 10 symbols. A term that it
// does not settle costs a fraction of a second.
const DefaultEffort = 10_000_000

// A Survey says which terms to try, and how hard.
type Survey struct {
	Rules term.Rules
	Basis []term.Symbol
	Shard Shard // the zero Shard is the whole

	// Effort bounds each of the prover's searches on one term, in its units.
	// Zero means DefaultEffort. Steps are counted with a sixteenth as much.
	Effort int
	// Limits bounds the memory of all workers together. Its Watch is called by
	// many goroutines, but never two at once.
	Limits limit.Set
	// Workers is the number of goroutines. Zero means one for each core.
	Workers int

	// Spell, if set, writes a term for the row. Many goroutines call it.
	Spell func(*term.Store, term.Term) string
	// Progress, if set, hears now and then how many terms are done. Many
	// goroutines call it, but never two at once.
	Progress func(done, total uint64)
}

// A Shard is share Index, from 1, when the terms are cut into Count even shares.
type Shard struct{ Index, Count int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

const (
	// The terms are handed out in chunks, since the slow ones come in clusters.
	chunkTerms = 2048
	maxChunks  = 4096

	// maxSize is past all that could be listed, even over one symbol.
	maxSize = 40
)

// Run surveys the terms of n symbols. The row does not depend on the number of
// workers. An error is about n, the basis or the shard, or else is a
// *limit.Error or the context's cause.
func (sv Survey) Run(ctx context.Context, n int) (Row, error) {
	if sv.Shard == (Shard{}) {
		sv.Shard = Shard{1, 1}
	}
	terms, total, err := sv.list(n)
	if err != nil {
		return Row{}, err
	}
	chunks := make([]Row, min(1+total/chunkTerms, maxChunks, uint64(math.MaxInt/sv.Shard.Count)))
	workers := min(cmp.Or(sv.Workers, runtime.GOMAXPROCS(0)), len(chunks))
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	shared := &tally{total: total, progress: sv.Progress, watch: sv.Limits.Watch}
	var (
		taken atomic.Int64
		group sync.WaitGroup
	)
	for range workers {
		group.Go(func() {
			w := newWorker(ctx, sv, shared)
			for i := int(taken.Add(1)); i <= len(chunks) && ctx.Err() == nil; i = int(taken.Add(1)) {
				// Even shares of even shares have the same edges as those.
				chunk := Shard{(sv.Shard.Index-1)*len(chunks) + i, sv.Shard.Count * len(chunks)}
				if err := w.survey(terms, chunk, &chunks[i-1]); err != nil {
					stop(err)
				}
			}
		})
	}
	group.Wait()
	if ctx.Err() != nil {
		return Row{}, context.Cause(ctx)
	}
	row := Row{N: n, Shard: sv.Shard}
	for _, chunk := range chunks {
		row.add(chunk)
	}
	return row, nil
}

// Terms returns how many terms of n symbols the shard has, to within one, or
// else the error that Run would give at once.
func (sv Survey) Terms(n int) (uint64, error) {
	_, count, err := sv.list(n)
	return count, err
}

// list returns the terms of n symbols, and about how many the shard has.
func (sv Survey) list(n int) (*census.Census, uint64, error) {
	shard := cmp.Or(sv.Shard, Shard{1, 1})
	tooMany := fmt.Errorf("there are too many terms of %d symbols to try them all", n)
	if n > maxSize {
		return nil, 0, tooMany
	}
	terms, err := census.New(n, sv.Basis)
	if err != nil {
		return nil, 0, err
	}
	if _, err := terms.Shard(nil, term.NewStore(), shard.Index, shard.Count); err != nil {
		return nil, 0, err
	}
	count, err := terms.Count(nil)
	if err != nil {
		return nil, 0, err
	}
	if !count.IsUint64() {
		return nil, 0, tooMany
	}
	return terms, count.Uint64() / uint64(shard.Count), nil
}

// A tally is what the workers share.
type tally struct {
	bytes atomic.Int64 // that they hold

	mutex       sync.Mutex
	done, total uint64
	progress    func(done, total uint64)
	watch       func(steps uint64, bytes int64) error
}

func (t *tally) finished(terms uint64) {
	if t.progress == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.done += terms
	t.progress(t.done, max(t.total, t.done))
}

// watchInTurn is the workers' limit.Set.Watch.
func (t *tally) watchInTurn(steps uint64, bytes int64) error {
	if t.watch == nil {
		return nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.watch(steps, bytes)
}
