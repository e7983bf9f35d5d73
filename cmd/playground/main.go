// Command playground builds skiff's page: one HTML file that holds its script,
// its styles and the whole program. Run it from within a clone.
//
//	go run ./cmd/playground -o skiff.html
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"skiff/cmd/internal/files"
)

func main() {
	path := flag.String("o", "skiff.html", "write the page to `FILE`")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "playground takes no arguments; name the file with -o")
		os.Exit(2)
	}
	if err := files.NewGuard(files.OS{}).Write(context.Background(), *path, files.Results, write); err != nil {
		fmt.Fprintln(os.Stderr, "playground:", err)
		os.Exit(1)
	}
}

func write(w io.Writer) error {
	page, err := build()
	if err != nil {
		return err
	}
	_, err = w.Write(page)
	return err
}
