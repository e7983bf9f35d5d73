package course

import (
	"context"
	_ "embed"
	"strings"

	"skiff/term/limit"
)

// BuiltinName is the name of the course that comes with skiff.
const BuiltinName = "course"

//go:embed course.ski
var builtinText string

// Builtin reads the course that comes with skiff.
func Builtin(ctx context.Context) (*Sheet, error) {
	return ReadSheet(ctx, BuiltinName, strings.NewReader(builtinText), limit.Set{})
}
