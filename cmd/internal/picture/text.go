package picture

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"skiff/cmd/internal/label"
)

const (
	pageColumns = 80
	maxNesting  = 100 // of an outline, which takes two columns for each level
)

// A typist draws a figure in box-drawing characters.
type typist struct {
	out  *bytes.Buffer
	fig  figure
	mark func(string) string
}

// writeText draws from the top down if that fits a terminal, else as an outline.
func writeText(out *bytes.Buffer, fig figure, mark func(string) string) bool {
	t := typist{out, fig, mark}
	return t.topDown() || t.outline()
}

func (t typist) label(n node) string {
	text := n.label
	if n.kind == stub {
		text = "(" + text + " symbols)"
	}
	if n.head && t.mark == nil {
		text = "[" + text + "]"
	}
	return text
}

func (t typist) paint(text string, redex bool) string {
	if redex && t.mark != nil {
		return t.mark(text)
	}
	return text
}

// line returns light, or within the redex, heavy.
func (t typist) line(light, heavy string, redex bool) string {
	if redex {
		return t.paint(heavy, true)
	}
	return light
}

// topDown declines a figure that is wide, that shares, or that has names
// which a terminal would reorder within a line.
func (t typist) topDown() bool {
	rightToLeft := func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) }
	reach := make([]int, len(t.fig))
	for i, n := range t.fig {
		if n.uses > 1 || strings.ContainsFunc(n.label, rightToLeft) {
			return false
		}
		reach[i] = label.Columns(t.label(n)) / 2
	}
	x, width := tidy(t.fig, reach, 2, 2)
	if width >= pageColumns {
		return false
	}
	for row := []int{0}; len(row) > 0; t.out.WriteByte('\n') {
		var below []int
		column := 0
		for _, i := range row {
			n := t.fig[i]
			text, start := t.paint(t.label(n), n.redex), x[i]-reach[i]
			end := start + label.Columns(t.label(n))
			if n.kind == application {
				start, end, below = x[n.fun], x[n.arg]+1, append(below, n.fun, n.arg)
				fork := func(left, bar, middle, right string) string {
					arm := strings.Repeat(bar, x[i]-start-1)
					return left + arm + middle + arm + right
				}
				text = t.line(fork("┌", "─", "┴", "┐"), fork("┏", "━", "┻", "┓"), n.redex)
			}
			t.out.WriteString(strings.Repeat(" ", start-column) + text)
			column = end
		}
		row = below
	}
	return true
}

// outline gives each symbol a line, with a head and its arguments on one
// rail. A shared part is cited by number, and drawn once, further down.
func (t typist) outline() bool {
	type item struct {
		node, nesting int
		lead, indent  string // what comes before its first line, and before its others
	}
	tags, queue := map[int]string{}, []item{{}}
	for stack := []item(nil); len(stack) > 0 || len(queue) > 0; {
		if len(stack) == 0 {
			stack, queue = append(stack, queue[0]), queue[1:]
		}
		it := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		n, text := t.fig[it.node], t.label(t.fig[it.node])
		if it.nesting > maxNesting {
			return false
		}
		cited := n.uses > 1 && n.kind != symbol && it.nesting > 0
		if cited {
			text = tags[it.node]
			if text == "" {
				text = "#" + strconv.Itoa(len(tags)+1)
				tags[it.node] = text
				queue = append(queue, item{it.node, 0, text + " = ", strings.Repeat(" ", len(text+" = "))})
			}
		}
		if cited || n.kind != application {
			if it.nesting > 0 {
				it.lead += " "
			}
			t.out.WriteString(it.lead + t.paint(text, n.redex) + "\n")
			continue
		}

		// The stack takes the last argument first.
		corner, heavyCorner, rail := "└─", "┗━", "  "
		for {
			stack = append(stack, item{n.arg, it.nesting + 1, it.indent + t.line(corner, heavyCorner, n.redex), it.indent + rail})
			corner, heavyCorner, rail = "├─", "┡━", t.line("│ ", "┃ ", n.redex)
			if n.redex {
				heavyCorner = "┣━"
			}
			fun := t.fig[n.fun]
			if fun.kind != application || fun.uses > 1 {
				break
			}
			n = fun
		}
		stack = append(stack, item{n.fun, it.nesting + 1, it.lead + t.line("┬─", "┳━", n.redex), it.indent + rail})
	}
	return true
}
