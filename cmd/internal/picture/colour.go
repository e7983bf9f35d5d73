package picture

import "skiff/term"

// A picture has no background. Lines are of middle tones and labels bring
// their own fill, so that it reads on a light page and on a dark one.
const (
	inkColour      = "#1b2129"
	lineColour     = "#7d8794"
	functionColour = "#3d8bdc"
	argumentColour = "#d9628f"
	redexColour    = "#f5a800"
	headFill       = "#ffc933"
	stubFill       = "#e4e8ed"
	plainFill      = "#ffffff"
	normalFill     = "#c4edc9"
)

// fill tells the commonest combinators apart, and all from other symbols.
func fill(sym term.Symbol) string {
	if !isCombinator(sym) {
		return plainFill
	}
	switch sym.Name {
	case "S", "R":
		return "#ffc9c2"
	case "K", "F":
		return "#bfdfff"
	case "I":
		return "#c4edc9"
	}
	return "#e0d4fb"
}

// background returns the colour behind the label of a symbol or stub.
func (n node) background() string {
	switch {
	case n.head:
		return headFill
	case n.kind == stub:
		return stubFill
	}
	return n.fill
}
