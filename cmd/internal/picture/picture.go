// Package picture draws terms as trees and DAGs, and their reduction graphs, in
// text, SVG, DOT or TikZ.
package picture

import (
	"bytes"
	"fmt"
	"io"
	"math"

	"skiff/term"
	"skiff/term/choice"
	"skiff/term/limit"
)

// A Format is a way to write a Picture. *Format is a flag value.
type Format uint8

const (
	Text Format = iota
	SVG
	DOT
	TikZ
)

func formatNames() []string { return []string{Text: "text", SVG: "svg", DOT: "dot", TikZ: "tikz"} }

func (f Format) String() string { return formatNames()[f] }

// Type names the kind of value in a flag's help.
func (*Format) Type() string { return "format" }

// Set takes a format by its name.
func (f *Format) Set(name string) error { return choice.Set(f, name, formatNames()) }

// A Picture shows a term as a tree, or as a DAG.
type Picture struct {
	Store *term.Store
	Term  term.Term
	Redex term.Place // is highlighted, unless it is nowhere
	// Choices are redexes that a reader may click, in the SVG of a tree. Each
	// that is in view gets a band from its root to its head, which is a path of
	// class "redex" whose data-redex attribute is its index here.
	Choices []term.Place

	// DAG draws each distinct subterm once. Only the combinators of skiff and
	// its libraries repeat, since edges to one S would cross everything.
	DAG bool
	// Depth cuts the term so many edges below its root. With 0, the term is
	// whole if the format can bear that, and is otherwise cut to fit a page.
	Depth int
	// Spell returns the text for a symbol. If it is nil, that is its name.
	Spell func(term.Symbol) string
	// Mark colours a piece of the redex in Text. If it is nil, the redex's
	// head is put in square brackets. Its lines are heavy either way.
	Mark func(string) string
	// Meter may stop the walks over a big term. It may be nil.
	Meter *limit.Meter
}

const (
	maxNodes  = 25_000 // in any picture
	pageNodes = 80     // in the picture of a term that cannot be whole
	pageDepth = 12
)

// Write writes the picture, with a final newline.
func (p Picture) Write(w io.Writer, f Format) error {
	if p.Depth < 0 {
		return fmt.Errorf("cannot cut a picture at depth %d", p.Depth)
	}
	depth := p.Depth
	if depth == 0 {
		depth = math.MaxInt
	}
	var out bytes.Buffer
	fig, reached := p.unfold(depth, maxNodes)
	if !reached || !p.render(&out, fig, f) {
		if p.Depth != 0 {
			return fmt.Errorf("too much to draw at depth %d: choose a smaller depth, or none", p.Depth)
		}
		out.Reset()
		fig, _ = p.unfold(pageDepth, pageNodes)
		p.render(&out, fig, f)
	}
	if err := p.Meter.Poll(); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

// render reports whether the format can bear fig, as each can a page's worth.
func (p Picture) render(out *bytes.Buffer, fig figure, f Format) bool {
	p.annotate(fig)
	switch f {
	case Text:
		return writeText(out, fig, p.Mark)
	case DOT:
		return writeDOT(out, fig, p.DAG)
	case TikZ:
		return writeTikZ(out, fig, p.DAG)
	}
	sc, ok := newScene(fig, p.DAG)
	if !ok {
		return false
	}
	var choices []int
	if len(p.Choices) > 0 && !p.DAG {
		choices = fig.locate(p.Store, p.Choices)
	}
	sc.writeSVG(out, choices)
	return true
}
