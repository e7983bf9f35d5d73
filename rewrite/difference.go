package rewrite

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"skiff/rewrite/graph"
	"skiff/term"
)

// A Difference shows why two terms are different: at one place in them, given
// some arguments, they come to Left and to Right.
type Difference struct {
	// The place is argument Arg of Head, which is Depth arguments deep. All three
	// are zero for the terms themselves.
	Head       term.Term
	Arg, Depth int

	Given       term.Term // free symbols, new to both terms, in a row as in x y z; or None
	Left, Right Outcome
}

// An Outcome is what one side of a Difference comes to.
type Outcome struct {
	Term term.Term // reduced only as far as a line of text can show
	// Words, if not empty, describe the side better than Term, which is then None.
	Words string
}

// Explain returns d as a sentence. It has brief write each term.
func (d *Difference) Explain(brief func(term.Term) string) string {
	const usualLength = 128
	var text strings.Builder
	text.Grow(usualLength)
	if d.Depth > 0 {
		fmt.Fprintf(&text, "in argument %d of %s, ", d.Arg, brief(d.Head))
	}
	if d.Depth > 1 {
		fmt.Fprintf(&text, "%d levels down, ", d.Depth)
	}
	if d.Given != term.None {
		text.WriteString("given " + brief(d.Given) + ", ")
	}
	side := func(o Outcome) string {
		if o.Words != "" {
			return o.Words
		}
		return brief(o.Term)
	}
	return text.String() + "the left is " + side(d.Left) + " and the right is " + side(d.Right)
}

// maxGiven is the most arguments that a Difference lists.
const maxGiven = 26

// difference describes the mismatch that ended the search.
func (s *search) difference() *Difference {
	r, m, p := s.reducer, s.machine, s.found
	given := min(int(p.given-p.anchor.given), maxGiven)
	d := placed(p.anchor)
	if s.endless != [2]bool{} {
		words := map[bool]string{true: "a function that takes arguments for ever", false: "a term that stops taking them"}
		d.Left.Words, d.Right.Words = words[s.endless[0]], words[s.endless[1]]
		return d
	}
	m.Pick(2)
	m.Split()
	args := make([]term.Term, 0, maxGiven)
	for i := range given {
		args = append(args, r.fresh(int(p.anchor.given)+i))
	}
	d.Given = r.row(args)
	d.Left, d.Right = r.glimpse(args), r.glimpse(args)
	helps := given > 0 || p.anchor.depth == 0
	if helps && d.Left.Term != term.None && d.Right.Term != term.None && !r.lookAlike(d.Left.Term, d.Right.Term) {
		return d
	}
	// The mismatch is out of sight from the anchor, so this shows it alone.
	if p.place != p.anchor {
		d = placed(p.place)
	}
	d.Right, d.Left = r.glimpse(nil), r.glimpse(nil)
	return d
}

// lookAlike reports whether a and b are the same as far as a line of text shows.
func (r *Reducer) lookAlike(a, b term.Term) bool {
	if r.fitsLine(a) || r.fitsLine(b) {
		return a == b
	}
	return r.store.Brief(a) == r.store.Brief(b)
}

// fitsLine reports whether t is so short that it is sure to be shown whole.
func (r *Reducer) fitsLine(t term.Term) bool {
	const width, punctuation = 72, len(" ()")
	left := width
	for todo := append(make([]term.Term, 0, width), t); len(todo) > 0 && left >= 0; {
		t, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if fun, arg := r.store.Parts(t); fun != term.None {
			todo, left = append(todo, fun, arg), left-punctuation
		} else {
			left -= len(r.store.Symbol(t).Name)
		}
	}
	return left >= 0
}

// row returns the first of args applied to the rest, or None if there are none.
func (r *Reducer) row(args []term.Term) term.Term {
	if len(args) == 0 {
		return term.None
	}
	return r.store.ApplyAll(args[0], args[1:]...)
}

func placed(at place) *Difference {
	return &Difference{Head: at.head, Arg: int(at.arg), Depth: int(at.depth)}
}

