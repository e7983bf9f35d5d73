package session

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skiff/flatten/tower"
)

// A record is a result for --json and --tsv. Sizes are strings, since they
// outgrow 64 bits.
type record struct {
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Input   string `json:"input,omitzero"`
	Status  string `json:"status"`
	Result  string `json:"result,omitzero"`
	Message string `json:"message,omitzero"`

	Steps  json.Number       `json:"steps,omitzero"`
	Size   string            `json:"size,omitzero"`
	Peak   string            `json:"peak,omitzero"`
	Counts map[string]uint64 `json:"counts,omitzero"`
	Trace  []string          `json:"trace,omitzero"`
	Sizes  []string          `json:"sizes,omitzero"`

	Symbols string          `json:"symbols,omitzero"`
	Nodes   string          `json:"nodes,omitzero"`
	Bits    json.RawMessage `json:"bits,omitzero"` // null unless the term is of S and K alone
	Postfix string          `json:"postfix,omitzero"`
	Compact string          `json:"compact,omitzero"`
	Flatten number          `json:"flatten,omitzero"`

	N int `json:"n,omitzero"`
	number
	Witness string `json:"witness,omitzero"`
}

// A number describes a value that may be too big to write out.
type number struct {
	Exact  string `json:"exact,omitzero"`
	Approx string `json:"approx,omitzero"`
	Digits string `json:"digits,omitzero"`
	Last   string `json:"last,omitzero"`
}

func describe(n tower.Number, exact string) number {
	digits, _ := n.Digits(nil)
	approx, _ := n.Approx(nil)
	last, _ := n.Last(nil)
	return number{exact, approx, digits, last}
}

// record writes r. A failed write stops the job, which reports it.
func (p *page) record(r *record) {
	if p.job.opt.JSON {
		enc := json.NewEncoder(p)
		enc.SetEscapeHTML(false)
		_ = enc.Encode(r)
		return
	}
	var cells []string
	for name := range strings.FieldsSeq(p.job.cmd.columns) {
		cell := r.cell(name)
		if cell != "" && cell != "-e" && strings.ContainsAny(cell[:1], "=+-@") {
			cell = " " + cell // or a spreadsheet would take it for a formula
		}
		cells = append(cells, strings.Map(oneLine, cell))
	}
	p.row(cells)
}

// oneLine keeps a row to a line and a cell to a column, for cut and awk.
func oneLine(r rune) rune {
	if r == '\t' || r == '\n' || r == '\r' {
		return ' '
	}
	return r
}

// heading names the columns of --tsv, unless they are those of the rows above.
func (j *job) heading() {
	if j.opt.TSV && j.out.columns != j.cmd.columns {
		j.out.columns = j.cmd.columns
		j.page.row(strings.Fields(j.cmd.columns))
	}
}

func (p *page) row(cells []string) {
	if p.rows == nil {
		p.rows = csv.NewWriter(p)
		p.rows.Comma = '\t'
	}
	_ = p.rows.Write(cells)
	p.rows.Flush()
}

// cell returns the field that has this name in JSON, as text.
func (r *record) cell(name string) string {
	if part, ok := strings.CutPrefix(name, "flatten."); ok {
		return r.Flatten.cell(part)
	}
	switch name {
	case "file":
		return r.File
	case "line":
		return strconv.Itoa(r.Line)
	case "input":
		return r.Input
	case "status":
		return r.Status
	case "result":
		return r.Result
	case "message":
		return r.Message
	case "steps":
		return string(r.Steps)
	case "size":
		return r.Size
	case "peak":
		return r.Peak
	case "counts":
		return listCounts(r.Counts)
	case "trace":
		return strings.Join(r.Trace, "; ")
	case "sizes":
		return strings.Join(r.Sizes, " ")
	case "symbols":
		return r.Symbols
	case "nodes":
		return r.Nodes
	case "bits":
		return strings.Trim(strings.TrimPrefix(string(r.Bits), "null"), `"`)
	case "postfix":
		return r.Postfix
	case "compact":
		return r.Compact
	case "n":
		return strconv.Itoa(r.N)
	case "witness":
		return r.Witness
	}
	return r.number.cell(name)
}

func (n number) cell(name string) string {
	switch name {
	case "exact":
		return n.Exact
	case "approx":
		return n.Approx
	case "digits":
		return n.Digits
	}
	return n.Last
}

// listCounts returns the steps by rule, as in "K 1, S 2".
func listCounts(counts map[string]uint64) string {
	var list []string
	for _, rule := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, rule+" "+decimal(counts[rule]))
	}
	return strings.Join(list, ", ")
}
