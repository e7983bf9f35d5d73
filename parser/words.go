package parser

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"skiff/term"
	"skiff/term/limit"
)

// A lexicon holds the word rules, and the names that they depend on. The
// reader and the writer share it, so that what is written reads back.
type lexicon struct {
	scope   Scope
	names   Names
	head    string         // the name that is being defined
	bound   map[string]int // how many binders in force hold each name
	longest int            // bytes in the longest name ever bound
	long    int            // how many of those in force have several letters
	trial   bool           // the variables are only supposed, so no word is in doubt on their account

	asked, known uint32 // a bit for each of A to Z: what scope said of it
}

// A reading is what the rules make of a word.
type reading uint8

const (
	asPieces  reading = iota // split, for certain
	asName                   // one symbol, as its term is spaced
	asGuess                  // split, as its term is tight
	ambiguous                // an error
)

// settled reports whether word is one symbol wherever it stands.
func (x *lexicon) settled(word string) bool {
	return x.names == Words || !splittable(word) || x.isBound(word) || x.defined(word)
}

// read applies the word rules to a word that is not settled, by the layout of its term.
func (x *lexicon) read(word string, layout spacing, afterBracket bool) reading {
	if x.names != Auto {
		return asPieces
	}
	rest, capitals := x.pastKnown(word)
	switch {
	case rest == "":
		return asPieces
	case layout == tight, layout == oneWord && x.capital(word[:pieceEnd(word)]):
		if rest != word || afterBracket || twoPieces(word) {
			return asGuess
		}
		return ambiguous
	case capitals && pieceEnd(rest) == len(rest) && unicode.IsLower(firstRune(rest)) && !isIfOrId(word):
		return asPieces
	}
	return asName
}

// isIfOrId reports whether word is one of the two common names that are a built-in and a letter.
func isIfOrId(word string) bool { return word == "If" || word == "Id" }

// spellsVariables reports whether word is no variable, though each of its pieces is.
func (x *lexicon) spellsVariables(word string) bool {
	if len(x.bound) == 0 || x.names != Auto || !splittable(word) || x.isBound(word) {
		return false
	}
	for piece := range pieces(word) {
		if !x.isBound(piece) {
			return false
		}
	}
	return true
}

// pastKnown returns what follows the known capitals and bound variables that
// start word, and whether those were all capitals.
func (x *lexicon) pastKnown(word string) (rest string, capitals bool) {
	rest, capitals = word, true
	for rest != "" {
		piece := rest[:pieceEnd(rest)]
		if !x.capital(piece) {
			if !x.isBound(piece) {
				break
			}
			capitals = false
		}
		rest = rest[len(piece):]
	}
	return rest, capitals
}

// holdsVariable reports whether a piece of word is bound, so that
// readWithVariable applies, and not read.
func (x *lexicon) holdsVariable(word string) bool {
	if len(x.bound) == 0 || x.names != Auto {
		return false
	}
	for piece := range pieces(word) {
		if x.isBound(piece) {
			return true
		}
	}
	return false
}

// readWithVariable applies the word rules to a word that holds a variable.
// Here a wrong guess would change what a lambda binds, so there are none.
func (x *lexicon) readWithVariable(word string, at surroundings) reading {
	rest, _ := x.pastKnown(word)
	first := word[:pieceEnd(word)]
	shape := shapeOf(word)
	capital := x.capital(first)
	if capital && shape != wordLike {
		shape = usualLetters // as in Kxa
	}
	sure, how := true, asPieces
	switch {
	case isIfOrId(word) && !at.touches && !at.bracketed:
		sure = false
	case rest == "" && at.besideSpace():
		sure = shape == unclear || shape == usualLetters && (capital || isOnlyLetters(word))
	case rest == "":
		sure = shape < wordLike || at.tight || at.touches
	case at.besideSpace():
		sure, how = shape >= pronounceable, asName
	case shape == wordLike:
		sure, how = !at.touches && !at.bracketed && !at.tight && !x.mostlyVariables(word), asName
	case capital:
	case x.long > 0:
		sure = false
	case shape == usualLetters:
		sure = isOnlyLetters(word) || at.tight || at.touches || at.bracketed
	default:
		sure = shape == unclear && (at.tight || at.bracketed)
	}
	if !sure {
		return ambiguous
	}
	return how
}

