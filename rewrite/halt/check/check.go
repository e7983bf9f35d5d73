// Package check verifies the certificates that skiff prints for --proof. It
// uses nothing but the standard library, so it shares no code with the prover.
// It searches for nothing: it confirms that the sets which it is given are
// closed. docs/halting.md gives the format, and why these checks suffice.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Verify returns nil if the certificate proves its claim about its term, under
// the rules that it states. Otherwise it says what is wrong.
func Verify(text string) error {
	c, err := read(text)
	if err != nil {
		return err
	}
	if c.term == nil {
		return errors.New("there is no term")
	}
	subject := c.shape(c.term, map[*expr]*expr{})
	switch {
	case subject == nil:
		return errors.New("the term has no shape")
	case c.claim == "no normal form" && c.invariant == subject:
		return c.checkInvariant()
	case c.claim == "no normal form" && c.endless[subject]:
		return errors.Join(c.checkEndless(), c.checkValues())
	case c.claim == "no head normal form" && c.values[subject] != nil && len(c.values[subject]) == 0:
		return c.checkValues()
	case c.claim == "no term with an inert head" && c.isUnsolvable(subject):
		return c.checkValues()
	}
	return fmt.Errorf("the claim %q does not follow for a term of shape %v", c.claim, subject)
}

// shape returns the shape of e, or nil if it has none. known has the shapes of
// any parameters, and gains those of e's parts.
func (c *certificate) shape(e *expr, known map[*expr]*expr) *expr {
	for stack := []*expr{e}; known[e] == nil; {
		top := stack[len(stack)-1]
		member := top
		switch {
		case known[top] != nil:
			stack = stack[:len(stack)-1]
			continue
		case top.fun == nil:
		case known[top.fun] == nil || known[top.arg] == nil:
			stack = append(stack, top.fun, top.arg)
			continue
		default:
			member = c.apply(known[top.fun], known[top.arg])
		}
		known[top] = c.shapeOf[member]
		if known[top] == nil {
			return nil
		}
	}
	return known[e]
}

func bind(r *rule, args []*expr) map[*expr]*expr {
	known := map[*expr]*expr{}
	for i, param := range r.params {
		known[param] = args[i]
	}
	return known
}

// checkValues confirms that every set of values is closed under the rules. By
// induction on the steps, it then has the head normal form of each of its terms.
func (c *certificate) checkValues() error {
	for e, listed := range c.values {
		sources := []*expr{e}
		if e.isShape() {
			sources = c.members[e]
		}
		for _, source := range sources {
			found, err := c.valuesOf(source, !e.isShape())
			if err != nil {
				return err
			}
			for value := range found {
				if !listed[value] {
					return fmt.Errorf("the values of %v lack %v", e, value)
				}
			}
		}
	}
	return nil
}

// valuesOf evaluates a member of a shape, or else the body of a redex's rule.
func (c *certificate) valuesOf(e *expr, isRedex bool) (set, error) {
	head, args := e.spine()
	if isRedex {
		r := c.rules[head]
		if r == nil || r.body == nil || len(r.params) != len(args) {
			return nil, fmt.Errorf("%v is no redex", e)
		}
		known := bind(r, args)
		head, args = r.body.spine()
		head = c.shape(head, known)
		for i := range args {
			args[i] = c.shape(args[i], known)
		}
		if head == nil || slices.Contains(args, nil) {
			return nil, fmt.Errorf("a part of what %v reduces to has no shape", e)
		}
	}
	values, err := c.lookUp(head)
	for _, arg := range args {
		results := set{}
		for value := range values {
			more, failure := c.lookUp(c.extend(value, arg))
			maps.Copy(results, more)
			err = cmp.Or(err, failure)
		}
		values = results
	}
	return values, err
}

func (c *certificate) isInert(symbol *expr) bool {
	r, stated := c.rules[symbol]
	return stated && r == nil
}

// isUnsolvable reports whether some inert argument leaves a shape as it is, and
// none of its values has an inert head.
func (c *certificate) isUnsolvable(shape *expr) bool {
	for value := range c.values[shape] {
		head, _ := value.spine()
		if c.rules[head] == nil {
			return false
		}
	}
	for symbol := range c.rules {
		if c.isInert(symbol) && c.shapeOf[symbol] != nil && c.shapeOf[c.apply(shape, c.shapeOf[symbol])] == shape {
			return c.values[shape] != nil
		}
	}
	return false
}

// extend adds an argument to a value. An inert head takes each shape only once.
func (c *certificate) extend(value, arg *expr) *expr {
	head, args := value.spine()
	if c.isInert(head) && slices.Contains(args, arg) {
		return value
	}
	return c.apply(value, arg)
}

// lookUp returns e itself if it is a value, and else the values listed for it.
func (c *certificate) lookUp(e *expr) (set, error) {
	head, args := e.spine()
	r, stated := c.rules[head]
	switch {
	case stated && (r == nil || len(args) < len(r.params)):
		return set{e: true}, nil
	case c.values[e] == nil:
		return nil, fmt.Errorf("the values of %v are not listed", e)
	}
	return c.values[e], nil
}

// checkEndless confirms that each value of an endless shape has an endless
// argument. A normal form of such a shape would then hold a smaller one.
func (c *certificate) checkEndless() error {
	for shape := range c.endless {
		if c.values[shape] == nil {
			return fmt.Errorf("the values of %v are not listed", shape)
		}
		for value := range c.values[shape] {
			_, args := value.spine()
			if !slices.ContainsFunc(args, func(arg *expr) bool { return c.endless[arg] }) {
				return fmt.Errorf("%v may halt, as %v", shape, value)
			}
		}
	}
	return nil
}

// checkInvariant confirms that no step changes the shape of a term, and that no
// normal form has the shape c.invariant.
func (c *certificate) checkInvariant() error {
	shapes := slices.Collect(maps.Keys(c.members))
	var symbols []*expr
	for member := range c.shapeOf {
		if member.fun == nil {
			symbols = append(symbols, member)
		}
	}
	for _, symbol := range symbols {
		r := c.rules[symbol]
		if r == nil || r.body == nil {
			return fmt.Errorf("%v has no rule", symbol)
		}
		if !c.keepsShape(r, c.shapeOf[symbol], shapes, nil) {
			return fmt.Errorf("a step of %v can change the shape of a term", symbol)
		}
	}
	normal := set{}
	for before := -1; len(normal) > before; {
		before = len(normal)
		for _, symbol := range symbols {
			partial := set{c.shapeOf[symbol]: true} // the symbol with ever more normal arguments
			for range c.rules[symbol].params {
				maps.Copy(normal, partial)
				partial = c.shapesOfPairs(partial, normal)
			}
		}
	}
	if normal[c.invariant] {
		return fmt.Errorf("a normal form has the shape %v", c.invariant)
	}
	return nil
}

// keepsShape reports whether a redex has the shape of its result, for all the
// ways to go on from args, with which the redex so far has the shape left.
func (c *certificate) keepsShape(r *rule, left *expr, shapes, args []*expr) bool {
	if len(args) == len(r.params) {
		return left == c.shape(r.body, bind(r, args))
	}
	for _, arg := range shapes {
		longer := c.shapeOf[c.apply(left, arg)]
		if longer == nil || !c.keepsShape(r, longer, shapes, append(args, arg)) {
			return false
		}
	}
	return true
}

func (c *certificate) shapesOfPairs(funs, args set) set {
	shapes := set{}
	for fun := range funs {
		for arg := range args {
			shapes[c.shapeOf[c.apply(fun, arg)]] = true
		}
	}
	return shapes
}
