package engine

import "skiff/cmd/internal/session"

// The types in this file cross to the script as JSON. web/protocol.ts has their twins.

// A Request is one piece of work. Exactly one field is set, bar Data.
type Request struct {
	Restore  *Restore    `json:"restore,omitzero"`
	Run      *Input      `json:"run,omitzero"`
	Complete *Input      `json:"complete,omitzero"`
	Step     *Stepping   `json:"step,omitzero"`
	Flatten  *Flattening `json:"flatten,omitzero"`
	// Biggest is how many values of A137181 are wanted.
	Biggest int `json:"biggest,omitzero"`
	// Put names a file, which Data holds, and Remove a file that is to go.
	Put    string `json:"put,omitzero"`
	Remove string `json:"remove,omitzero"`
	// Answer is for the Ask of the request in hand, and has no Done of its own.
	Answer *Answer `json:"answer,omitzero"`

	Data []byte `json:"-"`
}

// A Desk is one of the page's sessions. They share the files, and nothing else.
type Desk string

const (
	Notebook Desk = "notebook" // whose names the views of steps and flat forms also know
	Course   Desk = "course"
)

// Restore replaces the session at a desk by one in a state.
type Restore struct {
	Desk  Desk          `json:"desk"`
	State session.State `json:"state"`
}

// An Input is text that is typed at a desk.
type Input struct {
	Desk Desk   `json:"desk"`
	Text string `json:"text"`
}

// An Answer is a line of text, or the end of the input.
type Answer struct {
	Text string `json:"text"`
	End  bool   `json:"end"`
}

// A Reply is part of what comes of a request. Exactly one field is set, bar Data.
type Reply struct {
	Output []Span `json:"output,omitzero"`
	// Point is where a fault is in the request's text, in UTF-16 units, as the script counts.
	Point *int `json:"point,omitzero"`
	// Steps is how far a long reduction has come.
	Steps uint64 `json:"steps,omitzero"`
	// Ask is a prompt. The work waits for an Answer.
	Ask *string `json:"ask,omitzero"`
	// Wrote names a file that has been written, which Data holds.
	Wrote string `json:"wrote,omitzero"`
	// Notice is a message about the page as a whole.
	Notice string `json:"notice,omitzero"`
	// State is what would bring another engine to where this one is.
	State *Restore `json:"state,omitzero"`

	Completion *Completion `json:"completion,omitzero"`
	Lesson     *Lesson     `json:"lesson,omitzero"`
	Frame      *Frame      `json:"frame,omitzero"`
	Form       *Form       `json:"form,omitzero"`
	Records    []Record    `json:"records,omitzero"`
	// Done is the last reply to each request.
	Done bool `json:"done,omitzero"`

	Data []byte `json:"-"`
}

// A Span is text in one style, which is a class of the style sheet, or none.
type Span struct {
	Text  string `json:"text"`
	Style string `json:"style,omitzero"`
}

// A Completion has the words that could replace the end of a line, which is Prefix.
type Completion struct {
	Prefix string   `json:"prefix"`
	Words  []string `json:"words,omitzero"`
}

// Stepping asks for the term that some moves lead to. It has all the moves
// from the start, so any engine can serve it.
type Stepping struct {
	Text string `json:"text"`
	Beta bool   `json:"beta"`
	// Strategy is the one whose next redexes are to be marked.
	Strategy string `json:"strategy"`
	Moves    []Move `json:"moves"`
}

// A Move is a step by a strategy or, if that is empty, the contraction of one of a Frame's redexes.
type Move struct {
	Strategy string `json:"strategy,omitzero"`
	Redex    int    `json:"redex,omitzero"`
}

// A Frame shows the term that a derivation has reached.
type Frame struct {
	// Steps is how many of the moves could be made.
	Steps int    `json:"steps"`
	Size  string `json:"size"`
	// Pieces are the text of the term, which is cut if it is long.
	Pieces []Piece `json:"pieces"`
	// Redexes are the first of the term's, and More says that it has others.
	Redexes []Redex `json:"redexes,omitzero"`
	More    bool    `json:"more,omitzero"`
	// Next is the rule of the strategy's next step. It is empty if there is none.
	Next string `json:"next,omitzero"`
	// Tree is an SVG, in which data-redex is an index into Redexes.
	Tree string `json:"tree"`
	// Lines are the latest terms of the derivation, up to this one.
	Lines []Line `json:"lines"`
	// Strategies are the names that a request may give.
	Strategies []string `json:"strategies"`
}

// A Piece is plain text, or the start of the redex that has the index Open, or the end of a redex.
type Piece struct {
	Text  string `json:"text,omitzero"`
	Open  *int   `json:"open,omitzero"`
	Close bool   `json:"close,omitzero"`
}

// A Redex is one that may be picked.
type Redex struct {
	Text string `json:"text"`
	Rule string `json:"rule"`
	// Next says that the strategy would contract it.
	Next bool `json:"next,omitzero"`
}

// A Line is a term of a derivation, with the rules that led to it.
type Line struct {
	Step  int    `json:"step"`
	Text  string `json:"text"`
	Rules string `json:"rules,omitzero"`
}

// Flattening asks for each Form of a term.
type Flattening struct {
	Text string `json:"text"`
	// Search asks for the shrunk form, which may take seconds, and not just for a bound on its size.
	Search bool `json:"search"`
}

// A Form is a term as it is given, or under one flattener.
type Form struct {
	// Name is "term", or the command that writes this form.
	Name string `json:"name"`
	// Size is exact or approximate, and short. It is empty if there is no such form.
	Size string `json:"size,omitzero"`
	// Bound says that the search, which is yet to be made, may find a shorter form.
	Bound bool `json:"bound,omitzero"`
	// Log is the size's logarithm to base ten, or a large number if that has no float.
	Log float64 `json:"log"`
	// Text is the start of the form.
	Text string `json:"text,omitzero"`
	// Note says why there is no such form, or that it is the shortest.
	Note string `json:"note,omitzero"`
	// Derivation has the first lines that lead to an R and F form, and Cut says that there are more.
	Derivation []string `json:"derivation,omitzero"`
	Cut        bool     `json:"cut,omitzero"`
}

// A Record is a value of A137181, as biggest --json writes it.
type Record struct {
	N       int    `json:"n"`
	Exact   string `json:"exact"`
	Digits  string `json:"digits,omitzero"`
	Witness string `json:"witness"`
}

// A Lesson is where the course is. It has no exercises if no sheet is open.
type Lesson struct {
	Sheet     string     `json:"sheet,omitzero"`
	Exercises []Exercise `json:"exercises,omitzero"`

	// The rest is about the exercise in hand, whose index is At.
	At     int      `json:"at"`
	Intro  []string `json:"intro,omitzero"`
	Text   []string `json:"text,omitzero"`
	Givens []string `json:"givens,omitzero"`
	Demand string   `json:"demand,omitzero"`
	Checks []string `json:"checks,omitzero"`
	Hints  []string `json:"hints,omitzero"`
}

// An Exercise has the size of the best answer so far, or 0.
type Exercise struct {
	Name   string `json:"name"`
	Solved uint64 `json:"solved"`
}
