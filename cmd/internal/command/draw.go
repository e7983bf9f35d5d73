package command

import (
	"errors"
	"io"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/picture"
	"skiff/cmd/internal/report"
	"skiff/rewrite"
	"skiff/term"
)

func drawCommand() *Command {
	return &Command{
		Name:  "draw",
		Short: "Draw each term as a tree or DAG, in text, SVG or DOT",
		Long: `Draw highlights the next redex, and cuts a big term at a depth, with sizes on the
stubs. With -o, the file's extension picks the format. An SVG holds one term.`,
		Examples: []Example{{"", "S (K a) I b"}, {"--dag -o shared.svg", "S I I (S I I)"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &drawOptions{}
			fs.BoolVar(&o.dag, "dag", false, "draw each shared part once")
			fs.Var(&o.format, "format", "write this `FORMAT`: text, svg or dot")
			fs.UintVar(&o.depth, "depth", 0, "cut the picture at depth `N` (default: whole, unless it is huge)")
			o.expand.bind(fs)
			return o
		},
		Record: &plainRecord{},
	}
}

type drawOptions struct {
	dag    bool
	format picture.Format
	depth  uint
	expand expansion
}

func (o *drawOptions) Plan(setup Setup) (Plan, error) {
	switch ext := setup.Extension; {
	case ext == "png" || ext == "pdf" || ext == "jpg":
		return Plan{}, usagef("draw writes text, SVG or DOT; for a .%s, pipe --format dot into Graphviz", ext)
	case o.format != picture.Text:
	case ext == "svg":
		o.format = picture.SVG
	case ext == "dot" || ext == "gv":
		o.format = picture.DOT
	}
	return Plan{Each: o.draw, Document: true}, nil
}

func (o *drawOptions) draw(c *Call, t term.Term) error {
	t, err := o.expand.apply(c, t)
	if err == nil {
		err = c.reserveFold()
	}
	if err != nil {
		return err
	}
	p := picture.Picture{Store: c.Store, Term: t, DAG: o.dag, Depth: int(min(o.depth, 1<<30)), Meter: c.Meter}
	p.Redex, err = nextRedex(c, t)
	if err != nil {
		return err
	}
	p.Spell = func(sym term.Symbol) string {
		if plain, _ := c.Env.Resolve(sym.Name); plain == sym {
			return sym.Name
		}
		return sym.Qualified()
	}
	if c.Setup.Records {
		return c.Out.Result(Text{Write: func(out io.Writer) error { return p.Write(out, o.format) }}, "")
	}
	if c.Out.Audience().Colour {
		p.Mark = report.Redex.Paint
	}
	if c.Ordinal > 1 {
		if o.format == picture.SVG {
			return errors.New("an SVG holds one term, and this is another; draw it by itself")
		}
		if _, err := io.WriteString(c.Out, "\n"); err != nil {
			return err
		}
	}
	return p.Write(c.Out, o.format)
}

// nextRedex returns the leftmost-outermost redex of t, which may be nowhere.
func nextRedex(c *Call, t term.Term) (term.Place, error) {
	stepper := c.Reducer.Trace(c.Context, t, rewrite.Outer)
	place, _, found := stepper.Next()
	if found {
		return place, nil
	}
	_, _, err := stepper.Step() // which says if the search stopped at a limit
	return place, err
}
