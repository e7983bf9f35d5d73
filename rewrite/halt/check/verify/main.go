// Verify checks the certificates on its standard input, as skiff --proof prints
// them, and shows the claim, the term and the rules of each.
// It exits with 1 unless there is at least one, and all of them hold.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"strings"

	"skiff/rewrite/halt/check"
)

func main() {
	log.SetFlags(0)
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	certificates := check.Find(string(text))
	if len(certificates) == 0 {
		log.Fatal("there is no certificate")
	}
	for i, certificate := range certificates {
		if err := check.Verify(certificate); err != nil {
			log.Fatalf("certificate %d: %v", i+1, err)
		}
		fmt.Printf("certificate %d holds:\n", i+1)
		for _, line := range check.Statement(certificate) {
			if strings.ContainsFunc(line, func(r rune) bool { return !strconv.IsPrint(r) }) {
				line = strconv.Quote(line) // so that it cannot act on a terminal
			}
			fmt.Println("  " + line)
		}
	}
}
