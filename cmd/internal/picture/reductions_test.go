package picture

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"skiff/cmd/internal/svgtest"
	"skiff/rewrite"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/termtest"
)

func reductions(s *term.Store, t term.Term, maxTerms int) Reductions {
	graph, err := step.Explore(nil, s, step.Combinators(rewrite.NewEnv(), s), t, maxTerms, math.MaxInt)
	if err != nil {
		panic(err)
	}
	return Reductions{Graph: graph, Text: s.Brief}
}

func ExampleReductions() {
	s := term.NewStore()
	t := s.ApplyAll(term.K, term.X, s.Apply(term.I, term.X))
	reductions(s, t, 10).Write(os.Stdout, Text)
	reductions(s, t, 2).Write(os.Stdout, Text)
	// Output:
	// 1  K X (I X)  → 2 by K, 3 by I
	// 2  X          normal form
	// 3  K X X      → 2 by K
	// 1  K X (I X)  → 2 by K, …
	// 2  X          normal form
	// cut at 2 terms; … marks the steps that are left out
}

func TestArrowsJoinTheirTerms(t *testing.T) {
	s, r := term.NewStore(), rand.New(rand.NewPCG(5, 6))
	upward, loops := 0, 0
	for range 150 {
		subject := termtest.Random(s, r, 3+r.IntN(6), term.S, term.K, term.I, term.W, s.Apply(term.W, term.I), s.Apply(term.W, term.W))
		picture := reductions(s, subject, 1+r.IntN(12))
		d, _ := picture.diagram()
		fl, _ := newFlow(d)
		elements, texts := svgtest.Parse(t, written(t, picture, SVG))
		var boxes []svgtest.Box
		for _, e := range elements {
			if e.Name == "rect" {
				x, y := e.Number("x"), e.Number("y")
				boxes = append(boxes, svgtest.Box{Left: x, Top: y, Right: x + e.Number("width"), Bottom: y + e.Number("height")})
			}
		}
		svgtest.CheckBoxes(t, viewBox(elements[0]), boxes)
		for i, v := range picture.Graph {
			if texts[i] != s.Brief(v.Term) {
				t.Fatalf("%s: term %d is labelled %s", s.String(subject), i, texts[i])
			}
		}
		touches := func(p point, i int) bool {
			x, y := float64(p.x), float64(p.y)
			return boxes[i].Holds(svgtest.Box{Left: x, Top: y, Right: x, Bottom: y})
		}
		for i, a := range d.arrows {
			path := fl.paths[i]
			start, end := path[0].from, path[len(path)-1].to
			if !touches(start, a.from) || !touches(end, a.to) {
				t.Fatalf("%s: %+v runs from %v to %v", s.String(subject), a, start, end)
			}
			for _, piece := range path[1:] {
				for j := range boxes {
					if touches(piece.from, j) {
						t.Fatalf("%s: %+v passes through term %d", s.String(subject), a, j)
					}
				}
			}
			if a.from == a.to {
				loops++
			} else if end.y < start.y {
				upward++
			}
		}
		cut := slices.ContainsFunc(picture.Graph, func(v step.Vertex) bool { return v.Cut })
		for _, f := range []Format{Text, DOT, TikZ} {
			if strings.Contains(written(t, picture, f), fmt.Sprint("cut at ", len(picture.Graph))) != cut {
				t.Fatalf("%s: %v does not say truly whether it is cut", s.String(subject), f)
			}
		}
	}
	if upward == 0 || loops == 0 {
		t.Errorf("%d arrows up and %d loops are too few to tell", upward, loops)
	}
}

func TestOnlyTheFirstTermsOuterReductionIsHighlighted(t *testing.T) {
	s := term.NewStore()
	d, _ := reductions(s, s.ApplyAll(term.K, term.X, s.Apply(term.I, term.X)), 10).diagram()
	want := []arrow{{0, 1, "K", true}, {0, 2, "I", false}, {2, 1, "K", false}}
	if !slices.Equal(d.arrows, want) {
		t.Errorf("got %v", d.arrows)
	}
}
