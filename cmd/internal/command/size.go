package command

import (
	"encoding/json"
	"math/big"
	"strconv"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/report"
	"skiff/flatten/tower"
	"skiff/postfix"
	"skiff/term"
)

func sizeCommand() *Command {
	return &Command{
		Name:  "size",
		Short: "Count each term's symbols, and those of its flat forms",
		Long: `Size gives a term's symbols, its distinct subterms (nodes), its bits in binary
combinatory logic if it is of S and K alone, and its symbols under each flattener.
It builds no flat form, so it answers at once, and exactly, for any term.`,
		Examples: []Example{{"", "S (K S) K"}, {"", "X (X X) (X (X X) (X (X (X X))))"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &sizeOptions{}
			o.expand.bind(fs)
			return o
		},
		Record: &sizeRecord{},
		Plots:  "the three flatteners side by side",
	}
}

type sizeOptions struct{ expand expansion }

type sizeRecord struct {
	report.Head `tsv:"file line input status * message"`
	Symbols     string `json:"symbols,omitzero"`
	Nodes       string `json:"nodes,omitzero"`
	Bits        *bits  `json:"bits,omitzero"`
	Postfix     string `json:"postfix,omitzero"`
	Compact     string `json:"compact,omitzero"`
	Flatten     number `json:"flatten,omitzero"`
}

// bits is a term's length in binary combinatory logic. Unless the term is of S
// and K alone it is empty, which is null in JSON.
type bits string

func (b bits) MarshalJSON() ([]byte, error) {
	if b == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(b))
}

func (o *sizeOptions) Plan(Setup) (Plan, error) { return Plan{Each: o.size, MaxSteps: graphSteps}, nil }

func (o *sizeOptions) size(c *Call, t term.Term) error {
	t, err := o.expand.apply(c, t)
	if err != nil {
		return err
	}
	flat, err := flatSize(c, t)
	if err != nil {
		return err
	}
	r := c.Record.(*sizeRecord)
	if err := r.measure(c, t, flat); err != nil {
		*r = sizeRecord{}
		return err
	}
	if c.Setup.Plot {
		plotFlatteners(c, t, flat)
	}
	comment, err := magnitude(c, flat)
	if err != nil {
		return err
	}
	inBits := "-"
	if *r.Bits != "" {
		inBits = string(*r.Bits)
	}
	line := "symbols " + r.Symbols + "  nodes " + r.Nodes + "  bits " + inBits +
		"  flatten " + r.Flatten.Exact + "  postfix " + r.Postfix + "  compact " + r.Compact
	return c.Out.Result(Literal(line), comment)
}

func (r *sizeRecord) measure(c *Call, t term.Term, flat tower.Number) error {
	nodes, onlySK := 0, true
	for node := range c.Store.Nodes(t) {
		nodes++
		onlySK = onlySK && (node == term.S || node == term.K || !c.Store.IsSymbol(node))
	}
	r.Nodes = strconv.Itoa(nodes)

	// Postfix code has 3n + 1 symbols. BCL has two bits for each of the n
	// symbols, and one for each of the n - 1 applications.
	var inBits string
	if n := c.Store.Size(t); n < 1<<60 {
		r.Symbols, r.Postfix, inBits = report.Decimal(n), report.Decimal(3*n+1), report.Decimal(3*n-1)
		r.Compact = report.Decimal(postfix.CompactLength(c.Store, t))
	} else {
		n, err := c.Store.ExactSizeWithin(c.Meter, t)
		if err != nil {
			return err
		}
		compact, err := postfix.ExactCompactLength(c.Meter, c.Store, t)
		if err != nil {
			return err
		}
		r.Symbols, r.Postfix, inBits = n.String(), thricePlus(n, 1), thricePlus(n, -1)
		r.Compact = compact.String()
	}
	r.Bits = new(bits)
	if onlySK {
		*r.Bits = bits(inBits)
	}

	exact, err := flat.Append(c.Meter, make([]byte, 0, 256))
	r.Flatten.Exact = string(exact)
	if err == nil && c.Setup.Records {
		r.Flatten, err = describe(c, flat, r.Flatten.Exact)
	}
	return err
}

func thricePlus(n *big.Int, offset int64) string {
	thrice := new(big.Int).Mul(n, big.NewInt(3))
	return thrice.Add(thrice, big.NewInt(offset)).String()
}

func plotFlatteners(c *Call, t term.Term, flat tower.Number) {
	name := c.Store.Brief(t)
	stack := chart.Value{Top: float64(postfix.Length(c.Store, t))}
	compact := chart.Value{Top: float64(postfix.CompactLength(c.Store, t))}
	rules := towerValue(flat)
	c.Out.Plot(func(p *Plot) {
		if len(p.Chart.Groups) == MaxPlotted {
			p.Crowded = true
			return
		}
		p.label("Size of the flat form", "", "symbols")
		p.Chart.Groups = append(p.Chart.Groups, name)
		p.add("flatten", 0, rules)
		p.add("postfix", 0, stack)
		p.add("postfix --compact", 0, compact)
	})
}
