package optimize

import (
	"skiff/rewrite/lambda"
	"skiff/term"
)

// Pred returns the symbol that a Program has for Kleene's predecessor,
// λn f x. n (λg h. h (g f)) (λu. x) (λu. u). It has a rule like any other, but
// a machine may do better on a built-in numeral: by the rule, each use takes as
// many steps as the numeral is big.
func Pred() term.Symbol { return term.Symbol{Name: "pred", Home: Home} }

// definePred has the lifter put Pred in the place of the function that it makes
// of the predecessor, which is the same however that was abstracted.
func (o *simplifier) definePred() error {
	if o.source.s == 0 || o.source.k == 0 || !o.hasShape(o.meaning(term.I), 1, nil) {
		return nil
	}
	const λ, app = lambdaToken, applyToken
	kleene := lambdaTerm(o.store, []token{λ, λ, λ, app, app, app, 2, λ, λ, app, 0, app, 1, 3, λ, 1, λ, 0})
	code, err := lambda.NewCompiler(o.store, nil).Compile(kleene, lambda.Scheme{Eta: true})
	if err != nil {
		return err
	}
	o.pred, err = o.evaluate(code)
	if err != nil {
		return err
	}
	o.lifter.rename(o.pred, o.add(value{kind: atom, fun: source(o.store.Intern(Pred()))}))
	return nil
}

const (
	minFolded = 4   // a smaller numeral is better inlined
	patience  = 300 // the steps that counting waits for each unit
)

// foldNumeral returns the built-in numeral that a closed value is, or else the value.
func (o *simplifier) foldNumeral(r ref) ref {
	v := o.at(r)
	if o.cost == size || v.level != 0 || v.shared || v.kind != function && v.kind != application {
		return r
	}
	n, ok := o.count(r)
	if !ok || n < minFolded {
		return r
	}
	return o.meaning(o.store.Intern(term.Numeral(n)))
}

// count returns n if r f x reduces to f applied n times to x. It reduces by
// name, as far as o.counting allows.
func (o *simplifier) count(r ref) (n uint64, ok bool) {
	const f, x = ref(inStore), ref(inStore | 1<<tagBits) // any two refs that are no values
	const most = 1 << 12
	var cells [][2]ref
	apply := func(fun, arg ref) ref {
		cells = append(cells, [2]ref{fun, arg})
		return ref(len(cells)-1)<<tagBits | inCalls
	}
	head, args := r, []ref{x, f}
	for wait := patience; wait > 0 && o.counting > 0 && n <= most; wait-- {
		o.counting--
		switch {
		case head == x:
			return n, len(args) == 0
		case head == f && len(args) == 1:
			n, wait, head, args = n+1, patience, args[0], args[:0]
			continue
		case head == f:
			return 0, false
		case head.tag() == inCalls:
			head, args = cells[head.index()][0], append(args, cells[head.index()][1])
			continue
		}
		switch v := o.at(head); {
		case v.kind == application:
			head, args = v.fun, append(args, v.arg)
		case v.kind == function && len(args) >= int(v.lacks):
			rule, slots := &o.rules[v.rule], o.slots[:0]
			for range rule.arity {
				slots, args = append(slots, args[len(args)-1]), args[:len(args)-1]
			}
			slots = append(slots, rule.constants...)
			for _, app := range rule.apps {
				slots = append(slots, apply(slots[app[0]], slots[app[1]]))
			}
			head, o.slots = slots[rule.root], slots
			o.counting -= len(slots)
		case v.kind == atom && len(args) >= 2:
			times, ok := o.store.Symbol(v.fun.term()).Numeral()
			if !ok || times > most {
				return 0, false
			}
			step := args[len(args)-1]
			head, args = args[len(args)-2], args[:len(args)-2]
			for range times {
				head = apply(step, head)
			}
			o.counting -= int(times)
		default:
			return 0, false
		}
	}
	return 0, false
}
