// Package svgtest reads an SVG back, for the tests of pictures and charts.
package svgtest

import (
	"encoding/xml"
	"io"
	"strconv"
	"strings"
	"testing"
)

// An Element is part of an SVG, with its text if it has any.
type Element struct {
	Name, Text string
	Attr       map[string]string
}

// Number returns the value of a numeric attribute, or 0.
func (e Element) Number(name string) float64 {
	x, _ := strconv.ParseFloat(strings.TrimSuffix(e.Attr[name], "pt"), 64)
	return x
}

// Parse returns the elements of svg, and the texts among them.
func Parse(t *testing.T, svg string) (elements []Element, texts []string) {
	t.Helper()
	for d := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := d.Token()
		if err == io.EOF {
			return elements, texts
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok {
			e := Element{Name: start.Name.Local, Attr: map[string]string{}}
			for _, a := range start.Attr {
				e.Attr[a.Name.Local] = a.Value
			}
			if e.Name == "text" {
				if err := d.DecodeElement(&e.Text, &start); err != nil {
					t.Fatal(err)
				}
				texts = append(texts, e.Text)
			}
			elements = append(elements, e)
		}
	}
}

// A Box is the room that a shape takes.
type Box struct{ Left, Top, Right, Bottom float64 }

// Holds reports whether c lies within b.
func (b Box) Holds(c Box) bool {
	return b.Left <= c.Left && b.Top <= c.Top && c.Right <= b.Right && c.Bottom <= b.Bottom
}

// CheckBoxes fails the test if boxes overlap or leave the page.
func CheckBoxes(t *testing.T, page Box, boxes []Box) {
	t.Helper()
	for i, b := range boxes {
		if !page.Holds(b) {
			t.Fatalf("%v is clipped by %v", b, page)
		}
		for _, c := range boxes[:i] {
			if b.Left < c.Right && c.Left < b.Right && b.Top < c.Bottom && c.Top < b.Bottom {
				t.Fatalf("%v overlaps %v", b, c)
			}
		}
	}
}
