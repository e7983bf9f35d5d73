package command

import (
	"skiff/flatten/tower"
)

// A number is the fields of a record for a value that may be too big to write out.
type number struct {
	Exact  string `json:"exact,omitzero"`
	Approx string `json:"approx,omitzero"`
	Digits string `json:"digits,omitzero"`
	Last   string `json:"last,omitzero"`
}

// describe returns the fields for n, of which the caller has the first.
func describe(c *Call, n tower.Number, exact string) (number, error) {
	approx, err := n.Approx(c.Meter)
	if err != nil {
		return number{}, err
	}
	digits, err := n.Digits(c.Meter)
	if err != nil {
		return number{}, err
	}
	last, err := n.Last(c.Meter)
	return number{exact, approx, digits, last}, err
}

// magnitude returns a comment that gives a person a feel for a number too big
// for decimal. It returns "" for any other number or reader.
func magnitude(c *Call, n tower.Number) (string, error) {
	if !c.Out.Audience().Person || c.Setup.Records {
		return "", nil
	}
	if _, ok := n.Decimal(tower.MaxDigits); ok {
		return "", nil
	}
	d, err := describe(c, n, "")
	return "# about " + d.Approx + ", ends in " + d.Last, err
}
