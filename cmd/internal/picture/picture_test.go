package picture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skiff/cmd/internal/label"
	"skiff/cmd/internal/svgtest"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

func ExamplePicture() {
	s := term.NewStore()
	x := termtest.Free(s, "x")[0]
	redex := s.ApplyAll(term.K, x, s.Apply(term.K, x))
	p := Picture{Store: s, Term: s.Apply(redex, x), Redex: term.Place{Term: redex}}
	p.Write(os.Stdout, Text)
	p.DAG = true
	p.Write(os.Stdout, Text)
	// Output:
	//       ┌──┴──┐
	//    ┏━━┻━━┓  x
	//  ┏━┻━┓ ┏━┻━┓
	// [K]  x K   x
	// ┳━ #1
	// ┡━ #1
	// └─ x
	// #1 = ┳━ [K]
	//      ┗━ x
}

func written(t testing.TB, p interface{ Write(io.Writer, Format) error }, f Format) string {
	t.Helper()
	var out strings.Builder
	if err := p.Write(&out, f); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// randomPictures calls check on pictures with names of many widths.
func randomPictures(check func(Picture)) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(1, 2))
	basis := append(termtest.Free(s, "x y 组合子 αβγ "+strings.Repeat("long", 30)+" مرحبا"), term.S, term.K)
	slices.Reverse(basis)
	for i := range 120 {
		t := termtest.Random(s, r, 1+r.IntN(30), basis[:1+i%len(basis)]...)
		check(Picture{Store: s, Term: t, Depth: r.IntN(2) * r.IntN(6), DAG: i%3 == 0})
	}
}

func viewBox(svg svgtest.Element) svgtest.Box {
	var left, top, width, height float64
	fmt.Sscan(svg.Attr["viewBox"], &left, &top, &width, &height)
	return svgtest.Box{Left: left, Top: top, Right: left + width, Bottom: top + height}
}

func TestNothingOverlapsOrClips(t *testing.T) {
	randomPictures(func(p Picture) {
		elements, _ := svgtest.Parse(t, written(t, p, SVG))
		var shapes []svgtest.Box
		for _, e := range elements {
			switch x, y := e.Number("x"), e.Number("y"); e.Name {
			case "circle":
				x, y, r := e.Number("cx"), e.Number("cy"), e.Number("r")
				shapes = append(shapes, svgtest.Box{Left: x - r, Top: y - r, Right: x + r, Bottom: y + r})
			case "rect":
				shapes = append(shapes, svgtest.Box{Left: x, Top: y, Right: x + e.Number("width"), Bottom: y + e.Number("height")})
			case "polygon":
				var b svgtest.Box
				fmt.Sscanf(e.Attr["points"], "%f,%f %f,%f %f,%f %f,", &x, &b.Top, &b.Right, &y, &x, &b.Bottom, &b.Left)
				shapes = append(shapes, b)
			case "text":
				size := e.Number("font-size")
				if size == 0 {
					size = fontSize
				}
				half := float64(label.Columns(e.Text)) * size / 4
				ink := svgtest.Box{Left: x - half, Top: y - 0.75*size, Right: x + half, Bottom: y + 0.25*size}
				if e.Text != "function" && e.Text != "argument" && !slices.ContainsFunc(shapes, func(b svgtest.Box) bool { return b.Holds(ink) }) {
					t.Fatalf("%q spills out of its shape", e.Text)
				}
			}
		}
		svgtest.CheckBoxes(t, viewBox(elements[0]), shapes)
	})
}

// rebuild reads a term back from a figure, and checks its stubs' sizes.
func rebuild(t *testing.T, s *term.Store, fig figure, i int) term.Term {
	n := fig[i]
	if n.kind == application {
		if n.fun <= i || n.arg <= i {
			t.Fatalf("node %d comes after a part", i)
		}
		return s.Apply(rebuild(t, s, fig, n.fun), rebuild(t, s, fig, n.arg))
	}
	if n.kind == stub && n.label != fmt.Sprint(s.Size(n.term)) {
		t.Errorf("a stub of %d symbols says %s", s.Size(n.term), n.label)
	}
	return n.term
}

func TestFiguresShowTheTerm(t *testing.T) {
	randomPictures(func(p Picture) {
		fig, _ := p.unfold(p.Depth+2, maxNodes)
		p.annotate(fig)
		if rebuild(t, p.Store, fig, 0) != p.Term {
			t.Fatalf("the figure of %s is another term", p.Store.String(p.Term))
		}
		if deepest := slices.Max(fig.layers()); !p.DAG && deepest > p.Depth+2 {
			t.Errorf("cut at %d, it reaches %d", p.Depth+2, deepest)
		}
		for i, n := range fig {
			if p.DAG && n.kind != symbol && slices.ContainsFunc(fig[:i], func(m node) bool { return m.term == n.term }) {
				t.Errorf("%s is drawn twice", p.Store.String(n.term))
			}
		}
	})
}

