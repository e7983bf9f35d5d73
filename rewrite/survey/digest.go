package survey

import (
	"fmt"
	"hash/fnv"
	"slices"

	"skiff/term"
)

// Digest identifies the rules of the basis, and all that they use. Shards belong
// together only if they have the same one, since a name may be defined otherwise
// on another machine.
func (sv Survey) Digest() uint64 {
	hash := fnv.New64a()
	symbols := slices.Clone(sv.Basis)
	number := map[term.Symbol]int{}
	for i, sym := range symbols {
		number[sym] = i
	}
	for i := 0; i < len(symbols); i++ {
		rule, ok := sv.Rules.Rule(symbols[i])
		if !ok { // a numeral, or inert
			fmt.Fprintf(hash, "%q\n", symbols[i].Name)
			continue
		}
		var constants []int
		for _, sym := range rule.Body.Symbols[rule.Arity:] {
			if _, known := number[sym]; !known {
				number[sym] = len(symbols)
				symbols = append(symbols, sym)
			}
			constants = append(constants, number[sym])
		}
		fmt.Fprintln(hash, rule.Arity, constants, rule.Body.Apps, rule.Body.Root)
	}
	return hash.Sum64()
}
