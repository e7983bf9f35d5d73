package optimize

import (
	"maps"
	"strconv"
	"unsafe"

	"skiff/parser"
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// A scale weighs lambda terms: it abstracts them, puts short equals from a
// catalogue in the place of their small parts, and measures what results. It
// works in a scratch store, which it empties now and then.
type scale struct {
	store     *term.Store // the caller's
	meter     *limit.Meter
	measure   Measure
	catalogue *catalogue
	leaves    []leaf
	leafOf    map[term.Term]token
	work      int // in tokens and nodes

	scratch   *term.Store
	compiler  *rationedCompiler
	variables []term.Term // by level
	weights   []weight    // by term
	stack     []term.Term
}

// A leaf is a closed term of the caller's store that counts as one token. The
// first are the six letters, and then Y.
type leaf struct {
	t      term.Term
	symbol term.Term // what stands for it in the scratch store, or None
	weight weight
}

type weight struct {
	class  class
	length parser.Length // zero if it is not yet known
}

const (
	yToken       = firstLeaf - 6
	maxExpansion = 32      // combinators for each token
	maxScratch   = 1 << 14 // nodes, which stay in the processor's cache
)

func letterToken(letter term.Term) token { return leafToken(int(letter - term.S)) }

func newScale(meter *limit.Meter, s *term.Store, m Measure) *scale {
	sc := &scale{
		store: s, meter: meter, measure: m, catalogue: newCatalogue(s, m.Notation),
		leafOf: map[term.Term]token{}, scratch: term.NewStore(),
	}
	for _, letter := range letters() {
		t := letter
		if letter == term.I {
			t = m.identity(s)
		}
		sc.addLeaf(t, definition(letter), sc.lengthOf(t))
	}
	y := m.fixedPoint(s)
	sc.addLeaf(y, []token{yToken}, sc.lengthOf(y))
	sc.forgetPieces()
	sc.reset()
	return sc
}

// lengthOf measures a term of the caller's store as it stands.
func (sc *scale) lengthOf(t term.Term) parser.Length {
	n := sc.measure.Notation
	return term.Fold(sc.store, t, sc.measure.symbolLength, func(_ term.Term, fun, arg parser.Length) parser.Length {
		return n.ApplyLength(&fun, &arg)
	})
}

func (sc *scale) addLeaf(t term.Term, form []token, length parser.Length) token {
	k := sc.catalogue.classOf(form, true)
	sc.catalogue.offer(k, piece{t, length})
	sc.leaves = append(sc.leaves, leaf{t: t, weight: weight{k, length}})
	return leafToken(len(sc.leaves) - 1)
}

// opaque returns the token for a term that the search is not to look into.
func (sc *scale) opaque(t term.Term, length parser.Length) token {
	if sc.leafOf[t] == 0 {
		sc.leafOf[t] = sc.addLeaf(t, []token{leafToken(len(sc.leaves))}, length)
	}
	return sc.leafOf[t]
}

// forgetPieces lets the search look into every term again, bar Y.
func (sc *scale) forgetPieces() {
	maps.DeleteFunc(sc.leafOf, func(t term.Term, _ token) bool { return !sc.store.IsSymbol(t) })
	if sc.measure.Basis != "" {
		sc.leafOf[sc.leaves[yToken.leaf()].t] = yToken
	}
}

// reset empties the scratch store.
func (sc *scale) reset() {
	sc.scratch.Reset()
	sc.compiler = newRationedCompiler(sc.meter, sc.scratch)
	sc.variables = sc.variables[:0]
	sc.weights = append(sc.weights[:0], make([]weight, sc.scratch.Len())...)
	for i := range sc.leaves {
		sc.leaves[i].symbol = term.None
	}
	for i, letter := range letters() {
		sc.leaves[i].symbol, sc.weights[letter] = letter, sc.leaves[i].weight
	}
}

func (sc *scale) variable(level int32) term.Term {
	for int(level) >= len(sc.variables) {
		sc.variables = append(sc.variables, lambda.Variable(sc.scratch, strconv.Itoa(len(sc.variables))))
	}
	return sc.variables[level]
}

func (sc *scale) symbol(t token) term.Term {
	l := &sc.leaves[t.leaf()]
	if l.symbol == term.None {
		l.symbol = sc.scratch.Intern(term.Symbol{Name: strconv.Itoa(t.leaf()), Home: term.Fresh})
		sc.extend()
		sc.weights[l.symbol] = l.weight
	}
	return l.symbol
}

func (sc *scale) extend() {
	sc.weights = append(sc.weights, make([]weight, sc.scratch.Len()-len(sc.weights))...)
}

// compile returns the combinators for t, in the scratch store, or None if they
// are over a ration of symbols.
func (sc *scale) compile(t *tree, symbols uint64) (term.Term, error) {
	if sc.scratch.Len() > maxScratch+8*len(t.tokens) {
		sc.reset()
	}
	sc.work -= sc.scratch.Len()
	sc.stack = t.appendTerm(sc.stack[:0], sc.scratch, sc.variable, sc.symbol)
	code, err := sc.compiler.compile(sc.stack[0], sc.measure.scheme(), symbols)
	sc.work += sc.scratch.Len()
	return code, err
}

// weigh returns the size of t in the measure. An error is left in the meter.
func (sc *scale) weigh(t *tree) int32 {
	sc.work += len(t.tokens)
	if sc.measure.Basis == "" {
		return bits(t.tokens)
	}
	most := maxExpansion * len(t.tokens)
	code, _ := sc.compile(t, uint64(most))
	if code == term.None {
		sc.work += most
		return parser.MaxLength
	}
	sc.work += int(min(sc.scratch.Size(code), uint64(most)))
	sc.extend()
	for sc.stack = append(sc.stack[:0], code); len(sc.stack) > 0; {
		part := sc.stack[len(sc.stack)-1]
		fun, arg := sc.scratch.Parts(part)
		w, f, x := &sc.weights[part], &sc.weights[fun], &sc.weights[arg]
		switch {
		case w.length.Total != 0:
			sc.stack = sc.stack[:len(sc.stack)-1]
		case f.length.Total == 0:
			sc.stack = append(sc.stack, fun)
		case x.length.Total == 0:
			sc.stack = append(sc.stack, arg)
		default:
			w.class = sc.catalogue.apply(f.class, x.class)
			if w.class != 0 {
				w.length = sc.catalogue.entries[w.class].shortest.length
			} else {
				w.length = sc.measure.Notation.ApplyLength(&f.length, &x.length)
			}
		}
	}
	return sc.weights[code].length.Total
}

// A piece is a term of the caller's store, with its length.
type piece struct {
	t      term.Term
	length parser.Length
}

func (sc *scale) join(fun, arg piece) piece {
	return piece{sc.store.Apply(fun.t, arg.t), sc.measure.Notation.ApplyLength(&fun.length, &arg.length)}
}

// result returns the term whose size weigh has given, or a smaller one.
func (sc *scale) result(t *tree) (piece, error) {
	if sc.measure.Basis == "" {
		return piece{t: t.term(sc.store, func(t token) term.Term { return sc.leaves[t.leaf()].t })}, nil
	}
	type part struct {
		piece piece
		class class
	}
	shortest := func(k class) part { return part{sc.catalogue.entries[k].shortest, k} }
	code, err := sc.compile(t, term.Huge)
	if err != nil {
		return piece{}, err
	}
	return term.Fold(sc.scratch, code,
		func(symbol term.Term) part { return shortest(sc.weights[symbol].class) },
		func(_ term.Term, fun, arg part) part {
			if k := sc.catalogue.apply(fun.class, arg.class); k != 0 {
				return shortest(k)
			}
			return part{piece: sc.join(fun.piece, arg.piece)}
		}).piece, nil
}

// spent returns the work that has been done, in tokens and nodes.
func (sc *scale) spent() int { return sc.work + sc.catalogue.work }

func (sc *scale) bytes() int64 {
	return sc.catalogue.bytes() + int64(sc.scratch.Len())*(4*term.NodeBytes+int64(unsafe.Sizeof(weight{})))
}

// read returns t as tokens, or nil if it has more than so many.
func (sc *scale) read(t term.Term, most int) []token {
	s := sc.store
	type task struct {
		t     term.Term
		leave bool  // t is a variable, whose lambda ends here
		outer int32 // its level outside that lambda
	}
	var tokens []token
	levels, depth := map[term.Term]int32{}, int32(0) // from 1
	for todo := []task{{t: t}}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		t := next.t
		fun, arg := s.Parts(t)
		switch {
		case len(tokens) > most:
			return nil
		case next.leave:
			levels[t] = next.outer
			depth--
		case levels[t] != 0:
			tokens = append(tokens, token(depth-levels[t]))
		case sc.leafOf[t] != 0:
			tokens = append(tokens, sc.leafOf[t])
		case isLetter(t):
			tokens = append(tokens, letterToken(t))
		case fun == term.None:
			tokens = append(tokens, sc.opaque(t, sc.lengthOf(t)))
		default:
			if v, body, ok := s.AsLambda(t); ok {
				tokens, todo = append(tokens, lambdaToken), append(todo, task{v, true, levels[v]}, task{t: body})
				depth++
				levels[v] = depth
			} else {
				tokens, todo = append(tokens, applyToken), append(todo, task{t: arg}, task{t: fun})
			}
		}
	}
	return tokens
}
