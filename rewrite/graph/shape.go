package graph

import (
	"slices"

	"skiff/term"
)

// shapes gives the rule that each combinator's case in Machine.spin carries out.
// The parameters are a, b, c and d, and @ is the combinator itself.
var shapes = [firstCell]string{
	opS:     "abc=ac(bc)",
	opK:     "ab=a",
	opI:     "a=a",
	opB:     "abc=a(bc)",
	opC:     "abc=acb",
	opW:     "ab=abb",
	opR:     "abc=b(ac)",
	opF:     "abcd=ac(bd)",
	opT:     "ab=ba",
	opM:     "a=aa",
	opV:     "abc=cab",
	opY:     "a=a(@a)",
	opKI:    "ab=b",
	opS1:    "abcd=a(bd)(cd)",
	opB1:    "abcd=a(b(cd))",
	opC1:    "abcd=a(bd)c",
	opBT:    "abc=bac",
	opRobin: "abc=bca",
	opFinch: "abc=cba",
	opQ1:    "abc=a(cb)",
	opQ2:    "abc=b(ca)",
	opQ3:    "abc=c(ab)",
	opQ4:    "abc=c(ba)",
	opScott: "abc=ca",
	opTwo:   "ab=a(ab)",
}

// opcodeFor returns the combinator that has the shape of sym's rule, or 0.
func opcodeFor(sym term.Symbol, r term.Rule) ref {
	const params, maxApps = "abcd", 4
	if r.Arity > len(params) || len(r.Body.Apps) > maxApps {
		return 0
	}
	var text []string
	for i, s := range r.Body.Symbols {
		switch {
		case i < r.Arity:
			text = append(text, params[i:i+1])
		case s == sym:
			text = append(text, "@")
		default:
			return 0
		}
	}
	for _, app := range r.Body.Apps {
		arg := text[app[1]]
		if len(arg) > 1 {
			arg = "(" + arg + ")"
		}
		text = append(text, text[app[0]]+arg)
	}
	return ref(max(0, slices.Index(shapes[:], params[:r.Arity]+"="+text[r.Body.Root])))
}
