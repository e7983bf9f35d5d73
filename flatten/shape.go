package flatten

import "skiff/term"

// A shape is a term without its names, which is all that a flat size depends
// on. It is a core followed by a tail of symbols. The zero shape is a symbol.
type shape struct {
	core uint32 // an index in shapes.cores
	tail uint64
}

func (t shape) isSymbol() bool { return t == shape{} }

// A core is a symbol, or an application whose argument is an application.
type core struct {
	fun, arg shape
	size     uint64
	brackets uint64 // the pairs that it is written with
	// lengths[n] is the length of the flat form of a flat term of n symbols
	// applied to this core. lengths[0] is that of the core alone.
	lengths [3]uint64
}

// shapes interns cores, and knows how long the mixed order makes each.
type shapes struct {
	cores []core
	index map[[2]shape]uint32
}

func newShapes() *shapes {
	symbol := core{size: 1, lengths: [3]uint64{1, 2, 3}}
	return &shapes{cores: []core{symbol}, index: map[[2]shape]uint32{}}
}

// apply returns fun applied to each of args in turn.
func (p *shapes) apply(fun shape, args ...shape) shape {
	for _, arg := range args {
		if arg.isSymbol() {
			fun.tail++
		} else {
			fun = shape{core: p.intern(fun, arg)}
		}
	}
	return fun
}

func (p *shapes) intern(fun, arg shape) uint32 {
	i, ok := p.index[[2]shape{fun, arg}]
	if ok {
		return i
	}
	i = uint32(len(p.cores))
	p.index[[2]shape{fun, arg}] = i
	size := term.AddSizes(p.size(fun), p.size(arg))
	brackets := p.cores[fun.core].brackets + p.cores[arg.core].brackets + 1
	p.cores = append(p.cores, core{fun: fun, arg: arg, size: size, brackets: brackets})
	lengths := &p.cores[i].lengths
	lengths[0] = p.length(p.length(0, fun), arg)
	lengths[1], _ = p.choose(1, shape{core: i})
	lengths[2], _ = p.choose(2, shape{core: i})
	return i
}

// parts returns the function and argument of t, which is not a symbol.
func (p *shapes) parts(t shape) (fun, arg shape) {
	if t.tail > 0 {
		return shape{t.core, t.tail - 1}, shape{}
	}
	return p.cores[t.core].fun, p.cores[t.core].arg
}

func (p *shapes) size(t shape) uint64 { return term.AddSizes(p.cores[t.core].size, t.tail) }
