package command

import (
	"cmp"
	"errors"
	"io"
	"math"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/picture"
	"skiff/cmd/internal/report"
	"skiff/rewrite/step"
	"skiff/term"
)

func drawCommand() *Command {
	return &Command{
		Name:  "draw",
		Short: "Draw each term as a tree, a DAG or its graph of reductions",
		Long: `Draw highlights the next redex, and cuts a big term at a depth, with sizes on the
stubs. With -o, the file's extension picks the format: .txt, .svg, .dot or .tex.
An SVG holds one term.`,
		Examples: []Example{
			{"", "S (K a) I b"},
			{"--dag -o shared.svg", "S I I (S I I)"},
			{"--reductions", "K (I a) (I b)"},
		},
		Options: func(fs *pflag.FlagSet) Options {
			o := &drawOptions{}
			fs.BoolVar(&o.dag, "dag", false, "draw each shared part once")
			fs.BoolVar(&o.reductions, "reductions", false, "draw the graph of every way to reduce the term")
			fs.Var(&o.terms, "terms", "cut the graph of reductions at `N` terms (default 30)")
			fs.Var(&o.format, "format", "write this `FORMAT`: text, svg, dot or tikz")
			fs.UintVar(&o.depth, "depth", 0, "cut at depth `N`, or the graph at N steps (default: whole, unless it is huge)")
			o.beta.bind(fs)
			o.expand.bind(fs)
			return o
		},
		Record: &plainRecord{},
	}
}

const defaultTerms = 30 // in a graph of reductions

type drawOptions struct {
	dag, reductions bool
	terms           OptionalCount
	format          Optional[picture.Format, *picture.Format]
	depth           uint
	beta            calculus
	expand          expansion
}

func (o *drawOptions) Plan(setup Setup) (Plan, error) {
	switch {
	case o.reductions && o.dag:
		return Plan{}, clash("--reductions", "--dag")
	case !o.reductions && (o.terms.Given || bool(o.beta)):
		return Plan{}, usagef("--terms and --beta are for --reductions")
	case bool(o.beta) && bool(o.expand):
		return Plan{}, clash("--beta", "--expand")
	}
	implied, isPicture := pictureFormat(setup.Extension)
	switch {
	case setup.Records && !isPicture, o.format.Given && !isPicture && !isForeign(setup.Extension):
	case !isPicture:
		return Plan{}, usagef("draw cannot write a .%s file, but only .txt, .svg, .dot and .tex; Graphviz makes others from --format dot", setup.Extension)
	case !o.format.Given:
		o.format.Value = implied
	case implied != picture.Text && implied != o.format.Value:
		return Plan{}, usagef("a .%s file is for --format %s", setup.Extension, implied)
	}
	return Plan{Each: o.draw, Document: true, AnyFile: !setup.Records, Typed: bool(o.beta)}, nil
}

// pictureFormat returns the format of a file with that extension, if it has one.
func pictureFormat(extension string) (picture.Format, bool) {
	switch extension {
	case "", "txt", "text":
		return picture.Text, true
	case "svg":
		return picture.SVG, true
	case "dot", "gv":
		return picture.DOT, true
	case "tex", "tikz":
		return picture.TikZ, true
	}
	return picture.Text, false
}

// A drawing is a picture that is ready to be written.
type drawing interface {
	Write(io.Writer, picture.Format) error
}

func (o *drawOptions) draw(c *Call, t term.Term) error {
	format := o.format.Value
	if c.Ordinal > 1 && format == picture.SVG && !c.Setup.Records {
		return errors.New("an SVG holds one term, and this is another; draw it by itself")
	}
	t, err := o.expand.apply(c, t)
	if err != nil {
		return err
	}
	if err := c.reserveFold(); err != nil {
		return err
	}
	build := o.tree
	if o.reductions {
		build = o.graph
	}
	d, err := build(c, t)
	if err != nil {
		return err
	}
	write := func(out io.Writer) error {
		err := d.Write(out, format)
		if errors.Is(err, picture.ErrTooDense) {
			return report.Advise(noAnswerf("%w", err), "use fewer --terms, or --format dot")
		}
		return err
	}
	if c.Setup.Records {
		return c.Out.Result(Text{Write: write}, "")
	}
	if c.Ordinal > 1 {
		if _, err := io.WriteString(c.Out, "\n"); err != nil {
			return err
		}
	}
	return write(c.Out)
}

func (o *drawOptions) tree(c *Call, t term.Term) (drawing, error) {
	p := picture.Picture{Store: c.Store, Term: t, DAG: o.dag, Depth: int(min(o.depth, 1<<30)), Spell: c.Label, Meter: c.Meter}
	if c.Out.Audience().Colour {
		p.Mark = report.Redex.Paint
	}
	stepper := c.Reducer.Trace(c.Context, t, step.Outer)
	for redex := range stepper.Redexes() {
		p.Redex = redex.Place
	}
	return p, stepper.Err()
}

func (o *drawOptions) graph(c *Call, t term.Term) (drawing, error) {
	bound := func(n uint64) int { return int(min(cmp.Or(n, math.MaxInt32), math.MaxInt32)) } // 0 is none
	graph, err := step.Explore(c.Meter, c.Store, o.beta.system(c), t, bound(o.terms.Or(defaultTerms)), bound(uint64(o.depth)))
	if err != nil {
		return nil, err
	}
	return picture.Reductions{Graph: graph, Text: c.brief, Spell: c.Label, Meter: c.Meter}, nil
}

// Label returns the name of sym for a picture, where it needs no quotes.
func (c *Call) Label(sym term.Symbol) string {
	plain, _ := c.Env.Resolve(sym.Name)
	if plain == sym {
		return sym.Name
	}
	return sym.Qualified()
}
