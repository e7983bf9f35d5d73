package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"skiff/parser"
	"skiff/rewrite"
)

func bindProof(fs *pflag.FlagSet, proof *bool) {
	fs.BoolVar(proof, "proof", false, "print the certificate when a term diverges")
}

// checkProof refuses --proof where the output has no place for a certificate.
func (p *Plan) checkProof(setup Setup) error {
	switch {
	case p.Proof && setup.TSV:
		return usagef("a certificate has many lines, so --proof cannot be used with --tsv; --json has a field for it")
	case p.Proof && !setup.Records && p.To != parser.Plain:
		return clash("--proof", "--to "+p.To.String())
	}
	return nil
}

// certified returns err, once it has shown any certificate that is wanted for it.
func (p *Plan) certified(c *Call, err error) error {
	if !p.Proof {
		return err
	}
	divergence, ok := errors.AsType[*rewrite.Divergence](err)
	if !ok {
		return err
	}
	text, failure := c.Reducer.Certificate(c.Context, divergence)
	switch {
	case failure != nil:
		return fmt.Errorf("the term diverges, but the search for its certificate is %w", failure)
	case text == "":
		c.Out.Note("certificate", "no certificate was found, so the message is all the proof there is")
	case c.Setup.Records:
		c.Record.Common().Proof = text
	default:
		_, failure = io.WriteString(c.Out, text)
	}
	return cmp.Or(failure, err)
}
