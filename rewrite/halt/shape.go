package halt

import (
	"math"
	"slices"

	"skiff/term"
)

// A shape stands for a set of terms. It is written as a term that may have
// wildcards, but what it holds is given by its productions. Zero is no shape.
type shape int32

// A production says that a term of shape fun, applied to one of shape arg, has
// the shape that lists it.
type production struct{ fun, arg shape }

type shapeInfo struct {
	fun, arg shape // zero for a symbol or a wildcard
	head     int32 // an index in shapes.symbols, or wild
	need     int32 // the arguments that the head lacks; at most 0 if it has them, or is wild
	size     int32 // in symbols and wildcards, up to huge
	label    label

	productions list
	node        node // the evaluator's, once it has one
}

func (info shapeInfo) isSymbol() bool { return info.size == 1 && info.head != wild }

const (
	wild  = -1
	huge  = 1 << 29
	inert = math.MaxInt32 // the arity of a symbol that has no rule
)

// A symbol is one that the attempt has met.
type symbol struct {
	name  term.Symbol
	shape shape
	arity int32
	rule  *rule // once it is needed
}

// A rule is a term.Rule with its body taken apart. Its parts are numbered as
// the template's nodes are.
type rule struct {
	body      term.Template
	constants []shape  // the symbols that follow the parameters
	head      uint32   // of the body
	args      []uint32 // of that head, the last one first
	inArg     []bool   // by part: it is one of args, or inside one
}

// shapes is a deterministic tree automaton that grows as it is used: it gives a
// shape to each symbol, and to each application of two shapes.
type shapes struct {
	rules term.Rules
	plan  plan
	work  int  // the units of effort that the attempt has used
	limit int  // and may use
	lossy bool // some shape holds terms that do not reduce alike

	info        []shapeInfo
	symbols     []symbol
	productions lists[production]
	bySymbol    map[term.Symbol]shape
	byParts     pairMap[shape, shape, shape]
	byLabel     pairMap[label, int32, shape] // the wildcards
	cuts        pairMap[shape, int32, shape] // by depth
	transitions pairMap[shape, shape, shape] // the shape that lists a production
	parts       []shape                      // a stack of the parts of rules' bodies
}

func (ss *shapes) reset(p plan, effort int) {
	ss.plan, ss.work, ss.limit, ss.lossy = p, 0, effort, false
	ss.info = append(ss.info[:0], shapeInfo{})
	clear(ss.symbols)
	ss.symbols = ss.symbols[:0]
	if ss.bySymbol == nil {
		ss.bySymbol = map[term.Symbol]shape{}
	}
	clear(ss.bySymbol)
	ss.productions.reset()
	ss.byParts.reset()
	ss.byLabel.reset()
	ss.cuts.reset()
	ss.transitions.reset()
}

func (ss *shapes) bytes() int64 {
	return bytesOf(ss.info) + 3*bytesOf(ss.symbols) + bytesOf(ss.productions.cells) + bytesOf(ss.parts) +
		bytesOf(ss.byParts.slots) + bytesOf(ss.byLabel.slots) + bytesOf(ss.cuts.slots) + bytesOf(ss.transitions.slots)
}

func (ss *shapes) add(info shapeInfo) shape {
	ss.work++
	ss.info = append(ss.info, info)
	return shape(len(ss.info) - 1)
}

// ofSymbol returns the shape that is written as name alone.
func (ss *shapes) ofSymbol(name term.Symbol) shape {
	if s, ok := ss.bySymbol[name]; ok {
		return s
	}
	arity := int32(inert)
	if _, ok := name.Numeral(); ok {
		arity = 2
	} else if rule, ok := ss.rules.Rule(name); ok {
		arity = int32(rule.Arity)
	}
	number := len(ss.symbols)
	label := ss.plan.labels.ofSymbol(number, name == term.Symbol{Name: "S", Home: term.Builtin})
	s := ss.add(shapeInfo{head: int32(number), need: arity, size: 1, label: label})
	ss.symbols = append(ss.symbols, symbol{name: name, shape: s, arity: arity})
	ss.bySymbol[name] = s
	ss.work += 4
	return s
}

// pair returns the shape that is written as fun applied to arg.
func (ss *shapes) pair(fun, arg shape) shape {
	s := ss.byParts.at(fun, arg)
	if *s == 0 {
		f, x := &ss.info[fun], &ss.info[arg]
		*s = ss.add(shapeInfo{
			fun: fun, arg: arg, head: f.head, need: max(f.need-1, -1),
			size:  min(f.size+x.size, huge),
			label: ss.plan.labels.apply(f.label, x.label),
		})
	}
	return *s
}

