package engine

import (
	"io"
	"slices"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/picture"
	"skiff/parser"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/stream"
)

// These keep a frame small enough to draw many times a second.
const (
	maxText    = 4000 // characters of the term
	maxRedexes = 200
	maxLines   = 30
	lineWidth  = 200
	redexWidth = 28
	treeNodes  = 300
	treeDepth  = 40
)

// A stepper keeps the latest derivation, so that one more move costs one step.
type stepper struct {
	text string
	beta bool

	store      *term.Store // its own, since the session's is reset after each call
	derivation *step.Derivation
	moves      []Move
}

func (e *engine) step(r Stepping) {
	e.text = r.Text
	e.desk(Notebook).session.WithTerm(e.ctx, r.Text, func(c *command.Call, t term.Term) error {
		var strategy step.Strategy
		if err := strategy.Set(r.Strategy); err != nil {
			return err
		}
		s := &e.stepper
		if s.derivation == nil || s.text != r.Text || s.beta != r.Beta {
			if err := s.start(c, t, r); err != nil {
				return err
			}
		}
		meter := c.Limits.Meter(c.Context, s.store.Bytes)
		stopped := s.follow(meter, r.Moves)
		frame, err := s.frame(c, c.Limits.Meter(c.Context, s.store.Bytes), strategy)
		if err != nil {
			return err
		}
		e.send(Reply{Frame: frame})
		return stopped
	})
}

func (s *stepper) start(c *command.Call, t term.Term, r Stepping) (err error) {
	*s = stepper{text: r.Text, beta: r.Beta, store: term.NewStore()}
	system := c.Env.BetaSystem(s.store)
	if !r.Beta {
		system = step.Combinators(c.Env, s.store)
		t, err = compiled(c, t)
		if err != nil {
			return err
		}
	}
	s.derivation, err = step.NewDerivation(c.Meter, s.store, system, s.store.Thaw(c.Store.Freeze(t)))
	return err
}

// compiled returns t, the term of the call's statement, with no lambdas.
func compiled(c *command.Call, t term.Term) (term.Term, error) {
	if !c.Statement.Lambdas {
		return t, nil
	}
	return c.Setup.Abstraction.Compile(c.Context, c.Store, t, c.Limits)
}

// follow goes back to where the moves part from those already made, and makes as many of the rest as it can.
func (s *stepper) follow(m *limit.Meter, moves []Move) error {
	shared := 0
	for shared < min(len(moves), len(s.moves)) && moves[shared] == s.moves[shared] {
		shared++
	}
	for range s.moves[shared:] {
		s.derivation.Back()
	}
	s.moves = s.moves[:shared]
	for _, move := range moves[shared:] {
		moved, err := s.make(m, move)
		if !moved {
			return err
		}
		s.moves = append(s.moves, move)
	}
	return nil
}

func (s *stepper) make(m *limit.Meter, move Move) (moved bool, err error) {
	if move.Strategy == "" {
		err := s.derivation.Contract(m, move.Redex)
		return err == nil, err
	}
	var strategy step.Strategy
	if err := strategy.Set(move.Strategy); err != nil {
		return false, err
	}
	return s.derivation.Step(m, strategy)
}

func (s *stepper) frame(c *command.Call, m *limit.Meter, strategy step.Strategy) (*Frame, error) {
	t := s.derivation.Term()
	size, err := s.store.BriefSize(m, t)
	if err != nil {
		return nil, err
	}
	w := &parser.Writer{Store: s.store, Scope: c.Env, Names: c.Setup.Names}
	frame := &Frame{Steps: s.derivation.Steps(), Size: size, Lines: s.lines(w), Strategies: step.Strategies()}
	tree := picture.Picture{Store: s.store, Term: t, Depth: depthToDraw(s.store, t), Spell: c.Label, Meter: m}

	next := first(s.derivation.Next(strategy), maxRedexes)
	if len(next) > 0 {
		frame.Next = c.RuleText(next[0].Rule)
	}
	redexes := first(s.derivation.Redexes(), maxRedexes+1)
	if len(redexes) > maxRedexes {
		frame.More, redexes = true, redexes[:maxRedexes]
	}
	for _, redex := range redexes {
		tree.Choices = append(tree.Choices, redex.Place)
		frame.Redexes = append(frame.Redexes, Redex{
			Text: brief(w, redex.Place.Term, redexWidth),
			Rule: c.RuleText(redex.Rule),
			Next: slices.Contains(next, redex),
		})
	}
	frame.Pieces = pieces(w, t, tree.Choices)

	var svg strings.Builder
	err = tree.Write(&svg, picture.SVG)
	frame.Tree = svg.String()
	return frame, err
}

// depthToDraw returns how many levels of t fit within treeNodes and treeDepth.
func depthToDraw(s *term.Store, t term.Term) (depth int) {
	level, nodes := []term.Term{t}, 1
	for ; depth < treeDepth; depth++ {
		var below []term.Term
		for _, node := range level {
			if !s.IsSymbol(node) {
				fun, arg := s.Parts(node)
				below = append(below, fun, arg)
			}
		}
		level, nodes = below, nodes+len(below)
		if nodes > treeNodes {
			break
		}
	}
	return depth
}

func (s *stepper) lines(w *parser.Writer) (lines []Line) {
	all := s.derivation.Lines()
	for i := max(0, len(all)-maxLines); i < len(all); i++ {
		var rules []string
		for _, rule := range all[i].Rules {
			rules = append(rules, w.Spell(rule, false))
		}
		lines = append(lines, Line{Step: i, Text: brief(w, all[i].Term, lineWidth), Rules: strings.Join(rules, ", ")})
	}
	return lines
}

// pieces returns the text of t, parted where each redex starts and ends.
func pieces(w *parser.Writer, t term.Term, redexes []term.Place) (pieces []Piece) {
	const start, end = "\x01", "\x02" // no name holds a control character
	marks := make([]parser.Mark, len(redexes))
	for i, place := range redexes {
		marks[i] = parser.Mark{Place: place, Before: start, After: end}
	}
	text := stream.Brief(maxText, func(out io.Writer) error { return w.MarkedIn(out, t, parser.Plain, marks) })
	for opened := 0; ; {
		i := strings.IndexAny(text, start+end)
		switch {
		case i < 0:
			return append(pieces, Piece{Text: text})
		case i > 0:
			pieces = append(pieces, Piece{Text: text[:i]})
		}
		if text[i:i+1] == start {
			pieces = append(pieces, Piece{Open: new(opened)})
			opened++
		} else {
			pieces = append(pieces, Piece{Close: true})
		}
		text = text[i+1:]
	}
}
