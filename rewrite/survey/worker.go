package survey

import (
	"cmp"
	"context"
	"math/big"

	"skiff/rewrite/halt"
	"skiff/rewrite/memo"
	"skiff/term"
	"skiff/term/census"
	"skiff/term/limit"
)

// A worker surveys chunks of the list, on one goroutine.
type worker struct {
	effort  int
	spell   func(*term.Store, term.Term) string
	shared  *tally
	meter   *limit.Meter
	store   *term.Store
	counter *memo.Counter
	prover  *halt.Prover

	steps, size Champion // of all its chunks so far, so that few terms have to be spelt

	kept     int64 // bytes of the undecided terms that it has found
	reported int64 // its part of shared.bytes
}

func newWorker(ctx context.Context, sv Survey, shared *tally) *worker {
	s := term.NewStore()
	w := &worker{
		effort: cmp.Or(sv.Effort, DefaultEffort), spell: sv.Spell, shared: shared,
		store: s, counter: memo.New(sv.Rules, s), prover: halt.NewProver(sv.Rules, s),
	}
	if w.spell == nil {
		w.spell = (*term.Store).String
	}
	limits := sv.Limits
	limits.Watch = shared.watchInTurn
	w.meter = limits.Meter(ctx, w.heldByAll)
	return w
}

// heldByAll returns the memory of all workers, as each last saw its own.
func (w *worker) heldByAll() int64 {
	own := w.store.Bytes() + w.counter.Bytes() + w.prover.Bytes() + w.kept
	change := own - w.reported
	w.reported = own
	return w.shared.bytes.Add(change)
}

// survey fills in the row for a chunk of the terms.
func (w *worker) survey(terms *census.Census, chunk Shard, row *Row) error {
	list, err := terms.Shard(w.meter, w.store, chunk.Index, chunk.Count)
	if err != nil {
		return err
	}
	for t := range list {
		if err := w.settle(t, row); err != nil {
			return err
		}
		row.Terms++
		if row.Terms%chunkTerms == 0 {
			w.shared.finished(chunkTerms)
		}
	}
	w.shared.finished(row.Terms % chunkTerms)
	row.Steps, row.Size = w.steps, w.size
	return w.meter.Err()
}

// Nearly every term halts at once, and nearly all the rest have a quick proof.
// So counting and proving take turns, each time with more effort.
const (
	firstEffort = 4000
	growth      = 12
	countShare  = 16 // a visit of the counter's takes far more memory than a unit of the prover's
)

// settle adds t to the row.
func (w *worker) settle(t term.Term, row *Row) error {
	for effort := min(firstEffort, w.effort); ; effort = int(min(growth*int64(effort), int64(w.effort))) {
		result, halts, err := w.counter.Count(t, max(effort, firstEffort)/countShare, w.meter)
		if halts {
			row.countHalting(result.Steps)
			w.challenge(&w.steps, result.Steps, t)
			w.challenge(&w.size, result.Size, t)
		}
		if halts || err != nil {
			return err
		}
		proof, err := w.prover.Prove(t, halt.NormalForm, effort, w.meter)
		switch {
		case err != nil:
			return err
		case proof != nil:
			row.Diverge++
			return nil
		case effort == w.effort:
			text := w.spell(w.store, t)
			row.Undecided = append(row.Undecided, text)
			w.kept += int64(len(text)) + 64
			return nil
		}
	}
}

func (w *worker) challenge(c *Champion, value *big.Int, t term.Term) {
	if c.Value == nil || value.Cmp(c.Value) >= 0 {
		*c = c.better(Champion{new(big.Int).Set(value), w.spell(w.store, t)})
	}
}
