package optimize

import (
	"slices"
	"strconv"

	"skiff/rewrite/lambda"
	"skiff/term"
)

// A token is a node of a lambda term that is written in prefix order. From 0
// up it is a variable, by its De Bruijn index.
type token int32

const (
	applyToken  token = -1
	lambdaToken token = -2
	firstLeaf   token = -3 // from here down: a closed term, by its index in a list
)

func leafToken(index int) token { return firstLeaf - token(index) }
func (t token) leaf() int       { return int(firstLeaf - t) }

// A tree is a lambda term as tokens. A part of it is known by the position of
// its first token, so a walk is a loop, and a change is a copy.
type tree struct {
	tokens []token

	// These are by position.
	end    []int32 // the position after the part
	depth  []int32 // the number of lambdas around it
	parent []int32 // -1 for the whole
}

// set makes t the term of a copy of tokens.
func (t *tree) set(tokens []token) {
	n := len(tokens)
	t.tokens = append(t.tokens[:0], tokens...)
	t.end = slices.Grow(t.end[:0], n)[:n]
	t.depth = slices.Grow(t.depth[:0], n)[:n]
	t.parent = slices.Grow(t.parent[:0], n)[:n]
	for i := int32(n) - 1; i >= 0; i-- {
		switch tokens[i] {
		case applyToken:
			arg := t.end[i+1]
			t.end[i], t.parent[i+1], t.parent[arg] = t.end[arg], i, i
		case lambdaToken:
			t.end[i], t.parent[i+1] = t.end[i+1], i
		default:
			t.end[i] = i + 1
		}
	}
	t.depth[0], t.parent[0] = 0, -1
	for i := 1; i < n; i++ {
		t.depth[i] = t.depth[t.parent[i]]
		if tokens[t.parent[i]] == lambdaToken {
			t.depth[i]++
		}
	}
}

func (t *tree) size(i int32) int32 { return t.end[i] - i }

// arg returns the argument of the application at i. Its function is at i+1.
func (t *tree) arg(i int32) int32 { return t.end[i+1] }

func (t *tree) isRedex(i int32) bool {
	return i >= 0 && t.tokens[i] == applyToken && t.tokens[i+1] == lambdaToken
}

// level returns the depth of the lambda that binds the variable at i.
func (t *tree) level(i int32) int32 { return t.depth[i] - 1 - int32(t.tokens[i]) }

// isFree reports whether the token at i is a variable that is free in part.
func (t *tree) isFree(i, part int32) bool { return t.tokens[i] >= 0 && t.level(i) < t.depth[part] }

// binds reports whether the token at i is the variable of a lambda around it.
func (t *tree) binds(lambda, i int32) bool { return t.tokens[i] >= 0 && t.level(i) == t.depth[lambda] }

// uses counts the occurrences of a lambda's variable.
func (t *tree) uses(lambda int32) int32 {
	n := int32(0)
	for i := lambda; i < t.end[lambda]; i++ {
		if t.binds(lambda, i) {
			n++
		}
	}
	return n
}

// growth returns about how many tokens a term gains when a redex is contracted.
func (t *tree) growth(redex int32) int { return int(t.uses(redex+1)-1) * int(t.size(t.arg(redex))) }

// around returns the smallest part that holds two positions, which are in order.
func (t *tree) around(first, last int32) int32 {
	for t.end[first] <= last {
		first = t.parent[first]
	}
	return first
}

// scope returns the biggest part around the one at i that binds none of its variables.
func (t *tree) scope(i int32) int32 {
	needed := int32(0)
	for j := i; j < t.end[i]; j++ {
		if t.isFree(j, i) {
			needed = max(needed, t.level(j)+1)
		}
	}
	for i > 0 && t.depth[t.parent[i]] >= needed {
		i = t.parent[i]
	}
	return i
}

// same reports whether two parts are equal, given that both are in the scope of the first.
func (t *tree) same(a, b int32) bool {
	if t.size(a) != t.size(b) {
		return false
	}
	for k := range t.size(a) {
		if t.isFree(a+k, a) {
			if !t.isFree(b+k, b) || t.level(a+k) != t.level(b+k) {
				return false
			}
		} else if t.tokens[a+k] != t.tokens[b+k] {
			return false
		}
	}
	return true
}

