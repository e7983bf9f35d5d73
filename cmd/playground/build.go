package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/evanw/esbuild/pkg/api"
)

// parts are what web/page.html is filled with. Each is safe as it stands within its element.
type parts struct {
	Policy, Style, Script, Program string
}

func build() ([]byte, error) {
	root, err := goTool(nil, "list", "-f", "{{.Dir}}", "skiff/cmd/playground")
	if err != nil {
		return nil, err
	}
	web := filepath.Join(root, "web")

	var p parts
	p.Style, err = bundle(api.BuildOptions{EntryPoints: []string{filepath.Join(web, "style.css")}})
	if err != nil {
		return nil, err
	}
	p.Script, err = script(web)
	if err != nil {
		return nil, err
	}
	wasm, err := compile()
	if err != nil {
		return nil, err
	}
	p.Program = pack(wasm)
	p.Policy = policy(p)

	layout, err := template.ParseFiles(filepath.Join(web, "page.html"))
	if err != nil {
		return nil, err
	}
	page := bytes.NewBufferString("\uFEFF") // with this mark it is UTF-8, whatever a server says
	err = layout.Execute(page, p)
	return page.Bytes(), err
}

// goTool runs the go command, with more in its environment, and returns its output.
func goTool(env []string, args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(complaints.String()))
	}
	return strings.TrimSpace(string(out)), nil
}

// compile returns the engine as WebAssembly.
func compile() ([]byte, error) {
	dir, err := os.MkdirTemp("", "skiff-playground")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "skiff.wasm")
	_, err = goTool([]string{"GOOS=js", "GOARCH=wasm"},
		"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "skiff/cmd/playground/wasm")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// pack returns data in gzip, with seven bits to a character, which is an eighth
// smaller than base64. web/unpack.ts undoes it.
func pack(data []byte) string {
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	_, _ = compressor.Write(data) // a buffer takes all
	_ = compressor.Close()

	var text strings.Builder
	put := func(bits uint) {
		r := rune(bits & 0x7f)
		if r == 0 || r == '\r' || r == '<' { // HTML changes the first two, and the last could end the element
			r += 0x80
		}
		text.WriteRune(r)
	}
	var held, count uint
	for _, b := range compressed.Bytes() {
		held, count = held<<8|uint(b), count+8
		for count >= 7 {
			count -= 7
			put(held >> count)
		}
	}
	if count > 0 {
		put(held << (7 - count))
	}
	return text.String()
}

// script returns the page's script, which holds the worker's as a string.
func script(web string) (string, error) {
	goRoot, err := goTool(nil, "env", "GOROOT")
	if err != nil {
		return "", err
	}
	worker, err := bundle(api.BuildOptions{
		EntryPoints: []string{filepath.Join(web, "worker.ts")},
		Inject:      []string{filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js")}, // it must match the compiler
	})
	if err != nil {
		return "", err
	}
	quoted, err := json.Marshal(worker)
	if err != nil {
		return "", err
	}
	return bundle(api.BuildOptions{
		EntryPoints: []string{filepath.Join(web, "main.ts")},
		Define:      map[string]string{"WORKER_SCRIPT": string(quoted)},
	})
}

// bundle returns an entry point with all that it imports. In a script esbuild
// escapes </script, and in a style sheet </style.
func bundle(options api.BuildOptions) (string, error) {
	options.Bundle = true
	options.Format = api.FormatIIFE
	options.Engines = []api.Engine{
		{Name: api.EngineChrome, Version: "111"},
		{Name: api.EngineFirefox, Version: "114"},
		{Name: api.EngineSafari, Version: "16.4"},
	}
	options.MinifyWhitespace, options.MinifySyntax, options.MinifyIdentifiers = true, true, true
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return "", errors.New(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	return string(result.OutputFiles[0].Contents), nil
}

// policy returns a Content-Security-Policy that allows the page's own script
// and styles, and no use of the network. The worker inherits it.
func policy(p parts) string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return strings.Join([]string{
		"default-src 'none'",
		"script-src " + hash(p.Script) + " 'wasm-unsafe-eval'",
		"style-src " + hash(p.Style),
		"worker-src blob:",
		"img-src data:",
		"base-uri 'none'",
		"form-action 'none'",
	}, "; ")
}
