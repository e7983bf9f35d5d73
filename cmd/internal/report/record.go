package report

import (
	"encoding/json"
	"io"
)

// A Record is a result for --json and --tsv: a pointer to a struct that embeds
// Head. The struct's json tags name the fields of both forms. Sizes are
// strings, since they outgrow 64 bits.
//
// In TSV the fields are columns, in their order, with Head's message last.
// These tsv tags change that:
//
//	tsv:"-"          leaves the field out
//	tsv:"term"       says that it holds skiff's language, which must read back
//	tsv:"join=, "    puts that text, and not a space, between a list's items
//	tsv:"* status"   on Head, lists the columns, with * for all the struct's own
type Record interface{ Common() *Head }

// Head holds the fields that every record has. The session fills them in.
type Head struct {
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Input   string `json:"input,omitzero" tsv:"term"`
	Status  string `json:"status"`
	Result  string `json:"result,omitzero" tsv:"term"`
	Message string `json:"message,omitzero"`
	// Proof is the certificate that --proof asks for. TSV has no column for it.
	Proof string `json:"proof,omitzero" tsv:"-"`
}

// Common makes a Record of each struct that embeds Head.
func (h *Head) Common() *Head { return h }

// WriteJSON writes r as a line of JSON.
func WriteJSON(w io.Writer, r Record) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}
