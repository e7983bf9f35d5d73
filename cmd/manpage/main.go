// Manpage prints skiff's man page, made from the same text as its --help.
//
//	go run ./cmd/manpage VERSION DATE
package main

import (
	"fmt"
	"os"

	"skiff/cmd/internal/cli"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: manpage VERSION DATE")
		os.Exit(2)
	}
	if _, err := fmt.Print(manPage(cli.Command(), os.Args[1], os.Args[2])); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
