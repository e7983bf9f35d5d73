package graph

import (
	"strconv"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// A knot cuts the cycles of a graph, so that it reads as a finite term. A
// definition's value is cut at its name. Any other cell that is met within
// itself is cut at a variable, which a fixed point then defines.
type knot struct {
	store     *term.Store
	names     map[ref]term.Term
	fix       term.Term   // a fixed-point combinator
	cuts      map[ref]int // an index in variables and values
	variables []term.Term
	values    []term.Term
}

func (m *Machine) newKnot() *knot {
	s := m.store
	k := &knot{store: s, names: map[ref]term.Term{}, fix: s.Y(), cuts: map[ref]int{}}
	for _, r := range m.library.linked {
		value := m.resolve(r.self)
		if !m.at(value).isBox() && m.heap.marks.data[value] != normal && k.names[value] == term.None {
			k.names[value] = s.Intern(r.symbol)
		}
	}
	if y := m.library.owners[opY]; y != nil {
		k.fix = s.Intern(y.symbol)
	}
	return k
}

// cut returns what stands for r within r.
func (k *knot) cut(r ref) term.Term {
	if name := k.names[r]; name != term.None {
		return name
	}
	i, ok := k.cuts[r]
	if !ok {
		i = len(k.cuts)
		k.cuts[r] = i
		k.variables = append(k.variables, lambda.Variable(k.store, "cut"+strconv.Itoa(i)))
		k.values = append(k.values, term.None)
	}
	return k.variables[i]
}

// define notes the term that r has read as.
func (k *knot) define(r ref, t term.Term) {
	if i, ok := k.cuts[r]; ok {
		k.values[i] = t
	}
}

// tie returns t with a fixed point in place of each variable.
func (k *knot) tie(meter *limit.Meter, t term.Term) (term.Term, error) {
	if len(k.variables) == 0 {
		return t, nil
	}
	s := k.store
	together := s.ApplyAll(term.X, lambda.Recursive(s, k.fix, k.variables, k.values)...)
	together, err := lambda.NewCompiler(s, meter).Compile(together, lambda.Scheme{Eta: true, B: term.B, C: term.C})
	if err != nil {
		return term.None, err
	}
	_, solutions := s.Spine(together, nil)
	solution := make(map[term.Term]term.Term, len(solutions))
	for i, variable := range k.variables {
		solution[variable] = solutions[i]
	}
	return s.Replace(t, func(sym term.Term) term.Term {
		if value, ok := solution[sym]; ok {
			return value
		}
		return sym
	}), nil
}