// appendPart appends a part as it is to stand under so many more lambdas.
func (t *tree) appendPart(out []token, part, more int32) []token {
	for i := part; i < t.end[part]; i++ {
		if t.isFree(i, part) {
			out = append(out, t.tokens[i]+token(more))
		} else {
			out = append(out, t.tokens[i])
		}
	}
	return out
}

// before returns the tokens before a part, in the memory of out.
func (t *tree) before(out []token, part int32) []token { return append(out[:0], t.tokens[:part]...) }

// appendAfter appends the tokens after a part.
func (t *tree) appendAfter(out []token, part int32) []token {
	return append(out, t.tokens[t.end[part]:]...)
}

// The methods below return a term that is equal to t, in the memory of out.

// beta contracts a redex.
func (t *tree) beta(out []token, redex int32) []token {
	lambda, arg := redex+1, t.arg(redex)
	out = t.before(out, redex)
	for i := lambda + 1; i < arg; i++ {
		switch {
		case t.binds(lambda, i):
			out = t.appendPart(out, arg, int32(t.tokens[i]))
		case t.isFree(i, lambda):
			out = append(out, t.tokens[i]-1)
		default:
			out = append(out, t.tokens[i])
		}
	}
	return t.appendAfter(out, redex)
}

// isEta reports whether the part at i is λx. M x, where M lacks x.
func (t *tree) isEta(i int32) bool {
	return t.tokens[i] == lambdaToken && t.tokens[i+1] == applyToken && t.tokens[t.arg(i+1)] == 0 && t.uses(i) == 1
}

// eta turns λx. M x into M.
func (t *tree) eta(out []token, lambda int32) []token {
	return t.appendAfter(t.appendPart(t.before(out, lambda), lambda+2, -1), lambda)
}

// share turns the part M at whole into (λx. M') N. M' has x at the given
// places, which are in order and all hold N.
func (t *tree) share(out []token, whole int32, places []int32) []token {
	shared := places[0]
	out = append(t.before(out, whole), applyToken, lambdaToken)
	for i := whole; i < t.end[whole]; i++ {
		switch {
		case len(places) > 0 && i == places[0]:
			out = append(out, token(t.depth[i]-t.depth[whole]))
			i, places = t.end[i]-1, places[1:]
		case t.isFree(i, whole):
			out = append(out, t.tokens[i]+1)
		default:
			out = append(out, t.tokens[i])
		}
	}
	return t.appendAfter(t.appendPart(out, shared, t.depth[whole]-t.depth[shared]), whole)
}

// replace puts an equal term in the place of a part.
func (t *tree) replace(out []token, part int32, equal []token) []token {
	return t.appendAfter(append(t.before(out, part), equal...), part)
}

// appendTerm pushes t as a term of s. The functions give the terms for a
// variable's level and for a leaf.
func (t *tree) appendTerm(stack []term.Term, s *term.Store, variable func(int32) term.Term, leaf func(token) term.Term) []term.Term {
	for i := t.end[0] - 1; i >= 0; i-- {
		top := len(stack) - 1
		switch tok := t.tokens[i]; {
		case tok == applyToken:
			stack = append(stack[:top-1], s.Apply(stack[top], stack[top-1]))
		case tok == lambdaToken:
			stack[top] = s.Lambda(variable(t.depth[i]), stack[top])
		case tok >= 0:
			stack = append(stack, variable(t.level(i)))
		default:
			stack = append(stack, leaf(tok))
		}
	}
	return stack
}

// lambdaTerm returns tokens that hold no leaves as a term.
func lambdaTerm(s *term.Store, tokens []token) term.Term {
	var t tree
	t.set(tokens)
	return t.term(s, nil)
}

// term returns t with its variables named by their levels.
func (t *tree) term(s *term.Store, leaf func(token) term.Term) term.Term {
	variable := func(level int32) term.Term { return lambda.Variable(s, variableName(level)) }
	return t.appendTerm(nil, s, variable, leaf)[0]
}

// variableName returns a, b and so on to z, and then a1.
func variableName(level int32) string {
	name := string('a' + level%26)
	if level >= 26 {
		name += strconv.Itoa(int(level / 26))
	}
	return name
}
