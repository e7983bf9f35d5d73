package report

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
)

// A Table writes the records of one type as tab-separated values. A cell is
// never quoted, so that cut and awk get its text.
type Table struct{ columns []column }

type column struct {
	name     string
	index    []int // as for reflect.Value.FieldByIndex
	omitZero bool
	isTerm   bool
	join     string
}

// NewTable returns the table for records of r's type.
func NewTable(r Record) *Table {
	t := reflect.TypeOf(r).Elem()
	head, _ := t.FieldByName("Head")
	all := columnsOf(t, "", nil)
	var columns []column
	for name := range strings.FieldsSeq(cmp.Or(head.Tag.Get("tsv"), "file line input status result * message")) {
		for _, c := range all {
			if name == c.name || name == "*" && c.index[0] != head.Index[0] {
				columns = append(columns, c)
			}
		}
	}
	return &Table{columns}
}

func columnsOf(t reflect.Type, prefix string, index []int) []column {
	var columns []column
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		tag := field.Tag.Get("tsv")
		at := slices.Concat(index, field.Index)
		switch {
		case tag == "-" || name == "" && !field.Anonymous:
		case field.Anonymous:
			columns = append(columns, columnsOf(field.Type, prefix, at)...)
		case field.Type.Kind() == reflect.Struct:
			columns = append(columns, columnsOf(field.Type, prefix+name+".", at)...)
		default:
			_, join, _ := strings.Cut(tag, "join=")
			columns = append(columns, column{prefix + name, at, options != "", tag == "term", cmp.Or(join, " ")})
		}
	}
	return columns
}

// Heading returns the line that names the columns.
func (t *Table) Heading() string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return strings.Join(names, "\t") + "\n"
}

// Write writes r as a row.
func (t *Table) Write(w io.Writer, r Record) error {
	record := reflect.ValueOf(r).Elem()
	var row []byte
	for _, c := range t.columns {
		if value := record.FieldByIndex(c.index); !c.omitZero || !value.IsZero() {
			row = append(row, c.defuse(Safe(strings.Map(oneLine, c.text(value))))...)
		}
		row = append(row, '\t')
	}
	row[len(row)-1] = '\n'
	_, err := w.Write(row)
	return err
}

func (c column) text(value reflect.Value) string {
	var items []string
	switch value.Kind() {
	case reflect.Invalid: // what a nil pointer points to
	case reflect.String:
		return value.String()
	case reflect.Pointer:
		return c.text(value.Elem())
	case reflect.Slice:
		for _, item := range value.Seq2() {
			items = append(items, c.text(item))
		}
	case reflect.Map:
		for key, item := range value.Seq2() {
			items = append(items, c.text(key)+" "+c.text(item))
		}
		slices.Sort(items)
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(items, c.join)
}

// oneLine keeps a row to a line and a cell to a column.
func oneLine(r rune) rune {
	if r == '\t' || r == '\n' || r == '\r' {
		return ' '
	}
	return r
}

// defuse keeps a spreadsheet from taking a cell for a formula, or for quoted
// text that may hold one. A space in front does that, but would make a term
// an indented line, so a term gets brackets round its first name.
func (c column) defuse(cell string) string {
	if cell == "" || cell == "-e" || !strings.ContainsAny(cell[:1], `=+-@"`) {
		return cell
	}
	end := 0
	switch {
	case !c.isTerm:
	case cell[0] == '@':
		end = strings.IndexAny(cell+" ", " ()[]=")
	case cell[0] == '"':
		end = strings.IndexByte(cell[1:], '"') + 2
	}
	switch {
	case end < 2:
		return " " + cell
	case strings.Contains(cell, " = ") && !strings.Contains(cell, "let "):
		return "let " + cell // the name of a definition takes no brackets
	}
	return "(" + cell[:end] + ")" + cell[end:]
}
