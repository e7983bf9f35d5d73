package picture

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"skiff/parser"
)

// A TikZ picture needs \usepackage{tikz} and no library. It keeps the pixels of
// the SVG as its coordinates, and has its looks in styles that can be edited.
const (
	pointsPerPixel = 0.65 // so that a font of 10 to 12 points fits the shapes
	// TeX has no length over 16,383 points, and little memory.
	maxTikZPixels = 20_000
	maxTikZNodes  = 1000
)

// A style is a name for TikZ options.
type style struct{ name, options string }

func openTikZ(out *bytes.Buffer, styles ...style) {
	fmt.Fprintf(out, `\begin{tikzpicture}[x=%gpt, y=-%[1]gpt, line cap=round, font=\ttfamily\frenchspacing`, pointsPerPixel)
	for _, s := range styles {
		fmt.Fprintf(out, ",\n  %s/.style={%s}", s.name, s.options)
	}
	out.WriteString("]\n")
}

func closeTikZ(out *bytes.Buffer) { out.WriteString("\\end{tikzpicture}\n") }

// tikzColour writes #rrggbb as xcolor reads it.
func tikzColour(hex string) string {
	n, _ := strconv.ParseUint(hex[1:], 16, 24)
	return fmt.Sprintf("{rgb,255:red,%d;green,%d;blue,%d}", n>>16, n>>8&0xff, n&0xff)
}

func points(pixels int) string { return fmt.Sprintf("%.1fpt", float64(pixels)*pointsPerPixel) }

func (p point) tikz() string { return fmt.Sprintf("(%d,%d)", p.x, p.y) }

// drawPath draws a path in one stroke, with a line of text for each segment.
func drawPath(out *bytes.Buffer, options string, path []segment) {
	if len(path) == 0 {
		return
	}
	fmt.Fprintf(out, `\draw[%s]`, options)
	for i, s := range path {
		out.WriteString("\n  ")
		if i == 0 || s.from != path[i-1].to {
			out.WriteString(s.from.tikz() + " ")
		}
		if s.curved {
			fmt.Fprintf(out, ".. controls %s and %s .. %s", s.controls[0].tikz(), s.controls[1].tikz(), s.to.tikz())
		} else {
			out.WriteString("-- " + s.to.tikz())
		}
	}
	out.WriteString(";\n")
}

// typeset returns a label as LaTeX will show it, which is what needs room. A
// character that its fonts lack appears as a code point.
func typeset(text string) string {
	var shown strings.Builder
	for _, r := range text {
		codePoint := fmt.Sprintf("[%U]", r)
		if strings.Contains(parser.LaTeXText(string(r)), codePoint) {
			shown.WriteString(codePoint)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func drawNode(out *bytes.Buffer, options string, at point, text string) {
	fmt.Fprintf(out, "\\node[%s] at %s {%s};\n", options, at.tikz(), parser.LaTeXText(text))
}

// boxOptions are those of a shape as high as a symbol, which its text widens.
func boxOptions(corner int) string {
	return fmt.Sprintf("draw=%s, text=black, rounded corners=%s, minimum size=%s, inner xsep=4pt, inner ysep=0pt, text height=1.6ex, text depth=0.3ex",
		tikzColour(lineColour), points(corner), points(2*radius))
}

// writeTikZ draws fig. It reports false if that is too big for TeX.
func writeTikZ(out *bytes.Buffer, fig figure, dag bool) bool {
	if len(fig) > maxTikZNodes {
		return false
	}
	for i := range fig {
		fig[i].label = typeset(fig[i].label)
	}
	sc, ok := newScene(fig, dag)
	if !ok || len(fig) > pageNodes && max(sc.width, sc.height) > maxTikZPixels {
		return false
	}
	function := "semithick, draw=" + tikzColour(lineColour)
	argument := function
	if sc.dag {
		function = "thick, draw=" + tikzColour(functionColour)
		argument = "semithick, dashed, draw=" + tikzColour(argumentColour)
	}
	openTikZ(out,
		style{"redex", fmt.Sprintf("line width=%s, line join=round, opacity=0.3, draw=%s", points(2*haloRadius), tikzColour(redexColour))},
		style{"function", function},
		style{"argument", argument},
		style{"application", fmt.Sprintf("circle, inner sep=0pt, minimum size=%s, fill=%s", points(2*dotRadius), tikzColour(lineColour))},
		style{"symbol", boxOptions(radius)},
		style{"stub", "draw=" + tikzColour(lineColour)},
		style{"size", `text=black, font=\ttfamily\scriptsize`},
	)
	drawPath(out, "redex", sc.halo)
	drawPath(out, "function", sc.functions)
	drawPath(out, "argument", sc.arguments)
	for i, n := range sc.fig {
		switch n.kind {
		case application:
			drawNode(out, "application", sc.centre(i), "")
		case symbol:
			options := "symbol, fill=" + tikzColour(n.background())
			if sc.reach[i] > radius {
				options += ", minimum width=" + points(2*sc.reach[i])
			}
			drawNode(out, options, sc.centre(i), n.label)
		case stub:
			fmt.Fprintf(out, `\path[stub, fill=%s] `, tikzColour(n.background()))
			for _, corner := range sc.house(i) {
				out.WriteString(corner.tikz() + " -- ")
			}
			out.WriteString("cycle;\n")
			drawNode(out, "size", point{sc.x[i], sc.y[i] + 5}, n.label)
		}
	}
	closeTikZ(out)
	return true
}
