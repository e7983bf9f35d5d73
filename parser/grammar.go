package parser

// The grammar, and below it the table of its tokens.
//
// Terms nest too deeply for a grammar that recurses, so a term is a token here.
// It holds plain words and brackets, lambdas and lets, and reader.nest joins
// those on an explicit stack. ask.go says how the productions are applied.
type (
	// Each int is the index of a token.
	statementSyntax struct {
		Definition *definitionSyntax `parser:"  @@"`
		Chain      *chainSyntax      `parser:"| @@"`
	}
	// T x y = y x, or T[x_][y_] -> y[x].
	definitionSyntax struct {
		Left int `parser:"( (Def | Let)? @Words Define | @Pattern (Define | Arrow) )"`
		Body int `parser:"@(Words | Pattern | Term) (?= EOF)"`
	}
	// A term, with any links that make it a check. The first line of a
	// derivation may hold a lone =.
	chainSyntax struct {
		First int   `parser:"@(Words | Pattern | Term)"`
		Links []int `parser:"( @Define (Words | Pattern | Term) (?= Step) )? ( @(Equals | Arrow | Step) (Words | Pattern | Term) )*"`
	}

	// What a term may hold, besides words and brackets.
	nestedSyntax struct {
		Lambda *lambdaSyntax `parser:"  @@"`
		Let    *letSyntax    `parser:"| @@"`
	}
	// \x y. M, the \x of \x\y. M, or [x,y] M.
	lambdaSyntax struct {
		Dotted    bool `parser:"(  @Lambda Variables (Dot | To)"`
		Undotted  bool `parser:" | @Lambda Name (BeforeLambda | InLamFile)"`
		Bracketed bool `parser:" | @Open Variables Close (Dot | To)? ) Term"`
	}
	// let f x = a; g = b in M
	letSyntax struct {
		First bindingSyntax   `parser:"(Let | Letrec) Rec? @@"`
		More  []bindingSyntax `parser:"( (Semicolon | NewLine) @@ )* Semicolon? In Term"`
	}
	bindingSyntax struct {
		Head bool `parser:"@Head Define Term"`
	}
)

type tokenKind uint8

const (
	noToken tokenKind = iota
	lambdaToken
	dotToken
	toToken
	openToken
	closeToken
	letToken
	letrecToken
	recToken
	semicolonToken
	inToken
	defToken
	defineToken
	variablesToken
	nameToken
	headToken
	beforeLambdaToken
	inLamFileToken
	newLineToken
	equalsToken
	arrowToken
	stepToken
	wordsToken
	patternToken
	termToken
)

// tokenTable gives the grammar's name for each kind of token, and its
// spellings if it has a fixed few. Where two kinds fit, the earlier is tried first.
var tokenTable = [...]struct {
	name      string
	spellings []string
}{
	lambdaToken:    {"Lambda", []string{`\`, "λ*", "λ"}},
	dotToken:       {"Dot", []string{"."}},
	toToken:        {"To", []string{"->", "→"}},
	openToken:      {"Open", []string{"["}},
	closeToken:     {"Close", []string{"]"}},
	letToken:       {"Let", []string{"let"}},
	letrecToken:    {"Letrec", []string{"letrec"}},
	recToken:       {"Rec", []string{"rec"}},
	semicolonToken: {"Semicolon", []string{";"}},
	inToken:        {"In", []string{"in"}},
	defToken:       {"Def", []string{"def"}},

	defineToken: {name: "Define"}, // these three are spelt in signs
	equalsToken: {name: "Equals"},
	arrowToken:  {name: "Arrow"},
	stepToken:   {name: "Step"}, // one of those that starts a further line

	nameToken:      {name: "Name"},      // x
	wordsToken:     {name: "Words"},     // one name or more
	variablesToken: {name: "Variables"}, // those, with commas or without
	headToken:      {name: "Head"},      // those, on one line and with no let or in
	patternToken:   {name: "Pattern"},   // a name and Wolfram's blanks: T[x_][y_]
	termToken:      {name: "Term"},      // any other term

	// These take up no text, and only say where they are.
	beforeLambdaToken: {name: "BeforeLambda"},
	inLamFileToken:    {name: "InLamFile"},
	newLineToken:      {name: "NewLine"},
}

// signs part the terms of a statement. A subscript, as in →β, needs a space after it.
var signs = [...]struct {
	kind                  tokenKind
	spellings, subscripts []string
}{
	{equalsToken, []string{"=="}, nil},
	{defineToken, []string{"=", ":=", "≡", ":>"}, []string{"βη ", "β "}},
	{arrowToken, []string{"→", "->", "↠", "⟶"}, []string{"βη ", "β ", "* "}},
	{arrowToken, []string{"▷", "⊳"}, []string{"βη ", "β ", "w ", "1w "}},
}
