package optimize

import (
	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// recoverLambdas returns the lambda term that a term over SKIBCW stands for,
// less what is unused, and with what is used once inlined.
func recoverLambdas(meter *limit.Meter, s *term.Store, t term.Term) (term.Term, error) {
	o := newSimplifier(meter, s, letterRules{}, size)
	root, err := o.simplify(t)
	if err != nil {
		return term.None, err
	}
	// A value comes after its parts. Each variable has a name of its own.
	terms := make([]term.Term, root.index()+1)
	variables := int32(0)
	for i := 1; i < len(terms); i++ {
		switch v := &o.values[i]; v.kind {
		case variable:
			terms[i] = lambda.Variable(s, variableName(variables))
			variables++
		case atom:
			terms[i] = v.fun.term()
		case application:
			terms[i] = s.Apply(terms[v.fun.index()], terms[v.arg.index()])
		case abstraction:
			terms[i] = s.Lambda(terms[v.fun.index()], terms[v.arg.index()])
		}
		if err := meter.Tick(); err != nil {
			return term.None, err
		}
	}
	return terms[root.index()], nil
}

// letterRules holds the rules of S, K, I, B, C and W.
type letterRules struct{}

func (letterRules) Version() uint64 { return 0 }

func (letterRules) Rule(sym term.Symbol) (term.Rule, bool) {
	s := term.NewStore()
	letter := s.Intern(sym)
	if !isLetter(letter) {
		return term.Rule{}, false
	}
	var params []term.Term
	for body := lambdaTerm(s, definition(letter)); ; {
		if !s.IsSymbol(body) {
			if v, inner, ok := s.AsLambda(body); ok {
				params, body = append(params, v), inner
				continue
			}
		}
		return term.Rule{Arity: len(params), Body: s.Freeze(body, params...)}, true
	}
}
