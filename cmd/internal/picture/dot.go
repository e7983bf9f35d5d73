package picture

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/emicklei/dot"
)

func writeDOT(out *bytes.Buffer, fig figure, dag bool) bool {
	if dag && len(fig) > pageNodes && !graphvizBears(fig) {
		return false
	}
	g := dot.NewGraph(dot.Directed)
	g.Attrs("bgcolor", "transparent", "ordering", "out", "nodesep", "0.2", "ranksep", "0.3")
	if len(fig) > 2000 {
		g.Attr("nslimit", "0.2") // or dot spends minutes on straightening edges
	}
	nodes := make([]dot.Node, len(fig))
	for i, n := range fig {
		nodes[i] = dotNode(g, i)
		v := nodes[i].Attr("color", n.outline(lineColour))
		switch n.kind {
		case application:
			v.Attrs("label", "", "shape", "point", "width", "0.1")
			continue
		case symbol:
			v.Attrs("label", dotText(n.label), "shape", "box", "style", "rounded,filled", "margin", "0.1,0.04")
		case stub:
			v.Attrs("label", n.label, "shape", "house", "style", "filled", "margin", "0.02", "fontsize", "10")
		}
		v.Attrs("fillcolor", n.background(), "fontname", "monospace", "width", "0.35", "height", "0.35")
	}
	for i, n := range fig {
		if n.kind != application {
			continue
		}
		fun, arg := g.Edge(nodes[i], nodes[n.fun]), g.Edge(nodes[i], nodes[n.arg])
		fun.Attrs("dir", "none", "color", n.outline(lineColour))
		arg.Attrs("dir", "none", "color", n.outline(lineColour))
		if dag {
			fun.Attrs("tailport", "sw", "color", n.outline(functionColour))
			arg.Attrs("tailport", "se", "color", n.outline(argumentColour), "style", "dashed")
		}
		if n.redex {
			fun.Attr("penwidth", "2.5")
			arg.Attr("penwidth", "2.5")
		}
	}
	g.Write(out)
	return true
}

// dotNode adds node i. The library sorts nodes by their names, as text.
func dotNode(g *dot.Graph, i int) dot.Node { return g.Node(fmt.Sprintf("%05d", i)) }

// dotText keeps a label text. The library escapes quotes and backslashes, but
// Graphviz reads entities too.
func dotText(text string) string { return strings.ReplaceAll(text, "&", "&amp;") }

// outline returns the colour of a node's lines.
func (n node) outline(usual string) string {
	if n.redex {
		return redexColour
	}
	return usual
}

// graphvizBears reports whether dot can lay out a DAG in good time. Its
// time grows steeply with the rows that edges pass by.
func graphvizBears(fig figure) bool {
	const most = 4000
	layer, passed := fig.layers(), 0
	for i, n := range fig {
		if n.kind == application {
			passed += layer[n.fun] + layer[n.arg] - 2*(layer[i]+1)
		}
	}
	return passed <= most
}