// readLetters applies the word rules to a word of the usual letters that holds
// no variable, and stands in a lambda with no space beside it. That may be a
// lambda from a book in a spaced term, as in (λx.x(yz)) a.
func (x *lexicon) readLetters(word string, at surroundings) reading {
	wholeBody := !at.touches && !at.bracketed
	switch {
	case wholeBody && !at.tight && !isOnlyLetters(word):
		return asName
	case x.long > 0:
		return ambiguous
	case !wholeBody, isCustomary(word), at.tight && isOnlyLetters(word):
		return asPieces
	}
	return ambiguous
}

// mostlyVariables reports whether half the pieces of word are bound, or more.
func (x *lexicon) mostlyVariables(word string) bool {
	lead := 0
	for piece := range pieces(word) {
		if x.isBound(piece) {
			lead++
		} else {
			lead--
		}
	}
	return lead >= 0
}

// doubtful reports whether the other reading of word is likely enough for a note.
func (x *lexicon) doubtful(word string, how reading, layout spacing) bool {
	switch how {
	case asName:
		return layout == oneWord || twoPieces(word) || x.capital(word[:pieceEnd(word)])
	case asGuess:
		lower := 0
		for _, r := range word {
			if unicode.IsLower(r) {
				lower++
			}
		}
		return lower >= 3
	}
	return false
}

// cutThrough returns a long name that splitting word would cut through, if any.
func (x *lexicon) cutThrough(word string, meter *limit.Meter) (string, error) {
	if x.names != Auto || twoPieces(word) {
		return "", nil
	}
	// Parts of the word are looked up, to a length. Longer names are searched for.
	const short = 24
	longest, run := max(x.scope.Longest(), x.longest, len(x.head)), 0
	for end := 0; end < len(word); {
		// Try the names that end with this piece. Those within the run of
		// known capitals that ends here do not count.
		last := word[end : end+pieceEnd(word[end:])]
		run += len(last)
		if !x.capital(last) {
			run = 0
		}
		end += len(last)
		for start := max(end-min(longest, short), 0); start < end-max(run, len(last)); start++ {
			if name := word[start:end]; len(name) < len(word) && (x.isBound(name) || x.defined(name)) && ofPieces(name) {
				return name, nil
			}
		}
		if err := meter.Spend(min(longest, short)); err != nil {
			return "", err
		}
	}
	if min(longest, len(word)-1) <= short {
		return "", nil
	}
	return x.longNameIn(word, short, meter)
}

// longNameIn returns a name of more than short bytes that is a part of word, if any is.
func (x *lexicon) longNameIn(word string, short int, meter *limit.Meter) (string, error) {
	for _, names := range [...]iter.Seq[string]{x.scope.Names(), maps.Keys(x.bound), slices.Values([]string{x.head})} {
		for name := range names {
			if len(name) <= short || len(name) >= len(word) || !ofPieces(name) {
				continue
			}
			if rest, capitals := x.pastKnown(name); (rest != "" || !capitals) && strings.Contains(word, name) {
				return name, nil
			}
			if err := meter.Spend(len(word)); err != nil {
				return "", err
			}
		}
	}
	return "", nil
}

// lowered returns the combinator that s, k or i stands for, or None.
func lowered(word string) term.Term {
	if len(word) == 1 {
		if i := strings.IndexByte("ski", word[0]); i >= 0 {
			return term.S + term.Term(i)
		}
	}
	return term.None
}

func twoPieces(word string) bool {
	rest := word[pieceEnd(word):]
	return pieceEnd(rest) == len(rest)
}

// capital reports whether piece is a known capital.
func (x *lexicon) capital(piece string) bool {
	if len(piece) > 1 {
		return unicode.IsUpper(firstRune(piece)) && x.defined(piece)
	}
	if !isUpper(piece[0]) {
		return false
	}
	bit := uint32(1) << (piece[0] - 'A')
	if x.asked&bit == 0 {
		x.asked |= bit
		if x.defined(piece) {
			x.known |= bit
		}
	}
	return x.known&bit != 0
}

func (x *lexicon) meaning(name string) term.Symbol {
	sym, _ := x.scope.Resolve(name)
	return sym
}

func (x *lexicon) defined(name string) bool {
	_, known := x.scope.Resolve(name)
	return known || name == x.head
}

func (x *lexicon) isBound(name string) bool { return len(x.bound) > 0 && x.bound[name] > 0 }

func (x *lexicon) bind(name string) {
	if x.bound == nil {
		x.bound = map[string]int{}
	}
	x.bound[name]++
	if splittable(name) {
		x.long++
	}
	x.longest = max(x.longest, len(name))
}

func (x *lexicon) unbind(name string) {
	x.bound[name]--
	if splittable(name) {
		x.long--
	}
	if x.bound[name] == 0 {
		delete(x.bound, name)
	}
}