// apply returns the shape of a term of shape fun applied to one of shape arg,
// and whether that is a new production. Any choice would be sound, since the
// evaluator follows productions and never looks at how a shape is written.
func (ss *shapes) apply(fun, arg shape) (s shape, isNew bool) {
	ss.work++
	s = *ss.transitions.at(fun, arg)
	if s != 0 {
		return s, false
	}
	steps := ss.plan.steps
	s = ss.shrink(fun, arg, &steps)
	if len(ss.productions.cells) > ss.plan.exact {
		s = ss.cut(s, ss.plan.depth)
	}
	*ss.transitions.at(fun, arg) = s
	ss.productions.push(&ss.info[s].productions, production{fun, arg})
	return s, true
}

// absorbArguments makes s hold its terms with any number of inert arguments too.
func (ss *shapes) absorbArguments(s shape) {
	arg := ss.ofSymbol(term.Symbol{Name: "any", Home: term.Fresh})
	*ss.transitions.at(s, arg) = s
	ss.productions.push(&ss.info[s].productions, production{s, arg})
	ss.lossy = true
}

// shrink returns fun applied to arg, or something smaller that this reduces to
// within so many steps. That keeps the junk that K would drop out of the shapes.
func (ss *shapes) shrink(fun, arg shape, steps *int) shape {
	whole := ss.pair(fun, arg)
	if ss.info[fun].need != 1 || *steps == 0 {
		return whole
	}
	*steps--
	r := ss.rule(ss.info[fun].head)
	if r == nil {
		return whole
	}
	base := len(ss.parts)
	for s := whole; ss.info[s].fun != 0; s = ss.info[s].fun {
		ss.parts = append(ss.parts, ss.info[s].arg)
	}
	slices.Reverse(ss.parts[base:])
	ss.parts = append(ss.parts, r.constants...)
	for _, app := range r.body.Apps {
		part := ss.shrink(ss.parts[base+int(app[0])], ss.parts[base+int(app[1])], steps)
		ss.parts = append(ss.parts, part)
	}
	reduct := ss.parts[base+int(r.body.Root)]
	ss.work += len(ss.parts[base:]) / 2
	ss.parts = ss.parts[:base]
	if ss.info[reduct].size < ss.info[whole].size {
		return reduct
	}
	return whole
}

// cut returns s with wildcards for what lies below depth.
func (ss *shapes) cut(s shape, depth int) shape {
	info := ss.info[s]
	if info.fun == 0 && depth > 0 {
		return s
	}
	if depth <= 0 {
		wildcard := ss.byLabel.at(info.label, 0)
		if *wildcard == 0 {
			*wildcard = ss.add(shapeInfo{head: wild, size: 1, label: info.label})
			ss.lossy = true
		}
		return *wildcard
	}
	top := *ss.cuts.at(s, int32(depth))
	if top == 0 {
		ss.work++
		top = ss.pair(ss.cut(info.fun, depth-ss.plan.funCost), ss.cut(info.arg, depth-ss.plan.argCost))
		*ss.cuts.at(s, int32(depth)) = top
	}
	return top
}

// rule returns the rule of a symbol that has one, or nil if the effort that is
// left does not pay for so big a body.
func (ss *shapes) rule(number int32) *rule {
	sym := ss.symbols[number]
	if sym.rule != nil {
		return sym.rule
	}
	left := uint64(max(ss.limit-ss.work, 0))
	known, _ := ss.rules.Rule(sym.name)
	n, isNumeral := sym.name.Numeral()
	if n > left || uint64(len(known.Body.Apps)+len(known.Body.Symbols)) > left {
		return nil
	}
	r := &rule{body: known.Body}
	if isNumeral {
		r.body = numeralBody(uint32(n))
	}
	for _, name := range r.body.Symbols[sym.arity:] {
		r.constants = append(r.constants, ss.ofSymbol(name))
	}
	r.splitBody()
	ss.work += len(r.inArg)
	ss.symbols[number].rule = r
	return r
}

// numeralBody returns f (f (… x)), with n of f.
func numeralBody(n uint32) term.Template {
	body := term.Template{Symbols: make([]term.Symbol, 2), Root: 1 + n}
	for i := range n {
		body.Apps = append(body.Apps, [2]uint32{0, 1 + i})
	}
	return body
}

func (r *rule) splitBody() {
	symbols := uint32(len(r.body.Symbols))
	r.inArg = make([]bool, int(symbols)+len(r.body.Apps))
	for r.head = r.body.Root; r.head >= symbols; r.head = r.body.Apps[r.head-symbols][0] {
		arg := r.body.Apps[r.head-symbols][1]
		r.args = append(r.args, arg)
		r.inArg[arg] = true
	}
	for i, app := range slices.Backward(r.body.Apps) {
		if r.inArg[int(symbols)+i] {
			r.inArg[app[0]], r.inArg[app[1]] = true, true
		}
	}
}

// inhabited reports whether s holds a term, or is only a part of how others are written.
func (ss *shapes) inhabited(s shape) bool {
	return ss.info[s].productions != 0 || ss.info[s].isSymbol()
}
