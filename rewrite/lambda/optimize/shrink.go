package optimize

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"skiff/parser"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// The search has a budget of work, in tokens and nodes, of which a core does
// some 30 million a second.
const (
	maxBudget     = 64_000_000
	perSizeSquare = 3000    // the budget of a small term, by the square of its symbols
	maxGain       = 4       // the search is skipped if it would have to shrink a term by more to fit
	maxTokens     = 30_000  // in a lambda term that is searched as a whole
	manyNodes     = 200_000 // each time that a big term has so many, it gets the budget again
)

// Shrink returns the smallest term that it can find that is extensionally equal
// to the given forms of one term, or differs only in its fixed-point combinators.
// The same input always gives the same result, in time linear in its size.
//
// A form may hold numerals, the letters SKIBCW, and lambdas that bind all their
// variables. Any other symbol is left as it is. The result is no bigger than any
// form that is fit to be the result as it stands. If the basis cannot spell the
// term, the result has letters outside it.
func Shrink(meter *limit.Meter, s *term.Store, m Measure, forms ...term.Term) (term.Term, error) {
	return shrinkWithin(maxBudget, meter, s, m, forms)
}

func shrinkWithin(budget int, meter *limit.Meter, s *term.Store, m Measure, forms []term.Term) (term.Term, error) {
	h := &shrinker{store: s, meter: meter, measure: m, scale: newScale(meter, s, m), numeral: numerals(s, m)}
	h.annealer = annealer{scale: h.scale, meter: meter, random: rand.New(rand.NewPCG(1, 2))}
	forms, err := h.prepare(forms)
	if err == nil {
		err = h.search(budget, forms)
	}
	if err == nil {
		err = meter.Limits().Fits(s.Size(h.best))
	}
	if err != nil {
		return term.None, err
	}
	return h.best, nil
}

type shrinker struct {
	store    *term.Store
	meter    *limit.Meter
	measure  Measure
	scale    *scale
	annealer annealer
	numeral  func(n uint64) term.Term

	best term.Term // so far
	size uint64    // of best
}

// prepare does all that takes linear time, and returns the lambda terms to search from.
func (h *shrinker) prepare(given []term.Term) ([]term.Term, error) {
	s := h.store
	var forms []term.Term
	add := func(t term.Term) error {
		if slices.Contains(forms, t) {
			return nil
		}
		forms = append(forms, t)
		return h.try(t)
	}
	for _, t := range given {
		for _, form := range [...]term.Term{t, h.nameNumerals(t)} {
			if err := add(h.spell(form)); err != nil {
				return nil, err
			}
		}
	}
	code, err := h.combinators()
	if err != nil {
		return nil, err
	}
	recovered, err := recoverLambdas(h.meter, s, code)
	if err != nil {
		return nil, err
	}
	if err := add(h.spell(h.nameNumerals(recovered))); err != nil {
		return nil, err
	}
	code, err = h.combinators()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(forms, func(t term.Term) bool { return !lambda.In(s, t) }), h.shareRepeats(code)
}

// combinators returns the best term so far, without lambdas.
func (h *shrinker) combinators() (term.Term, error) {
	code := h.best
	if h.measure.Basis == "" {
		var err error
		code, err = h.abstract(h.best, lambda.Scheme{Eta: true, B: term.B, C: term.C}, h.mostSymbols())
		if err != nil {
			return term.None, err
		}
	}
	if code == term.None || uint64(h.store.CountNodes(code)) > h.mostSymbols() {
		return term.None, &limit.Error{Kind: limit.Output, Max: h.mostSymbols()}
	}
	return code, nil
}

// replace returns t with each part replaced by what with returns for it, from the
// inside out. It is given the part as it was, and as it has become. If the meter
// stops the work, replace returns t, and try reports the error.
func (h *shrinker) replace(t term.Term, with func(old, now term.Term) term.Term) term.Term {
	result, err := term.FoldWithin(h.meter, h.store, t,
		func(symbol term.Term) term.Term { return with(symbol, symbol) },
		func(old, fun, arg term.Term) term.Term { return with(old, h.store.Apply(fun, arg)) })
	if err != nil {
		return t
	}
	return result
}

// nameNumerals puts a numeral's symbol in the place of its lambda.
func (h *shrinker) nameNumerals(t term.Term) term.Term {
	const least = 4 // the search does as well on smaller ones
	return h.replace(t, func(old, now term.Term) term.Term {
		n, ok := asNumeral(h.store, old)
		if ok && (n >= least || h.measure.Numerals && n != 1) {
			return h.store.Intern(term.Numeral(n))
		}
		return now
	})
}

// spell replaces the numerals, letters and Y of t that the result may not have.
func (h *shrinker) spell(t term.Term) term.Term {
	s, m := h.store, h.measure
	y := s.Y()
	return h.replace(t, func(old, now term.Term) term.Term {
		switch {
		case old == y && m.Basis != "":
			return m.fixedPoint(s)
		case isLetter(old) && !m.has(old):
			return lambdaTerm(s, definition(old))
		case s.IsSymbol(old) && !m.Numerals:
			if n, ok := s.Symbol(old).Numeral(); ok {
				return h.spell(h.numeral(n)) // which has letters alone
			}
		}
		return now
	})
}

// abstract compiles the lambdas of t. It gives up, and returns None, if that is
// more work than so many symbols would be.
func (h *shrinker) abstract(t term.Term, scheme lambda.Scheme, symbols uint64) (term.Term, error) {
	code, err := newRationedCompiler(h.meter, h.store).compile(t, scheme, symbols)
	if code == term.None || h.measure.Basis == "" {
		return code, err
	}
	identity := h.measure.identity(h.store)
	code = h.replace(code, func(old, now term.Term) term.Term {
		if old == term.I {
			return identity
		}
		return now
	})
	return code, h.meter.Err()
}

// consider makes t, which is fit to be the result, the best if it is smaller.
func (h *shrinker) consider(t term.Term) {
	size := h.sizeOf(t)
	if h.best == term.None || size < h.size {
		h.best, h.size = t, size
	}
}

// sizeOf measures t. What is too big for that goes by its symbols.
func (h *shrinker) sizeOf(t term.Term) uint64 {
	const maxRead = 1 << 24
	symbols, size := h.store.Size(t), int32(parser.MaxLength)
	if h.measure.Basis != "" {
		size = h.scale.lengthOf(t).Total
	} else if symbols < maxRead {
		size = bits(h.scale.read(t, 2*maxRead))
	}
	if size == parser.MaxLength {
		return term.AddSizes(parser.MaxLength, symbols)
	}
	return uint64(size)
}

// mostSymbols returns the limit on the result.
func (h *shrinker) mostSymbols() uint64 { return cmp.Or(h.meter.Limits().Output, term.Huge) }

// try considers a lambda term.
func (h *shrinker) try(t term.Term) error {
	if err := h.meter.Err(); err != nil {
		return err
	}
	if h.measure.Basis == "" {
		h.consider(t)
		return nil
	}
	symbols := h.mostSymbols()
	if h.best != term.None {
		const perNode = 16
		symbols = 1000 + min(h.store.Size(h.best), perNode*uint64(h.store.CountNodes(h.best)))
	}
	code, err := h.abstract(t, h.measure.scheme(), symbols)
	if code != term.None && err == nil {
		h.consider(code)
	}
	return err
}
