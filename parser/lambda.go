package parser

import "skiff/term"

// openLambda opens the lambda whose binder p is at text[i], and which is the argument of left.
func (r *reader) openLambda(left term.Term, p *phrase, i int) error {
	names, err := r.variablesOf(p, i)
	if err != nil {
		return err
	}
	body := i + p.length
	return r.openVariables(left, names, i, !isGap(r.text[body:skipSpace(r.text, body)]))
}

// variablesOf returns the variables of the binder p at text[i].
func (r *reader) variablesOf(p *phrase, i int) ([]name, error) {
	lone := p.names[0]
	if len(p.names) == 1 && !lone.quoted && joinsSubscripts(lone.word) {
		return p.names, r.doubtSubscripts(lone.word, i+lone.offset)
	}
	if !r.words.maySplit(p.names) {
		return p.names, nil
	}
	verdict := asLetters
	if r.words.names == Auto {
		var err error
		verdict, err = r.binderVerdict(i)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case verdict == asOneName:
		return p.names, nil
	case p.twice != "":
		return nil, r.st.Errorf(i+lone.offset, "this binds %s, with %s twice; for one variable, write %s",
			apart(lone.word), brief(p.twice), quote(brief(lone.word)))
	case verdict == inDoubt:
		return nil, r.st.Errorf(i+lone.offset, `this may bind one variable or %d: write \%s. or \%s.`,
			len(p.letters), quote(brief(lone.word)), apart(lone.word))
	}
	return p.letters, nil
}

// openVariables opens a lambda for each of names, whose offsets count from i.
func (r *reader) openVariables(left term.Term, names []name, i int, tight bool) error {
	for _, n := range names {
		if !n.quoted && allDigits(n.word) && r.st.dialect.from != Lam {
			return r.st.Errorf(i+n.offset, "%s is a numeral, so it cannot be a variable", brief(n.word))
		}
		if err := r.push(frame{left, r.variable(n.word)}); err != nil {
			return err
		}
		if err := r.meter.Tick(); err != nil {
			return err
		}
		left = term.None
		r.words.bind(n.word)
		r.tightDots = append(r.tightDots, tight)
	}
	return nil
}

// endBodies ends, at offset i, the lambdas and the bodies of lets that are
// open inside the innermost bracket or binding.
func (r *reader) endBodies(t term.Term, i int) (term.Term, error) {
	for n := len(r.stack) - 1; n >= 0; n = len(r.stack) - 1 {
		value := term.None
		if r.stack[n].v == valueMark {
			value = r.stack[n].left
			n--
		}
		f := r.stack[n]
		switch {
		case f.v == term.None || f.v >= firstMark:
			return t, nil
		case t == term.None && value != term.None:
			return t, r.st.Errorf(i, "the let's body is missing here")
		case t == term.None:
			return t, r.st.Errorf(i, "the lambda's body is missing here")
		}
		t = r.store.Lambda(f.v, t)
		if value != term.None {
			t = r.store.Apply(t, value)
		}
		t = r.apply(f.left, t)
		r.stack, r.tightDots = r.stack[:n], r.tightDots[:len(r.tightDots)-1]
		r.words.unbind(r.store.Symbol(f.v).Name)
		r.memo.forget()
		if err := r.meter.Tick(); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (r *reader) variable(word string) term.Term {
	return r.store.Intern(term.Symbol{Name: word, Home: term.Bound})
}

// A binderID tells a variable from those of its name that it hides.
type binderID struct {
	word  string
	level int // 1 for the outermost
}

// watch makes r.used tell whether the innermost variable called word is used from now on.
func (r *reader) watch(word string) {
	if r.used == nil {
		r.used = map[binderID]bool{}
	}
	r.used[binderID{word, r.words.bound[word]}] = false
}

// A letState is what is known of the lets whose bindings are being read.
type letState struct {
	open []openBinding
	free map[string]int // the offset at which a value last used each free name
}

type openBinding struct {
	variable binderID
	offset   int // of its name
	let      letHead
}

// A letHead is the word that starts a let.
type letHead struct {
	offset int
	rec    bool // it says that the let is recursive
}

const missingIn = `this let has no "in": ` + letForm

func (r *reader) unfinishedLet() error {
	return r.st.Errorf(r.lets.open[len(r.lets.open)-1].let.offset, missingIn)
}

// openBinding opens the binding p of a let at text[i].
// Its name is bound in its own value, as well as in all that follows.
func (r *reader) openBinding(left term.Term, p *phrase, i int, let letHead) error {
	head := p.names[0]
	if !head.quoted && r.st.dialect.from != Lam && (head.word == "val" && len(p.names) > 1 || head.word == "fun" && len(p.names) > 2) {
		return r.st.Errorf(i+head.offset, mayDeclare, brief(p.names[1].word), head.word)
	}
	use, usedFree := r.lets.free[head.word]
	if usedFree && use > let.offset && (r.st.dialect.from != Lam || !r.words.defined(head.word)) {
		return r.st.Errorf(use, "this let binds %s only further on: a binding may use itself and those before it", brief(head.word))
	}
	head.quoted = true // a numeral may be bound, as it may be defined
	if err := r.openVariables(left, []name{head}, i, false); err != nil {
		return err
	}
	r.watch(head.word)
	r.lets.open = append(r.lets.open, openBinding{binderID{head.word, r.words.bound[head.word]}, i + head.offset, let})
	if err := r.push(frame{v: bindingMark}); err != nil {
		return err
	}
	return r.openVariables(term.None, p.names[1:], i, false)
}

// closeBinding ends the innermost binding at offset i, and returns its let.
func (r *reader) closeBinding(value term.Term, i int) (let letHead, err error) {
	if value == term.None {
		return let, r.st.Errorf(i, missingTerm)
	}
	value, err = r.endBodies(value, i)
	if err != nil {
		return let, err
	}
	top := &r.stack[len(r.stack)-1]
	if top.v != bindingMark {
		return let, r.unclosed(i)
	}
	binding := r.lets.open[len(r.lets.open)-1]
	r.lets.open = r.lets.open[:len(r.lets.open)-1]
	if r.used[binding.variable] {
		// In Haskell the name would be the let's own, and in ML the one that it hides.
		if binding.variable.level > 1 && !binding.let.rec && r.st.dialect.from != Lam {
			return let, r.st.Errorf(binding.offset, "the value of this %s may use itself or the %[1]s that it hides: write let rec, or give it another name", brief(binding.variable.word))
		}
		value = r.store.Apply(r.store.Y(), r.store.Lambda(r.variable(binding.variable.word), value))
	}
	delete(r.used, binding.variable)
	*top = frame{value, valueMark}
	return binding.let, nil
}
