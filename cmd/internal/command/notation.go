package command

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/parser"
	"skiff/term"
)

// A target is the value of --to: the notation of the output.
type target struct {
	flag Optional[parser.Notation, *parser.Notation]
}

const targetUsage = "write this `NOTATION`: plain, tight, latex, wolfram, %slam, blc, blc8, unlambda, iota, jot, bcl or lazyk"

func (t *target) bind(fs *pflag.FlagSet) {
	fs.Var(&t.flag, "to", fmt.Sprintf(targetUsage, "lambda, "))
}

// bindFlat is bind for a command whose flatPlan refuses lambda.
func (t *target) bindFlat(fs *pflag.FlagSet) {
	fs.Var(&t.flag, "to", fmt.Sprintf(targetUsage, ""))
}

// notation returns what --to says, or else what the name of the output file implies.
func (t *target) notation(setup Setup) parser.Notation {
	implied, _ := notationOf(setup.Extension)
	if !t.flag.Given || t.flag.Value == parser.BLC && implied == parser.BLC8 {
		return implied
	}
	return t.flag.Value
}

// notationOf returns the notation of a file with that extension, if it has one.
func notationOf(extension string) (parser.Notation, bool) {
	if extension == "tex" {
		return parser.LaTeX, true
	}
	return parser.NotationOf("." + extension)
}

// in returns p with its output in a notation.
func (p Plan) in(to parser.Notation, setup Setup) (Plan, error) {
	if to == parser.BLC8 && setup.Records {
		return Plan{}, usagef("a record cannot hold the bytes of blc8: use --to blc")
	}
	p.To = to
	p.TermsOnly = p.TermsOnly || to.Nameless() || to == parser.Lam
	p.Lossy = p.Lossy || to == parser.Wolfram || to == parser.LaTeX
	p.Document = p.Document || to == parser.BLC8
	return p, nil
}

// checkExtension refuses an output file whose name promises another format.
func (p *Plan) checkExtension(command string, setup Setup) error {
	ext := setup.Extension
	implied, isImplied := notationOf(ext)
	switch {
	case p.AnyFile:
		return nil
	case ext == "lazy" && (setup.Records || !p.To.Machine() || p.To == parser.BCL):
		return usagef("a .lazy file is read as Lazy K, so only --to lazyk, unlambda, iota or jot can write one")
	case isImplied && ext != "lazy" && (setup.Records || p.To != implied):
		return usagef("a .%s file holds %s, and the output of %s would not be that", ext, implied, command)
	case isSpreadsheet(ext):
		return usagef("%s cannot write a .%s file; for a spreadsheet, end the name in .tsv", command, ext)
	case isForeign(ext):
		return usagef("%s writes text, so it cannot write a .%s file; draw and --plot make pictures, and --to latex slides", command, ext)
	}
	return nil
}

// isForeign reports whether an extension is that of a well-known format that is
// no text of terms. Any other is the user's own name for a text file.
func isForeign(extension string) bool {
	const all = "bmp doc docx dot eps gif gv gz htm html jpeg jpg odp odt pdf png ppt pptx ps rtf svg tif tiff tikz webp xml zip"
	return isSpreadsheet(extension) || slices.Contains(strings.Fields(all), extension)
}

func isSpreadsheet(extension string) bool {
	return slices.Contains([]string{"csv", "ods", "xls", "xlsx"}, extension)
}

// holdsOneTerm reports whether a second term in the output would read as a part of the first.
func holdsOneTerm(to parser.Notation, setup Setup) bool {
	return !setup.Records && (to == parser.Lam || to == parser.BLC8 || setup.Extension == "lazy")
}

// isLambdas reports whether a notation spells everything as lambdas.
func isLambdas(n parser.Notation) bool { return n.Binary() || n == parser.Lam || n == parser.Lambda }

// machineBasis returns the letters that a machine notation has.
func machineBasis(to parser.Notation) string {
	if to == parser.Jot || to == parser.BCL {
		return "SK"
	}
	return "SKI"
}

// spell returns t in the symbols that the output's notation has, and reduces nothing.
func (c *Call) spell(t term.Term) (term.Term, error) {
	switch {
	case c.to.Machine():
		return c.expand(t, machineBasis(c.to))
	case isLambdas(c.to):
		return c.Env.Pure(c.Context, c.Store, t, c.Limits)
	}
	return t, nil
}

// resultText returns t in the output's notation.
func (c *Call) resultText(t term.Term) (Text, error) {
	t, err := c.spell(t)
	if err != nil {
		return Text{}, err
	}
	return c.speltText(t)
}

// speltText is resultText for a term that spell has returned.
func (c *Call) speltText(t term.Term) (Text, error) {
	const oneProgram = "a Lazy K file holds one program, and this is another; put each in a file to run it"
	switch {
	case c.Ordinal > 1 && c.Setup.Extension == "lazy":
		return Text{}, errors.New(oneProgram)
	case c.Ordinal > 1 && holdsOneTerm(c.to, *c.Setup):
		return Text{}, errors.New("a file in " + c.to.String() + " holds one term, and this is another; put each in a file of its own")
	case c.Ordinal == 2 && c.to == parser.LazyK && !c.Setup.Records:
		c.Out.Note("programs", oneProgram)
	case c.to == parser.BLC8 && c.Out.Audience().Person:
		return Text{}, errors.New("blc8 is bytes, which a terminal cannot show: give -o FILE.blc8, or use --to blc")
	}
	return c.termText(t, c.notation())
}

// notation returns the notation in which to write a term of the output.
func (c *Call) notation() parser.Notation {
	if c.to == parser.Plain && c.typed {
		return parser.Lambda // which is plain, with lambdas
	}
	return c.to
}

// flatText returns a flat form of so many symbols in the output's notation. In
// plain notation it is streamed, and never built.
func (c *Call) flatText(length uint64, flat term.Flat) (Text, error) {
	if c.to == parser.Plain {
		return Text{Symbols: length, Write: func(out io.Writer) error { return c.Writer.Flat(out, flat) }}, nil
	}
	if err := c.ReserveNodes(length); err != nil {
		return Text{}, err
	}
	return c.resultText(c.Store.Collect(flat))
}

// flatPlan returns the plan of a flattener with its output in the target's notation.
func (t *target) flatPlan(plan Plan, setup Setup) (Plan, error) {
	to := t.notation(setup)
	if to == parser.Lambda {
		return Plan{}, usagef("--to lambda reduces a term, and so loses its form; --to lam reduces nothing")
	}
	return plan.in(to, setup)
}

// Frame returns a result as it stands in the output. LaTeX has a term as a
// displayed formula, and anything else as a paragraph of text.
func (p *Plan) Frame(text Text) Text {
	switch {
	case p.To != parser.LaTeX || text.Block:
		return text
	case text.Symbols > 0:
		return concat(Literal(`\[ `), text, Literal(` \]`))
	}
	return Text{Write: func(out io.Writer) error {
		var words strings.Builder
		if err := text.Write(&words); err != nil {
			return err
		}
		_, err := io.WriteString(out, parser.LaTeXText(words.String())+`\par`)
		return err
	}}
}
