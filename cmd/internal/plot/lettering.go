package plot

import (
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"skiff/cmd/internal/label"
)

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func hasGlyph(r rune) bool {
	index, err := font.DefaultCache.Lookup(sans(1), 1).Face.GlyphIndex(nil, r)
	return err == nil && index != 0
}

// lettering is a text.Handler for one line of text. It leaves room for the
// characters that the plotting font lacks, and a viewer finds elsewhere.
type lettering struct {
	text.Plain
	powers bool // what follows each ^ is a superscript
}

func style(size vg.Length, powers bool) text.Style {
	return text.Style{Color: rgb(inkColour), Font: sans(size), Handler: lettering{text.Plain{Fonts: font.DefaultCache}, powers}}
}

// set lays out txt, calling put for each level of it, and returns its width.
func (l lettering) set(txt string, fnt font.Font, put func(font.Face, vg.Point, string)) vg.Length {
	levels := []string{txt}
	if l.powers {
		levels = strings.Split(txt, "^")
	}
	var at vg.Point
	for _, level := range levels {
		face := l.Fonts.Lookup(fnt, fnt.Size)
		put(face, at, level)
		known := strings.Map(func(r rune) rune {
			if hasGlyph(r) {
				return r
			}
			at.X += vg.Length(label.Ems(r)) * fnt.Size
			return -1
		}, level)
		at.X += face.Width(known)
		at.Y += 0.42 * fnt.Size
		fnt.Size *= 0.8
	}
	return at.X
}

func (l lettering) Box(txt string, fnt font.Font) (width, height, depth vg.Length) {
	extents := l.Extents(fnt)
	return l.set(txt, fnt, func(font.Face, vg.Point, string) {}), extents.Ascent, extents.Descent
}

func (l lettering) Draw(c vg.Canvas, txt string, sty text.Style, pt vg.Point) {
	width, ascent, descent := l.Box(txt, sty.Font)
	origin := vg.Point{X: width * vg.Length(sty.XAlign), Y: (ascent+descent)*vg.Length(sty.YAlign) - ascent + sty.Font.Size}
	c.SetColor(sty.Color)
	if sty.Rotation == 0 {
		origin = origin.Add(pt)
	} else {
		c.Push()
		defer c.Pop()
		c.Translate(pt)
		c.Rotate(sty.Rotation)
	}
	l.set(txt, sty.Font, func(face font.Face, at vg.Point, level string) { c.FillString(face, origin.Add(at), level) })
}
