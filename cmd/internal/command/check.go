package command

import (
	"fmt"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
)

// check answers a statement such as S K K == I.
func check(c *Call, st parser.Statement) error {
	c.Reducer.Limits.Steps = c.Setup.MaxSteps.Or(graphSteps) // under any command, a check runs on the graph machine
	answer, why := c.Reducer.Compare(c.Context, st.Term, st.Right)
	if why != nil && Explain(why).Status != report.NoAnswer {
		return why
	}
	if err := c.Out.Result(Literal(answer.String()), ""); err != nil {
		return err
	}
	if why != nil {
		return &Answered{fmt.Errorf("the check is unknown: %w", why)}
	}
	if answer == rewrite.Different {
		c.Out.Refute("the two sides are different")
	}
	return nil
}
