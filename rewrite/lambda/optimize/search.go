package optimize

import (
	"cmp"

	"skiff/parser"
	"skiff/term"
)

// search spends the budget: first on the lambdas, and then on the combinators
// that they give, in big pieces and in small.
func (h *shrinker) search(budget int, forms []term.Term) error {
	if h.store.Size(h.best)/maxGain > h.mostSymbols() {
		return nil
	}
	symbols := int(min(h.store.Size(h.best), 500))
	budget = min(budget, perSizeSquare*symbols*symbols)
	if h.measure.Basis == "" {
		return h.searchLambdas(budget, forms)
	}
	if err := h.enumerate(budget/6, symbols); err != nil {
		return err
	}
	if err := h.searchLambdas(budget/4, forms); err != nil {
		return err
	}
	budget = int(min(float64(budget/4)*(1+float64(h.store.CountNodes(h.best))/manyNodes), 1<<28))
	for _, window := range [...]int{400, 32, 400} {
		if err := h.searchPieces(budget, window); err != nil {
			return err
		}
	}
	return nil
}

// enumerate fills the catalogue with the terms of under so many symbols, as far
// as the budget goes.
func (h *shrinker) enumerate(budget, symbols int) error {
	var basis []class
	for i, letter := range letters() {
		if h.measure.has(letter) {
			basis = append(basis, h.scale.leaves[i].weight.class)
		}
	}
	h.scale.catalogue.enumerate(basis, func(size int) bool {
		return size < symbols && h.scale.spent() < budget && h.meter.Spend(maxForm) == nil
	})
	// The catalogue learns the short numerals by seeing them.
	for n := range uint64(min(symbols, maxForm/2)) {
		h.annealer.current.set(h.scale.read(h.spell(h.store.Intern(term.Numeral(n))), maxTokens))
		h.scale.weigh(&h.annealer.current)
	}
	return h.meter.Err()
}

// searchLambdas anneals the most promising of some equal lambda terms.
func (h *shrinker) searchLambdas(budget int, forms []term.Term) error {
	var start []token
	least, first := int32(parser.MaxLength), h.scale.spent()
	for _, form := range forms {
		tokens := h.scale.read(form, maxTokens)
		if tokens == nil {
			continue
		}
		tokens, size, err := h.annealer.descend(tokens, budget/2/len(forms))
		if err != nil {
			return err
		}
		if size < least {
			start, least = tokens, size
		}
	}
	if start == nil {
		return nil
	}
	result, err := h.annealer.anneal(start, budget-(h.scale.spent()-first))
	if err == nil {
		h.consider(result.t)
	}
	return err
}

// searchPieces cuts the best term, which has no lambdas, into pieces of up to
// twice so many symbols, and anneals each. To a piece, those below it are leaves.
func (h *shrinker) searchPieces(budget, window int) error {
	s, sc := h.store, h.scale
	sc.forgetPieces()
	type part struct {
		piece   piece
		symbols int // outside the pieces below it
	}
	var failure error
	share := float64(budget) / float64(min(s.Size(h.best), 2*uint64(s.CountNodes(h.best))))
	first, allowed := sc.spent(), 0
	anneal := func(p part) piece {
		allowed = min(allowed+int(share*float64(p.symbols)), budget)
		result, err := h.annealer.anneal(sc.read(p.piece.t, 8*window), allowed-(sc.spent()-first))
		if err != nil {
			failure = err
			return p.piece
		}
		return result
	}
	whole, err := term.FoldWithin(h.meter, s, h.best, func(t term.Term) part {
		return part{piece{t, sc.measure.symbolLength(t)}, 1}
	}, func(_ term.Term, fun, arg part) part {
		p := part{sc.join(fun.piece, arg.piece), fun.symbols + arg.symbols}
		if p.symbols > window && failure == nil {
			p.piece = anneal(p)
			p.symbols = int(min(s.Size(p.piece.t), uint64(window)))
			if p.symbols > window/2 {
				p.symbols = 1
				sc.opaque(p.piece.t, p.piece.length)
			}
		}
		return p
	})
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	h.consider(anneal(whole).t)
	return failure
}
