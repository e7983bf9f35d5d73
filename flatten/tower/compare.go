package tower

import (
	"cmp"
	"math"

	"skiff/term/limit"
)

// Compare returns the sign of n − m, if it is certain. It is uncertain only
// for numbers of over a million bits whose iterated logarithms nearly agree.
// Bounds are remembered, so each node costs time once.
func (n Number) Compare(m Number) (sign int, certain bool) {
	if n.x == m.x && n.shift == m.shift {
		return cmp.Compare(n.add, m.add), true
	}
	i, j := n.interval(), m.interval()
	switch {
	case i.hi.less(j.lo):
		return -1, true
	case j.hi.less(i.lo):
		return +1, true
	}
	const maxBits = 1 << 20
	if x, ok := n.Big(maxBits); ok {
		if y, ok := m.Big(maxBits); ok {
			return x.Cmp(y), true
		}
	}
	return 0, false
}

// An interval is known to hold a number.
type interval struct{ lo, hi bound }

// outward is the arithmetic of intervals. Its operations are all increasing,
// so each end is computed apart, and rounded away from the other.
type outward struct{}

func (outward) word(k int64) interval {
	return interval{down.bound(0, float64(k)), up.bound(0, float64(k))}
}

func (outward) lshAdd(a, b, c interval) interval {
	return interval{down.lshAdd(a.lo, b.lo, c.lo), up.lshAdd(a.hi, b.hi, c.hi)}
}

func (n Number) interval() interval {
	_ = n.findBounds(nil) // no meter, so no error
	return operand(outward{}, n, (*node).interval)
}

func (x *node) interval() interval { return *x.bounds }

// findBounds gives bounds to each node of n that has none yet.
func (n Number) findBounds(m *limit.Meter) error {
	for stack := append(make([]*node, 0, 16), n.x); len(stack) > 0; {
		x, height := stack[len(stack)-1], len(stack)
		if x != nil && x.bounds == nil {
			for _, part := range x.parts() {
				if part != nil && part.bounds == nil {
					stack = append(stack, part)
				}
			}
			if len(stack) > height {
				continue
			}
			if err := m.Spend(nodeTicks); err != nil {
				return err
			}
			x.bounds = new(combine(outward{}, x, (*node).interval))
		}
		stack = stack[:height-1]
	}
	return nil
}

// A bound is 2^2^…^top, with height twos. Its top is below maxTop, and at
// least minTop if it has any height, so bounds are ordered as pairs.
type bound struct {
	height int
	top    float64
}

const minTop, maxTop = 1000, 0x1p1000

func (x bound) less(y bound) bool {
	return x.height < y.height || x.height == y.height && x.top < y.top
}

// A direction is the way that a bound is rounded.
type direction float64

const down, up direction = -1, +1

// nudge moves x by many times the error of the few floating-point operations
// that made it, whether that error is relative or, as in log2 near 1, absolute.
func (d direction) nudge(x float64) float64 {
	return x + float64(d)*(math.Abs(x)+1)*0x1p-48
}

// bound rounds 2^2^…^top, whose top may be slightly off.
func (d direction) bound(height int, top float64) bound {
	top = d.nudge(top)
	for ; height > 0 && top < minTop; height-- {
		top = d.nudge(math.Exp2(top))
	}
	if top >= maxTop {
		return bound{height + 1, max(d.nudge(math.Log2(top)), minTop)}
	}
	return bound{height, top}
}

func (d direction) lshAdd(a, b, c bound) bound {
	log := d.add(d.log2(a), b)
	return d.add(d.bound(log.height+1, log.top), c)
}

func (d direction) log2(x bound) bound {
	if x.height > 0 {
		return bound{x.height - 1, x.top}
	}
	return d.bound(0, math.Log2(x.top))
}

func (d direction) add(x, y bound) bound {
	if x.less(y) {
		x, y = y, x
	}
	switch {
	case x.height == 0:
		x.top += y.top
	case x.height == 1 && y.top > 1:
		x.top += math.Log2(1 + math.Exp2(d.log2(y).top-x.top))
	}
	// In the other cases y moves the top by far less than the rounding does.
	return d.bound(x.height, x.top)
}

func (d direction) log10(x bound) bound {
	const log10of2 = math.Ln2 / math.Ln10
	x = d.log2(x)
	switch x.height {
	case 0:
		x.top *= log10of2
	case 1:
		x.top += math.Log2(log10of2)
	}
	return d.bound(x.height, x.top)
}
