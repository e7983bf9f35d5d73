package command

import (
	"slices"

	"cmp"

	"strings"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
)

// Setup is what a command may know of the flags that all commands share.
type Setup struct {
	From        Optional[parser.Notation, *parser.Notation]
	Names       parser.Names
	Abstraction rewrite.Abstraction
	MaxSteps    OptionalCount

	// Records says that results are records, for --json or --tsv, and TSV which.
	Records, TSV bool
	// Plot says that --plot is given.
	Plot bool
	// Prelude says that --use or --load is given.
	Prelude bool
	// ToFile says that the output is a file, and Extension is that file's, in
	// lower case and with no dot.
	ToFile    bool
	Extension string
}

// A Plan is what a command does, once its flags are known. Exactly one of
// Each, Rewrite and Run is set.
type Plan struct {
	// Each reports on a term, whose lambdas are compiled unless Typed is set.
	// Calls may be made on many cores at once.
	Each func(c *Call, t term.Term) error
	// Rewrite is Each for a command that is source to source. It is called for
	// every term, body of a definition, and side of a check, and returns the
	// text that takes its place.
	Rewrite func(c *Call, t term.Term) (Text, error)
	// Run is the work of a command that does not take terms.
	Run func(j Job, args []string) error

	// MaxSteps is the limit on steps, unless the user gives one. 0 is none.
	MaxSteps uint64
	// To is the notation of the output.
	To parser.Notation
	// Document says that the output is a picture or a program's bytes, and not
	// a line for each statement. Its terms run one at a time, and it holds no
	// checks, answers of commands or lines for errors.
	Document bool
	// Searches says that Each takes every core, so its terms run one at a time.
	// It also gets the body of a definition that ends the input, which is then
	// a question, and is not made.
	Searches bool
	// Proof says that a term or a check that diverges has its certificate shown.
	Proof bool
	// AnyFile lets the output go to a file of any extension.
	AnyFile bool
	// TermsOnly says that Rewrite's output has no definitions, commands or comments.
	TermsOnly bool
	// Lossy says that Rewrite's output is no stand-in for its input, though it
	// has the definitions, commands and comments.
	Lossy bool
	// Typed says that Each or Rewrite gets its terms with their lambdas left in.
	Typed bool
	// SpellsOut says that Rewrite replaces names by what they mean at that
	// line. It gets its terms as if Typed were set.
	SpellsOut bool
}

// These are the default limits on steps.
const (
	graphSteps = 1_000_000_000
	treeSteps  = 10_000
)

// Plan returns the plan of o, a value from c.Options, unless the setup does not suit it.
func (c *Command) Plan(o Options, setup Setup) (Plan, error) {
	if setup.Records && c.Record == nil {
		return Plan{}, usagef("%s has no --json or --tsv form", c.Name)
	}
	plan, err := o.Plan(setup)
	if err != nil {
		return Plan{}, err
	}
	return plan, cmp.Or(plan.checkProof(setup), plan.checkExtension(c.Name, setup))
}

// KeepsSource reports whether the output is a skiff file, with the
// definitions, commands and comments of the input.
func (p *Plan) KeepsSource() bool { return p.Rewrite != nil && !p.TermsOnly }

// Aside returns a comment or a colon line as the output's notation can hold it.
func (p *Plan) Aside(line string) string {
	switch {
	case line == "":
	case p.To == parser.Wolfram:
		return parser.WolframComment(line)
	case p.To == parser.LaTeX:
		return "% " + strings.TrimPrefix(line, "# ")
	}
	return line
}

// Ask does the work of a plan that Searches on c.Statement, a definition that
// the session has not made.
func (p *Plan) Ask(c *Call) error {
	c.to, c.typed = p.To, p.Typed
	body, err := c.Setup.Abstraction.Compile(c.Context, c.Store, c.Statement.Term, c.Limits)
	if err != nil {
		return err
	}
	return p.Each(c, body)
}

// Do does the plan's work on c.Statement. If that is a definition, the session
// has made it already, with the result in defined.
func (p *Plan) Do(c *Call, defined rewrite.Defined) error {
	c.to, c.typed = p.To, p.Typed
	st := c.Statement
	typed := (p.Typed || p.SpellsOut) && (p.Rewrite != nil || st.Kind == parser.Term)
	if st.Kind == parser.Definition {
		hintAtBody(c)
		if !typed || defined.Restated {
			st.Term = defined.Body
		}
	} else if !typed {
		var err error
		st, err = c.compiled(st)
		if err != nil {
			return err
		}
	}
	switch {
	case p.Rewrite != nil:
		return p.rewrite(c, st, defined.Restated)
	case st.Kind == parser.Term:
		return withNormalForm(c, p.certified(c, p.Each(c, st.Term)))
	case st.Kind == parser.Check && !p.Document:
		return p.certified(c, check(c, st))
	}
	return nil
}

// compiled returns a term or a check with its lambdas compiled.
func (c *Call) compiled(st parser.Statement) (_ parser.Statement, err error) {
	if !st.Lambdas {
		return st, nil
	}
	st.Term, err = c.Setup.Abstraction.Compile(c.Context, c.Store, st.Term, c.Limits)
	st.Links = slices.Clone(st.Links)
	for i := 0; i < len(st.Links) && err == nil; i++ {
		st.Links[i].Term, err = c.Setup.Abstraction.Compile(c.Context, c.Store, st.Links[i].Term, c.Limits)
	}
	return st, err
}

// usagef returns an error for flags or operands that are wrong whatever the input is.
func usagef(format string, args ...any) error { return report.Failf(report.BadUsage, format, args...) }

// noAnswerf returns an error for work that met a limit which no flag lifts.
func noAnswerf(format string, args ...any) error {
	return report.Failf(report.NoAnswer, format, args...)
}

func clash(a, b string) error { return usagef("%s and %s cannot be used together", a, b) }