// The model moves each pair of subtrees apart until no two nodes are too close.
func TestTidyAgainstModel(t *testing.T) {
	const gap, spread = 3, 2
	r := rand.New(rand.NewPCG(3, 4))
	randomPictures(func(p Picture) {
		p.DAG = false
		fig, _ := p.unfold(100, maxNodes)
		reach, layer := make([]int, len(fig)), fig.layers()
		for i := range reach {
			reach[i] = r.IntN(9)
		}
		type placed struct{ node, x, reach int }
		var model func(i int) []placed
		model = func(i int) []placed {
			if fig[i].kind != application {
				return []placed{{i, 0, reach[i]}}
			}
			left, right, half := model(fig[i].fun), model(fig[i].arg), spread
			for _, a := range left {
				for _, b := range right {
					for layer[a.node] == layer[b.node] && a.x-half+a.reach+gap > b.x+half-b.reach {
						half++
					}
				}
			}
			all := []placed{{i, 0, half}}
			for _, a := range left {
				all = append(all, placed{a.node, a.x - half, a.reach})
			}
			for _, b := range right {
				all = append(all, placed{b.node, b.x + half, b.reach})
			}
			return all
		}
		x, _ := tidy(fig, reach, gap, spread)
		for _, want := range model(0) {
			if got := x[want.node] - x[0]; got != want.x {
				t.Fatalf("node %d is at %d, want %d", want.node, got, want.x)
			}
		}
	})
}

func TestCrossings(t *testing.T) {
	randomPictures(func(p Picture) {
		fig, _ := p.unfold(100, maxNodes)
		l, _ := layerFigure(fig, make([]int, len(fig)))
		before := l.crossings()
		l.untangle()
		want := 0
		for _, row := range l.rows {
			var ends []int
			for _, i := range row {
				for _, k := range l.cells[i].down {
					for _, end := range ends {
						if end > l.cells[k.cell].place {
							want++
						}
					}
					ends = append(ends, l.cells[k.cell].place)
				}
			}
		}
		if got := l.crossings(); got != want || got > before || !p.DAG && got > 0 {
			t.Errorf("%s: %d crossings, from %d; counted one by one, %d", p.Store.String(p.Term), got, before, want)
		}
	})
}

func TestRedexIsOneOccurrence(t *testing.T) {
	s := term.NewStore()
	redex := s.ApplyAll(term.K, term.S, term.I)
	whole := s.ApplyAll(term.X, redex, s.Apply(term.B, redex))
	marked := regexp.MustCompile(`<([^━]+?)>`)
	for _, c := range []struct {
		offset uint64
		depth  int
		dag    bool
		want   string
	}{
		{1, 0, false, "I K S"}, {5, 0, false, "I K S"}, {5, 0, true, "#1 #1 K S I"},
		{1, 1, false, "(4 symbols)"}, {5, 1, true, "(4 symbols) (4 symbols)"},
	} {
		p := Picture{Store: s, Term: whole, Redex: term.Place{Term: redex, Offset: c.offset}, Depth: c.depth, DAG: c.dag}
		p.Mark = func(text string) string { return "<" + text + ">" }
		var pieces []string
		for _, m := range marked.FindAllStringSubmatch(written(t, p, Text), -1) {
			if !strings.Contains(m[1], "┃") {
				pieces = append(pieces, strings.TrimSpace(m[1]))
			}
		}
		if got := strings.Join(pieces, " "); got != c.want {
			t.Errorf("%+v: marked %q", c, got)
		}
		for _, f := range []Format{SVG, DOT} {
			plain := p
			plain.Redex = term.Place{}
			if !strings.Contains(written(t, p, f), headFill) || strings.Contains(written(t, plain, f), redexColour) {
				t.Errorf("%+v: %v marks the redex wrongly", c, f)
			}
		}
	}
	for offset, want := range map[uint64]string{1: "[K] K", 5: "K [K]"} {
		text := written(t, Picture{Store: s, Term: whole, Redex: term.Place{Term: redex, Offset: offset}}, Text)
		if got := strings.Join(regexp.MustCompile(`\[?K\]?`).FindAllString(text, -1), " "); got != want {
			t.Errorf("offset %d: got %q, want %q", offset, got, want)
		}
	}
}

