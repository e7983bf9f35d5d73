package check

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An expr is a token or an application. Equal ones are one pointer.
type expr struct {
	token    string
	fun, arg *expr
}

// spine returns the head of e, and its arguments from left to right.
func (e *expr) spine() (head *expr, args []*expr) {
	for head = e; head.fun != nil; head = head.fun {
		args = append(args, head.arg)
	}
	slices.Reverse(args)
	return head, args
}

// String writes an expr whose arguments are tokens.
func (e *expr) String() string {
	head, args := e.spine()
	words := []string{head.token}
	for _, arg := range args {
		words = append(words, arg.token)
	}
	return strings.Join(words, " ")
}

func (e *expr) isShape() bool { return strings.HasPrefix(e.token, "#") }

// isSymbol reports whether e is a token, and no shape, parameter or abbreviation.
func (e *expr) isSymbol() bool { return e.token != "" && !strings.ContainsAny(e.token[:1], "#$%") }

type rule struct {
	params []*expr
	body   *expr // nil if the certificate does not say
}

// A certificate holds the lines of one, by keyword.
type certificate struct {
	exprs map[expr]*expr
	lets  map[*expr]*expr

	claim     string
	term      *expr
	rules     map[*expr]*rule // nil for an inert symbol
	shapeOf   map[*expr]*expr // of a symbol, or of an application of two shapes
	members   map[*expr][]*expr
	values    map[*expr]set
	endless   set
	invariant *expr
}

type set = map[*expr]bool

func (c *certificate) intern(e expr) *expr {
	if c.exprs[e] == nil {
		c.exprs[e] = &e
	}
	return c.exprs[e]
}

// apply returns fun applied to arg, or arg alone if there is no fun.
func (c *certificate) apply(fun, arg *expr) *expr {
	if fun == nil {
		return arg
	}
	return c.intern(expr{fun: fun, arg: arg})
}

// Find returns the certificates in a text that may have other lines too. Each
// runs from a claim to the line "end", or else as far as there is text.
func Find(text string) []string {
	return regexp.MustCompile(`(?ms)^claim .*?(^end\s*?$|\z)`).FindAllString(text, -1)
}

// Statement returns the lines of a certificate that Verify takes on trust: its
// claim, its term and its rules.
func Statement(text string) []string {
	var lines []string
	token := tokenPattern()
	for line := range strings.Lines(text) {
		if slices.Contains([]string{"claim", "let", "term", "rule", "inert"}, token.FindString(line)) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func tokenPattern() *regexp.Regexp {
	return regexp.MustCompile(`"(?:\\.|[^"\\])*"'*|[(),:]|[^\s(),:]+`)
}

func read(text string) (*certificate, error) {
	c := &certificate{
		exprs: map[expr]*expr{}, lets: map[*expr]*expr{}, rules: map[*expr]*rule{},
		shapeOf: map[*expr]*expr{}, members: map[*expr][]*expr{}, values: map[*expr]set{}, endless: set{},
	}
	token := tokenPattern()
	for i, line := range strings.Split(text, "\n") {
		tokens := token.FindAllString(line, -1)
		if len(tokens) == 0 || tokens[0] == "end" {
			continue
		}
		if err := c.readLine(tokens[0], tokens[1:]); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return c, nil
}

func (c *certificate) readLine(keyword string, tokens []string) error {
	if keyword == "claim" && c.claim == "" {
		c.claim = strings.Join(tokens, " ")
		return nil
	}
	exprs, err := c.readExprs(tokens)
	if err != nil {
		return err
	}
	first, rest := exprs[0], exprs[1:]
	head, args := first.spine()
	_, hasRule := c.rules[head]
	switch {
	case keyword == "let" && strings.HasPrefix(first.token, "%") && len(rest) == 1:
		c.lets[first] = rest[0]
	case keyword == "term" && c.term == nil && len(rest) == 0:
		c.term = first
	case keyword == "inert" && first.isSymbol() && !hasRule && len(rest) == 0:
		c.rules[first] = nil
	case keyword == "rule" && head.isSymbol() && !hasRule && areParams(args) && len(rest) < 2:
		c.rules[head] = &rule{params: args, body: cmp.Or(rest...)}
	case keyword == "shape" && first.isShape() && c.areNewMembers(rest):
		c.members[first] = append(c.members[first], rest...)
		for _, member := range rest {
			c.shapeOf[member] = first
		}
	case keyword == "values":
		c.values[first] = set{}
		for _, value := range rest {
			c.values[first][value] = true
		}
	case keyword == "endless":
		c.endless[first] = true
	case keyword == "invariant":
		c.invariant = first
	default:
		return fmt.Errorf("%q is unknown, repeated or badly formed", keyword)
	}
	return nil
}

// areNewMembers reports whether each is a symbol or a production, and has no shape yet.
func (c *certificate) areNewMembers(members []*expr) bool {
	for _, e := range members {
		isProduction := e.fun != nil && e.fun.isShape() && e.arg.isShape()
		if !e.isSymbol() && !isProduction || c.shapeOf[e] != nil {
			return false
		}
	}
	return true
}

func areParams(args []*expr) bool {
	for i, arg := range args {
		if arg.token != fmt.Sprint("$", i+1) {
			return false
		}
	}
	return true
}

// readExprs reads one or more terms, with colons or commas between them.
func (c *certificate) readExprs(tokens []string) (exprs []*expr, err error) {
	var open []*expr // what stands before each open bracket
	var now *expr
	for _, token := range tokens {
		switch {
		case token == "(":
			open, now = append(open, now), nil
		case token == ")" && now != nil && len(open) > 0:
			open, now = open[:len(open)-1], c.apply(open[len(open)-1], now)
		case (token == ":" || token == ",") && now != nil && len(open) == 0:
			exprs, now = append(exprs, now), nil
		case token == ")" || token == ":" || token == ",":
			return nil, fmt.Errorf("%q is out of place", token)
		default:
			e := c.intern(expr{token: token})
			now = c.apply(now, cmp.Or(c.lets[e], e))
		}
	}
	if now != nil {
		exprs = append(exprs, now)
	}
	if len(open) > 0 || len(exprs) == 0 {
		return nil, errors.New("a term is missing, or a bracket is open")
	}
	return exprs, nil
}
