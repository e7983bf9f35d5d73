package census

import (
	"math/bits"
	"slices"

	"skiff/term/limit"
)

// randomize makes c a uniformly random term.
func (c *code) randomize(m *limit.Meter, r splitMix) error {
	// Deal the applications to the symbols as stars between bars, so that
	// every deal is as likely.
	clear(c.opens)
	n := len(c.opens)
	for i, stars := 0, n-1; stars > 0; {
		star := int((r.below(uint64(stars+n-1-i)) - uint64(stars)) >> 63) // 1 or 0, without a branch
		c.opens[i] += int32(star)
		stars, i = stars-star, i+1-star
		if err := m.Tick(); err != nil {
			return err
		}
	}

	// By the cycle lemma, just one of a deal's n rotations is a shape: the
	// one that starts after its first lowest point.
	start, height, lowest := 0, int32(0), int32(0)
	for i, opens := range c.opens {
		height += opens - 1
		if height < lowest {
			start, lowest = i+1, height
		}
	}
	slices.Reverse(c.opens[:start])
	slices.Reverse(c.opens[start:])
	slices.Reverse(c.opens)

	for i := range c.labels {
		c.labels[i] = int32(r.below(uint64(len(c.basis))))
	}
	return m.Spend(n)
}

// A splitMix is the SplitMix64 generator of Steele, Lea and Flood. It is
// spelt out here so that a seed means the same under every Go release.
type splitMix uint64

const gamma = 0x9e3779b97f4a7c15

// stream returns the generator for the term at index in a sample. Its state
// is that output of a generator for the whole sample, reached in one jump.
func stream(seed, index uint64) splitMix {
	r := splitMix(seed)
	r = splitMix(r.next() + index*gamma)
	return splitMix(r.next())
}

func (r *splitMix) next() uint64 {
	*r += gamma
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// below returns a number under n, without bias, by Lemire's method.
func (r *splitMix) below(n uint64) uint64 {
	for {
		if hi, lo := bits.Mul64(r.next(), n); lo >= n || lo >= -n%n {
			return hi
		}
	}
}
