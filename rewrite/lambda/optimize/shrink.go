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
		_, err := h.try(t)
		return err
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
	if code == term.None {
		return term.None, &limit.Error{Kind: limit.Output, Max: h.mostSymbols()}
	}
	return code, nil
}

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
	budget = int(min(float64(budget/4)*(1+float64(h.store.CountNodes(h.best))/manyNodes), 1<<29))
	for _, window := range [...]int{400, 32, 400} {
		if err := h.searchPieces(budget, window); err != nil {
			return err
		}
	}
	return nil
}

// nameNumerals puts a numeral's symbol in the place of its lambda.
func (h *shrinker) nameNumerals(t term.Term) term.Term {
	const least = 4 // the search does as well on smaller ones
	s := h.store
	return term.Fold(s, t, func(t term.Term) term.Term { return t }, func(t, fun, arg term.Term) term.Term {
		if n, ok := asNumeral(s, t); ok && (n >= least || h.measure.Numerals && n != 1) {
			return s.Intern(term.Numeral(n))
		}
		return s.Apply(fun, arg)
	})
}

// spell replaces the numerals, letters and Y of t that the result may not have.
func (h *shrinker) spell(t term.Term) term.Term {
	s, m := h.store, h.measure
	t = s.Replace(t, func(t term.Term) term.Term {
		if n, ok := s.Symbol(t).Numeral(); ok && !m.Numerals {
			return h.numeral(n)
		}
		return t
	})
	y := s.Y()
	return term.Fold(s, t, func(t term.Term) term.Term {
		if isLetter(t) && !m.has(t) {
			return lambdaTerm(s, definition(t))
		}
		return t
	}, func(t, fun, arg term.Term) term.Term {
		if t == y && m.Basis != "" {
			return m.fixedPoint(s)
		}
		return s.Apply(fun, arg)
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
	return h.store.Replace(code, func(t term.Term) term.Term {
		if t == term.I {
			return identity
		}
		return t
	}), nil
}

// consider makes t, which is fit to be the result, the best if it is smaller.
func (h *shrinker) consider(t term.Term) bool {
	size := h.sizeOf(t)
	if h.best != term.None && size >= h.size {
		return false
	}
	h.best, h.size = t, size
	return true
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

// try considers a lambda term, and reports whether it is the best.
func (h *shrinker) try(t term.Term) (bool, error) {
	if h.measure.Basis == "" {
		return h.consider(t), nil
	}
	symbols := h.mostSymbols()
	if h.best != term.None {
		const perNode = 16
		symbols = 1000 + min(h.store.Size(h.best), perNode*uint64(h.store.CountNodes(h.best)))
	}
	code, err := h.abstract(t, h.measure.scheme(), symbols)
	return code != term.None && h.consider(code), err
}

// shareRepeats tries binding the parts that recur in a term without lambdas:
// first the one that saves most, then the best two, then four, and so on. If
// the term is a vast tree, it also tries them all.
func (h *shrinker) shareRepeats(code term.Term) error {
	const minSize, patience = 12, 3
	s := h.store
	parents := make([]uint32, code+1)
	var repeats []term.Term
	for t := range s.Nodes(code) {
		fun, arg := s.Parts(t)
		for _, part := range [...]term.Term{fun, arg} {
			parents[part]++
			if parents[part] == 2 && s.Size(part) >= minSize {
				repeats = append(repeats, part)
			}
		}
	}
	saving := func(t term.Term) float64 { return float64(parents[t]-1) * float64(s.Size(t)) }
	slices.SortStableFunc(repeats, func(a, b term.Term) int { return cmp.Compare(saving(b), saving(a)) })
	if s.Size(code) > maxUnfolding*uint64(s.CountNodes(code)) {
		if _, err := h.try(h.spell(bind(s, code, repeats))); err != nil {
			return err
		}
	}
	for n, failures := 1, 0; n < 2*len(repeats) && failures < patience; n *= 2 {
		better, err := h.try(h.spell(bind(s, code, repeats[:min(n, len(repeats))])))
		if err != nil {
			return err
		}
		if !better {
			failures++
		}
	}
	return nil
}

// bind returns t with the given parts bound by lambdas around it.
func bind(s *term.Store, t term.Term, parts []term.Term) term.Term {
	variables := make(map[term.Term]term.Term, len(parts))
	for i, part := range parts {
		variables[part] = lambda.Variable(s, variableName(int32(i)))
	}
	var bound [][2]term.Term // each variable and its value, after those that it uses
	t = term.Fold(s, t, func(t term.Term) term.Term { return t }, func(t, fun, arg term.Term) term.Term {
		v, ok := variables[t]
		if !ok {
			return s.Apply(fun, arg)
		}
		bound = append(bound, [2]term.Term{v, s.Apply(fun, arg)})
		return v
	})
	for _, b := range slices.Backward(bound) {
		t = s.Apply(s.Lambda(b[0], t), b[1])
	}
	return t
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
