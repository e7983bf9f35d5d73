package rewrite

import "skiff/rewrite/graph"

// An encoding that took more idle arguments than this, or nested them deeper,
// would be far from any that people write.
const (
	maxIdleArgs = 64
	maxEtaDepth = 16
)

// etaReduce takes the description of the top graph's head form. If that is a
// function λx … z. M x … z, where M has an inert head, it replaces the top by M.
// It returns the description of what is then on top.
func (d *decoder) etaReduce(spine graph.Spine, depth int) (graph.Spine, error) {
	if !spine.Partial || depth == maxEtaDepth {
		return spine, nil
	}
	m, height := d.reducer.machine, d.reducer.machine.Depth()
	m.Pick(0)
	inner, err := d.withoutIdleArgs(depth)
	if err != nil || inner.Partial {
		d.reducer.drop(m.Depth()-height, 0)
		return spine, err
	}
	d.reducer.drop(1, 1)
	return inner, nil
}

// withoutIdleArgs applies the function on top to new symbols until its head is
// inert, and takes them off its end again. If it cannot, the result is Partial.
func (d *decoder) withoutIdleArgs(depth int) (spine graph.Spine, err error) {
	function := graph.Spine{Partial: true}
	first, given := d.idle, 0
	for spine = function; spine.Partial; given++ {
		if given == maxIdleArgs {
			return function, nil
		}
		d.idle--
		if err := d.reducer.applyTo(d.reducer.fresh(d.idle)); err != nil {
			return function, err
		}
		spine, err = d.reducer.reduce(headForm)
		if err != nil {
			return function, err
		}
	}
	if spine.Args < given {
		return function, nil
	}
	for ; given > 0; given-- {
		d.reducer.machine.Unapply()
		spine.Args--
		arg, err := d.reducer.reduce(headForm)
		if err == nil {
			arg, err = d.etaReduce(arg, depth+1)
		}
		if err != nil || arg != (graph.Spine{Head: d.reducer.fresh(first - given)}) {
			return function, err
		}
		d.reducer.machine.Pop()
	}
	return spine, nil
}
