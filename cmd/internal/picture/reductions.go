package picture

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/emicklei/dot"

	"skiff/cmd/internal/label"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

// Reductions is a picture of a reduction graph. It highlights the normal form
// and the leftmost-outermost reduction, and says where the graph was cut.
type Reductions struct {
	Graph step.Graph
	// Text returns a term's label, which should be cut to a line.
	Text func(term.Term) string
	// Spell returns the text for a rule. If it is nil, that is its name.
	Spell func(term.Symbol) string
	// Meter may stop the labelling of a big graph. It may be nil.
	Meter *limit.Meter
}

// A diagram is a reduction graph with its labels, ready for any format.
type diagram struct {
	boxes  []box
	arrows []arrow // in the order of the boxes that they leave
	note   string  // says that the graph was cut, if it was
}

type box struct {
	label       string
	normal, cut bool
}

type arrow struct {
	from, to int
	label    string
	outer    bool // it is a step of the leftmost-outermost reduction of the first term
}

// ErrTooDense says that a reduction graph is too big for its format.
var ErrTooDense = errors.New("this graph is too big to lay out")

// Write writes the picture, with a final newline.
func (r Reductions) Write(w io.Writer, f Format) error {
	var out bytes.Buffer
	d, err := r.diagram()
	if err != nil {
		return err
	}
	switch f {
	case Text:
		d.writeText(&out)
	case DOT:
		d.writeDOT(&out)
	case SVG:
		fl, ok := newFlow(d)
		if !ok {
			return ErrTooDense
		}
		fl.writeSVG(&out)
	case TikZ:
		d.typeset()
		fl, ok := newFlow(d)
		if !ok || !fl.fitsTeX() {
			return ErrTooDense
		}
		fl.writeTikZ(&out)
	}
	_, err = out.WriteTo(w)
	return err
}

func (r Reductions) diagram() (diagram, error) {
	const columns = 80
	var d diagram
	outer := r.outerReduction()
	for from, v := range r.Graph {
		const bytesEach = 1 << 10 // for a box or an arrow, in the costliest format
		if err := r.Meter.Reserve(bytesEach * int64(len(d.boxes)+len(d.arrows))); err != nil {
			return d, err
		}
		d.boxes = append(d.boxes, box{label: label.Shorten(r.Text(v.Term), columns), normal: v.Normal(), cut: v.Cut})
		for _, e := range v.Edges {
			var rules []string
			for _, rule := range e.Rules {
				rules = append(rules, name(rule, r.Spell))
			}
			text := label.Shorten(strings.Join(rules, " "), columns)
			d.arrows = append(d.arrows, arrow{from: from, to: e.To, label: text, outer: e.Outer && outer[from]})
		}
	}
	if slices.ContainsFunc(d.boxes, func(b box) bool { return b.cut }) {
		d.note = fmt.Sprintf("cut at %d terms", len(d.boxes))
		if len(d.boxes) == 1 {
			d.note = "cut at 1 term"
		}
	}
	return d, nil
}

// outerReduction reports which terms the leftmost-outermost reduction passes.
func (r Reductions) outerReduction() []bool {
	passed := make([]bool, len(r.Graph))
	for i := 0; !passed[i]; {
		passed[i] = true
		edges := r.Graph[i].Edges
		if len(edges) > 0 && edges[0].Outer {
			i = edges[0].To
		}
	}
	return passed
}

// typeset gives each label the text that LaTeX will show.
func (d diagram) typeset() {
	for i := range d.boxes {
		d.boxes[i].label = typeset(d.boxes[i].label)
	}
	for i := range d.arrows {
		d.arrows[i].label = typeset(d.arrows[i].label)
	}
}

func (b box) fill() string {
	switch {
	case b.normal:
		return normalFill
	case b.cut:
		return stubFill
	}
	return plainFill
}

func (a arrow) colour() string {
	if a.outer {
		return redexColour
	}
	return lineColour
}

// writeText gives each term a numbered line, with the steps that leave it.
func (d diagram) writeText(out *bytes.Buffer) {
	steps := make([][]string, len(d.boxes))
	for _, a := range d.arrows {
		steps[a.from] = append(steps[a.from], fmt.Sprintf("%d by %s", a.to+1, a.label))
	}
	widest := 0
	for _, b := range d.boxes {
		widest = max(widest, label.Columns(b.label))
	}
	digits := len(strconv.Itoa(len(d.boxes)))
	for i, b := range d.boxes {
		if b.cut {
			steps[i] = append(steps[i], "…")
		}
		onward := "→ " + strings.Join(steps[i], ", ")
		if b.normal {
			onward = "normal form"
		}
		padding := strings.Repeat(" ", widest-label.Columns(b.label))
		fmt.Fprintf(out, "%*d  %s%s  %s\n", digits, i+1, b.label, padding, onward)
	}
	if d.note != "" {
		out.WriteString(d.note + "; … marks the steps that are left out\n")
	}
}

// caption explains a cut in the formats that draw boxes.
func (d diagram) caption() string {
	if d.note == "" {
		return ""
	}
	return d.note + "; a dashed term has more steps"
}

func (d diagram) writeDOT(out *bytes.Buffer) {
	g := dot.NewGraph(dot.Directed)
	g.Attr("bgcolor", "transparent")
	if d.note != "" {
		g.Attrs("label", d.caption(), "fontcolor", lineColour, "fontname", "sans-serif")
	}
	nodes := make([]dot.Node, len(d.boxes))
	for i, b := range d.boxes {
		looks := "rounded,filled"
		if b.cut {
			looks += ",dashed"
		}
		nodes[i] = dotNode(g, i)
		nodes[i].Attrs("label", dotText(b.label), "shape", "box", "style", looks, "height", "0.35",
			"color", lineColour, "fillcolor", b.fill(), "fontname", "monospace")
	}
	for _, a := range d.arrows {
		edge := g.Edge(nodes[a.from], nodes[a.to])
		edge.Attrs("label", dotText(a.label), "color", a.colour(), "fontcolor", lineColour, "fontname", "monospace", "fontsize", "10")
		if a.outer {
			edge.Attr("penwidth", "2.5")
		}
	}
	g.Write(out)
}