func TestChoicesEndAtTheirHeads(t *testing.T) {
	s := term.NewStore()
	inner := s.Apply(term.I, term.X)
	whole := s.ApplyAll(term.K, inner, s.Apply(term.X, inner))
	p := Picture{Store: s, Term: whole, Choices: []term.Place{{Term: whole}, {Term: inner, Offset: 1}, {Term: inner, Offset: 4}}}
	for depth, want := range map[int]string{0: "0:K 1:I 2:I", 1: "0:3"} {
		p.Depth = depth
		elements, _ := svgtest.Parse(t, written(t, p, SVG))
		var got []string
		for _, band := range elements {
			if band.Attr["class"] != "redex" {
				continue
			}
			var x, y float64
			path := band.Attr["d"]
			fmt.Sscanf(path[strings.LastIndex(path, "M"):], "M%f %fL", &x, &y)
			for _, e := range elements {
				if e.Name == "text" && math.Hypot(e.Number("x")-x, e.Number("y")-y) < radius {
					got = append(got, band.Attr["data-redex"]+":"+e.Text)
				}
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("depth %d: got %v, want %s", depth, got, want)
		}
	}
}

func TestTheMeterStopsAPicture(t *testing.T) {
	s := term.NewStore()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	p := Picture{Store: s, Term: termtest.Shape(s, "left", 100_000), Meter: limit.Set{}.Meter(ctx, nil)}
	if err := p.Write(&out, SVG); err != context.Canceled || out.Len() > 0 {
		t.Errorf("wrote %d bytes: %v", out.Len(), err)
	}
}

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string][2]string{ // as shown, and as a DOT string
		`<b>&amp;"'`:     {`<b>&amp;"'`, `"<b>&amp;amp;\"'"`},
		`\N\`:            {`\N\`, `"\\N\\"`},
		"a\x00\n\x1b[1m": {`a\x00\n\x1b[1m`, `"a\\x00\\n\\x1b[1m"`},
		"\u202e\uffff":   {`\u202e\uffff`, `"\\u202e\\uffff"`},
		"]]>%s\xff":      {"]]>%s\ufffd", "\"]]>%s\ufffd\""},
		"组合子αمرحبا":      {"组合子αمرحبا", `"组合子αمرحبا"`},
	} {
		p := Picture{Store: term.NewStore(), Term: term.S, Spell: func(term.Symbol) string { return name }}
		if _, texts := svgtest.Parse(t, written(t, p, SVG)); !slices.Equal(texts, want[:1]) {
			t.Errorf("SVG shows %q as %q", name, texts)
		}
		if got := written(t, p, Text); got != want[0]+"\n" {
			t.Errorf("text shows %q as %q", name, got)
		}
		if got := written(t, p, DOT); !strings.Contains(got, "label="+want[1]+",") {
			t.Errorf("DOT shows %q as\n%s", name, got)
		}
	}
}

func TestBigTerms(t *testing.T) {
	s := term.NewStore()
	doubled := term.X
	for range 100 {
		doubled = s.Apply(doubled, doubled)
	}
	for _, f := range []Format{Text, SVG, DOT} {
		if got := written(t, Picture{Store: s, Term: doubled}, f); strings.Count(got, "≈4.0e28") < 32 || len(got) > 20_000 {
			t.Errorf("%v: the tree of 2^100 is not cut into 32 stubs of 2^95", f)
		}
		if got := written(t, Picture{Store: s, Term: doubled, DAG: true}, f); strings.Contains(got, "≈") || !strings.Contains(got, "X") {
			t.Errorf("%v: the DAG of 2^100 is cut", f)
		}
		if err := (Picture{Store: s, Term: doubled, Depth: 50}).Write(io.Discard, f); err == nil {
			t.Errorf("%v: 2^50 nodes were not refused", f)
		}
	}
	for _, shape := range []string{"left", "right"} {
		deep := termtest.Shape(s, shape, 1_000_000)
		for _, f := range []Format{Text, SVG, DOT, TikZ} {
			for _, dag := range []bool{false, true} {
				if got := written(t, Picture{Store: s, Term: deep, DAG: dag}, f); !strings.Contains(got, "999,988") {
					t.Errorf("%s, %v: no stub of the right size in\n%s", shape, f, got)
				}
			}
		}
	}
	for _, shape := range termtest.Shapes() {
		if n := strings.Count(written(t, Picture{Store: s, Term: termtest.Shape(s, shape, 10_000)}, SVG), "<text"); n != 10_000 {
			t.Errorf("%s: drew %d of 10,000 symbols", shape, n)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFormats(t *testing.T) {
	var f Format
	for _, name := range []string{"dot", "svg", "tikz", "text"} {
		if err := f.Set(name); err != nil || f.String() != name {
			t.Errorf("%s: got %v, %v", name, f, err)
		}
		if err := (Picture{Store: term.NewStore(), Term: term.S}).Write(fullDisk{}, f); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: a failed write gave %v", name, err)
		}
	}
	if f.Set("png") == nil {
		t.Error("png is taken for a format")
	}
}

func BenchmarkPicture(b *testing.B) {
	for _, shape := range termtest.Shapes() {
		s := term.NewStore()
		t := termtest.Shape(s, shape, 10_000)
		for _, f := range []Format{Text, SVG, DOT} {
			for _, dag := range []bool{false, true} {
				b.Run(fmt.Sprintf("%s/%v/dag=%t", shape, f, dag), func(b *testing.B) {
					for b.Loop() {
						written(b, Picture{Store: s, Term: t, DAG: dag}, f)
					}
				})
			}
		}
	}
}
