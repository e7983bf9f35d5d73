package search

import (
	"cmp"
	"slices"
	"sync/atomic"

	"skiff/term"
)

// A pass is one round of work on the candidates of a size, which all workers share.
type pass struct {
	everyLead bool   // gets a long look at once, and not just the best ones later
	care      Care   // of each long look
	patience  uint64 // unless 0, the pass is given up past so many undecided terms

	tickets   atomic.Int64
	tried     atomic.Uint64
	undecided atomic.Uint64
}

func (p *pass) givenUp() bool { return p.patience != 0 && p.undecided.Load() > p.patience }

// A tally is what came of the candidates of one size.
type tally struct {
	answers   []term.Template
	undecided uint64
	tried     uint64 // by the quick look
}

const (
	// A proof takes as long as two thousand tries, and one that fails as long as
	// five hundred that do not. These keep a size's proofs to about half a second.
	maxProofs   = 1 << 12
	maxFailures = 3
)

// decide settles as many candidates of the size in hand as is worth while. With
// an error it still returns the answers that it has come upon.
func (s *searcher) decide() (tally, error) {
	t, err := s.skim()
	if err != nil || t.undecided == 0 || s.problem.Care == Hasty || len(t.answers) > 0 && s.problem.OneAnswer {
		return t, err
	}
	p := &pass{everyLead: true, care: s.problem.Care}
	if p.care == Usual {
		// Once one term is undecided, no claim can be whole.
		if s.result.Undecided > 0 || t.undecided > maxProofs {
			return t, nil
		}
		p.patience = maxFailures
	}
	s.likely = t.tried + t.undecided
	all, err := s.runPass(p, func(w *worker) { w.search(s.size) })
	switch {
	case err != nil && len(t.answers) == 0:
		t.answers = all.answers
	case err == nil && !p.givenUp():
		t.answers, t.undecided = all.answers, p.undecided.Load()
	}
	return t, err
}

// skim takes a quick look at every candidate, and a long one at the most promising.
func (s *searcher) skim() (tally, error) {
	quick := &pass{everyLead: s.blind, care: Hasty}
	f, err := s.runPass(quick, func(w *worker) { w.search(s.size) })
	t := tally{answers: f.answers, tried: quick.tried.Load()}
	if err != nil {
		return t, err
	}
	f.keep(min(64+int(t.tried>>15), maxLeads))
	long := &pass{care: Hasty}
	long.tried.Store(t.tried) // progress does not start again
	more, err := s.runPass(long, func(w *worker) { w.review(f.leads) })
	t.answers = append(t.answers, more.answers...)
	t.undecided = f.dropped + quick.undecided.Load() + long.undecided.Load()
	return t, err
}

// runPass has every worker do its work, and gathers what they found.
func (s *searcher) runPass(p *pass, work func(w *worker)) (findings, error) {
	// Nearly all terms that come to a head at all do so within a few steps for
	// each symbol. Those that do not take most of the time.
	first := 8 + 2*s.size + 2*s.demand
	goals := int32(len(s.program.goals))
	for _, w := range s.workers {
		w.quick.effort = effort{first: s.fuel(first), later: s.fuel(max(4*first, 500)), pairs: quickPairs + goals}
		w.long.effort = effort{first: s.fuel(longFuel), later: s.fuel(longFuel), pairs: longPairs + goals}
		w.pass, w.findings = p, findings{}
	}
	busy := len(s.workers)
	for p.care != Hasty && busy > 1 && !s.fits(int64(busy)*deepProofBytes) {
		busy--
	}
	err := s.parallel(s.workers[:busy], work)
	var all findings
	for _, w := range s.workers {
		all.answers = append(all.answers, w.findings.answers...)
		all.leads = append(all.leads, w.findings.leads...)
		all.dropped += w.findings.dropped
		w.judge.prover.Release()
		w.pass = &pass{} // one that was given up would stop the library's growth
	}
	return all, err
}

const (
	quickPairs = 32
	longPairs  = 512
	longFuel   = 2_000 // steps for each head
)

// A lead is a candidate in which the quick look found no difference, but left
// some pair unsettled.
type lead struct {
	holes   []hole
	fillers []ref
	agreed  int32
	task    int64
}

// Findings are the answers of one pass, and its best leads.
type findings struct {
	answers []term.Template
	leads   []lead
	dropped uint64 // leads that were not kept
	floor   int32  // a new lead has to have agreed this much
}

const maxLeads = 1 << 11

// note keeps the candidate in hand as a lead.
func (w *worker) note(c *comparison) {
	f := &w.findings
	if c.agreed < f.floor {
		f.dropped++
		return
	}
	f.leads = append(f.leads, lead{slices.Clone(w.holes[:w.made]), slices.Clone(w.machine.fillers[:w.made]), c.agreed, w.task})
	if len(f.leads) == 2*maxLeads {
		f.keep(maxLeads)
	}
}

// keep drops all but the n most promising leads. Which those are depends on
// neither the number of workers nor their luck.
func (f *findings) keep(n int) {
	if len(f.leads) <= n {
		return
	}
	slices.SortStableFunc(f.leads, func(a, b lead) int {
		return cmp.Or(cmp.Compare(b.agreed, a.agreed), cmp.Compare(a.task, b.task))
	})
	f.dropped += uint64(len(f.leads) - n)
	f.leads = f.leads[:n]
	f.floor = f.leads[n-1].agreed + 1
}
