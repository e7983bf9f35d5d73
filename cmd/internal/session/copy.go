package session

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/parser"
	"skiff/rewrite"
)

// The output of a source-to-source command is a skiff file that means what
// the input meant. The command rewrites the terms, and this file copies the rest.

// A copier is what a job must remember to do that.
type copier struct {
	// stated is what the output has so far told its reader to set.
	stated reading
	// barred, if set, is why no further input may be added to the output.
	barred error
	spelt  speltNames
}

// A reading is the settings that decide what a text means. Its zero is the default.
type reading struct {
	names       parser.Names
	abstraction rewrite.Abstraction
}

func decidesReading(flag string) bool { return flag == "names" || flag == "abstraction" }

func setsMoreThanReading(args []string) bool {
	flag, _ := splitSetting(args)
	return flag != "" && !decidesReading(flag)
}

// restate notes that a :set line for flag, which led to inv, is being copied.
func (c *copier) restate(flag string, inv *invocation) {
	switch flag {
	case "names":
		c.stated.names = inv.setup.Names
	case "abstraction":
		c.stated.abstraction = inv.setup.Abstraction
	}
}

// declare has the output set what its reader needs, to read copied or loaded
// text as the job has. What skiff spells itself needs nothing.
func (j *job) declare() {
	now := reading{j.inv.setup.Names, j.inv.setup.Abstraction}
	if now.names != j.copier.stated.names {
		j.copyLine(j.page, ":set names "+now.names.String())
	}
	if now.abstraction != j.copier.stated.abstraction {
		j.copyLine(j.page, ":set abstraction "+now.abstraction.String())
	}
	j.copier.stated = now
}

// copies reports whether the output takes the lines that have no result.
func (j *job) copies() bool {
	return j.inv.plan.KeepsSource() && !j.inv.setup.Records && j.parent == nil
}

func (j *job) copyLine(page *batch.Page, line string) {
	if j.copies() {
		_, _ = io.WriteString(page, j.inv.plan.Aside(line)+"\n") // a failed write stops the job
	}
}

// copyLoad has the output load the file that --load names.
func (j *job) copyLoad(path string) error {
	if !j.copies() {
		return nil
	}
	word, err := j.spellPath(path)
	if err == nil {
		j.declare()
		j.copyLine(j.page, ":load "+word)
	}
	return err
}

// copyColonLine copies a line of in, which calls to, so that it means the same in the output.
func (j *job) copyColonLine(in *input, to target, src parser.Source) error {
	if !j.copies() {
		return nil
	}
	line, err := j.respellPaths(in, to, src.Text)
	if err != nil {
		return err
	}
	name := nextWord(line, 0)
	if from := j.inv.setup.From.Value; to.command != nil && to.command.Takes == command.Terms && from != parser.Plain {
		line = name.text + " --from " + from.String() + line[name.end:]
	}
	d := to.directive
	endsWithFile := d != nil && d.endsWithFile != nil && d.endsWithFile(splitWords(line[name.end:]))
	if endsWithFile {
		if in.origin == fromFile && j.copier.barred == nil {
			j.copier.barred = fmt.Errorf("%q ends with %s, but in the output it would reach the next input; give that a command of its own", src.Text, in.name)
		}
	}
	if to.command != nil || !to.directive.changesMeaning || endsWithFile {
		j.respell() // the line may use the definitions, or be the last that is read
	}
	if to.command != nil || to.directive.readsText {
		j.declare()
	}
	j.copyLine(j.page, strings.TrimRight(line+"  "+src.Comment, " "))
	return nil
}

// respellPaths returns a colon line of in with each file that it reads named as the output must name it.
func (j *job) respellPaths(in *input, to target, line string) (string, error) {
	flags := newFlagSet()
	takesFiles := to.directive != nil && to.directive.readsFile
	if to.command != nil {
		flags = colonFlags(to.command)
		takesFiles = to.command.Takes == command.Programs || to.command.Takes == command.Files
	}
	previous := nextWord(line, 0)
	var copied strings.Builder
	copied.WriteString(line[:previous.end])
	for w := nextWord(line, previous.end); w.start < len(line); previous, w = w, nextWord(line, w.end) {
		copied.WriteString(line[previous.end:w.start])
		path, joined := strings.CutPrefix(w.text, "--load=")
		isOperand := !strings.HasPrefix(w.text, "-") && !needsValue(flags, previous.text)
		if !joined && previous.text != "--load" && !(takesFiles && isOperand) {
			copied.WriteString(line[w.start:w.end])
			continue
		}
		word, err := j.spellPath(j.resolve(in, path))
		if err != nil {
			return "", err
		}
		if strings.HasPrefix(path, "~/") {
			word = quoteWord(path)
		}
		if joined {
			word = "--load " + word
		}
		copied.WriteString(word)
	}
	return copied.String(), nil
}

// spellPath returns the word by which the output names the file at path.
func (j *job) spellPath(path string) (string, error) {
	path = filepath.ToSlash(files.Relative(j.session.host.Files, j.inv.request.output, path))
	if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if strings.ContainsAny(path, "\"\r\n") {
		return "", fmt.Errorf("the output cannot name %s, since its path has a quotation mark or a line break", path)
	}
	return quoteWord(path), nil
}

func quoteWord(path string) string {
	if strings.ContainsAny(path, " \t;#()=[]") {
		return `"` + path + `"`
	}
	return path
}
