package session

import (
	"errors"
	"io"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/picture"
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
		Bind: func(o *Options, fs *pflag.FlagSet) {
			fs.BoolVar(&o.DAG, "dag", o.DAG, "draw each shared part once")
			fs.Var(&o.Format, "format", "write this `FORMAT`: text, svg or dot")
			fs.UintVar(&o.Depth, "depth", o.Depth, "cut the picture at depth `N` (default: whole, unless it is huge)")
			o.bindExpand(fs)
		},
		each: (*worker).draw,
		check: func(o *Options) error {
			if ext := extension(o.Output); ext == "png" || ext == "pdf" || ext == "jpg" {
				return failf(BadUsage, "draw writes text, SVG or DOT; for a .%s, pipe --format dot into Graphviz", ext)
			}
			return nil
		},
		columns: statementColumns(""),
		serial:  true,
	}
}

func (o *Options) format() picture.Format {
	if o.Format == picture.Text {
		switch extension(o.Output) {
		case "svg":
			return picture.SVG
		case "dot", "gv":
			return picture.DOT
		}
	}
	return o.Format
}

func (w *worker) draw(t term.Term) error {
	t, err := w.subject(t)
	if err != nil {
		return err
	}
	format := w.opt.format()
	p := picture.Picture{Store: w.store, Term: t, DAG: w.opt.DAG, Depth: int(min(w.opt.Depth, 1<<30))}
	st := w.reducer.Trace(w.ctx, t, rewrite.Outer)
	if p.Redex, _, _ = st.Next(); p.Redex.Term == term.None {
		if _, _, err := st.Step(); err != nil { // the search stopped at a limit
			return err
		}
	}
	p.Spell = func(sym term.Symbol) string {
		if plain, _ := w.env.Resolve(sym.Name); plain == sym {
			return sym.Name
		}
		return sym.Qualified()
	}
	if w.opt.structured() {
		return w.result(form{write: func(out io.Writer) error { return p.Write(out, format) }}, "")
	}
	if w.out.terminal && w.console.Colour {
		p.Mark = func(text string) string { return w.paint(redex, text) }
	}
	if w.documents++; w.documents > 1 {
		if format == picture.SVG {
			return errors.New("an SVG holds one term, and this is another; draw it by itself")
		}
		if _, err := w.WriteString("\n"); err != nil {
			return err
		}
	}
	return p.Write(w, format)
}