// glimpse pops a graph, and applies it to args. It returns the result, with as
// much reduced as a line of text can show.
func (r *Reducer) glimpse(args []term.Term) Outcome {
	const heads, stepsEach, maxTerms = 48, 1 << 12, 1 << 16
	m, height := r.machine, r.machine.Depth()-1
	defer func() { r.drop(m.Depth()-height, 0) }()
	tooBig := Outcome{Words: "a term too big to show"}
	if r.applyTo(args...) != nil {
		return tooBig
	}
	// The steps that led to the mismatch are allowed again, if need be.
	spine, err := m.HeadWithin(m.Steps() + stepsEach)
	m.Pick(0)
	for i := 0; i < heads && m.Depth() > height+1; i++ {
		if _, err := m.HeadWithin(stepsEach); err == nil {
			m.Split()
		} else {
			m.Pop()
		}
	}
	r.drop(m.Depth()-height-1, 0)
	if t, err := m.ReadWithin(maxTerms); err == nil {
		return Outcome{Term: t}
	}
	if err != nil {
		return tooBig
	}
	return Outcome{Term: r.elided(spine)}
}

// elided returns the head of spine, with an ellipsis for each of a few arguments.
func (r *Reducer) elided(spine graph.Spine) term.Term {
	t, dots := spine.Head, r.store.Intern(term.Symbol{Name: "…", Home: term.Bound})
	for range min(spine.Args, maxGiven) {
		t = r.store.Apply(t, dots)
	}
	return t
}

// chainDifference describes two chains that count has found to differ.
func (s *search) chainDifference(lengths *[2]big.Int, ends [2]graph.Spine) *Difference {
	r, c := s.reducer, s.chain
	d := new(Difference)
	if c.given == 2 && c.symbol == r.fresh(0) && ends[0] == ends[1] && ends[0] == (graph.Spine{Head: r.fresh(1)}) {
		d.Left.Words, d.Right.Words = briefDigits(lengths[0].String()), briefDigits(lengths[1].String())
		if d.Left.Words == d.Right.Words {
			d.Right.Words = "another of that size"
		}
		return d
	}
	var args []term.Term
	for i := range min(int(c.given), maxGiven) {
		args = append(args, r.fresh(i))
	}
	d.Given = r.row(args)
	for i, side := range [...]*Outcome{&d.Left, &d.Right} {
		numeral := r.store.Intern(term.Symbol{Name: lengths[i].String(), Home: term.Builtin})
		side.Term = r.store.ApplyAll(numeral, c.symbol, r.elided(ends[i]))
	}
	return d
}

// briefDigits returns a number without its middle if it is long.
func briefDigits(digits string) string {
	const ends = 20
	if len(digits) <= 3*ends {
		return digits
	}
	return digits[:ends] + "…" + digits[len(digits)-ends:] + " (" + strconv.Itoa(len(digits)) + " digits)"
}

// nameArguments puts free symbols for the fresh ones in d, by names that no
// symbol of the compared terms has, and that mean nothing in env.
func (r *Reducer) nameArguments(d *Difference, a, b term.Term, env *Env) {
	s := r.store
	shown := [...]*term.Term{&d.Given, &d.Head, &d.Left.Term, &d.Right.Term}
	all := s.Apply(a, b)
	for _, t := range shown {
		if *t != term.None {
			all = s.Apply(all, *t)
		}
	}
	n := namer{store: s, env: env, taken: map[string]bool{}}
	named := s.Replace(all, n.rename)
	if n.late { // a definition brought in a symbol, so its name must be avoided too
		n.tried = 0
		named = s.Replace(all, n.rename)
	}
	for _, t := range slices.Backward(shown[:]) {
		if *t != term.None {
			named, *t = s.Parts(named)
		}
	}
}

// A namer names fresh symbols as a walk meets them, and avoids the other names
// that it has met.
type namer struct {
	store *term.Store
	env   *Env
	taken map[string]bool
	tried int  // how many of the names x, y, z, u and so on
	late  bool // it met a new name after it had begun to give them
}

func (n *namer) rename(t term.Term) term.Term {
	sym := n.store.Symbol(t)
	if sym.Home == term.Fresh && strings.HasPrefix(sym.Name, "?") { // as Reducer.fresh makes them
		return n.store.Intern(term.Symbol{Name: n.nextName()})
	}
	if t > term.X && !n.taken[sym.Name] { // the predefined letters are capitals
		n.taken[sym.Name] = true
		n.late = n.tried > 0
	}
	return t
}

func (n *namer) nextName() string {
	const letters = "xyzuvwabcdefghijklmnopqrst"
	for {
		name := letters[n.tried%len(letters):][:1]
		if n.tried >= len(letters) {
			name += strconv.Itoa(n.tried / len(letters))
		}
		n.tried++
		if _, known := n.env.Resolve(name); !known && !n.taken[name] {
			return name
		}
	}
}
