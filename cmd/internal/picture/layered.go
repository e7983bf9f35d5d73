package picture

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A layering draws a DAG in the manner of Sugiyama. Each link joins one row
// to the next, and an edge that passes rows runs down a lane of cells kept
// free for it.
type layering struct {
	cells []cell  // the nodes, then the lanes
	rows  [][]int // the cells of each row, from left to right
}

type cell struct {
	row, place int
	reach      int // half its width
	x          float64
	up, down   []link
}

type link struct {
	cell int  // at the other end
	side side // of the edge that it is part of
	port side // by which it leaves the upper cell; 0 in a lane
}

// A side is the way that an edge leaves an application.
type side int

const (
	functionSide side = -1
	argumentSide side = +1
)

const (
	maxCells  = 40_000
	laneReach = 4
)

// newLayering puts each node in its row, given half its width.
func newLayering(rows, reach []int) *layering {
	l := &layering{}
	for i, row := range rows {
		l.add(row, reach[i])
	}
	return l
}

// add returns a new cell, at the right end of its row.
func (l *layering) add(row, reach int) int {
	for len(l.rows) <= row {
		l.rows = append(l.rows, nil)
	}
	l.cells = append(l.cells, cell{row: row, place: len(l.rows[row]), reach: reach})
	l.rows[row] = append(l.rows[row], len(l.cells)-1)
	return len(l.cells) - 1
}

func (l *layering) join(upper, lower int, s, port side) {
	l.cells[upper].down = append(l.cells[upper].down, link{lower, s, port})
	l.cells[lower].up = append(l.cells[lower].up, link{upper, s, port})
}

// route joins two nodes by a lane of their own, and returns the cells on the
// way, from upper to lower.
func (l *layering) route(upper, lower int) []int {
	cells := []int{upper}
	for row := l.cells[upper].row + 1; row < l.cells[lower].row; row++ {
		cells = append(cells, l.add(row, laneReach))
	}
	cells = append(cells, lower)
	for i := range cells[1:] {
		l.join(cells[i], cells[i+1], 0, 0)
	}
	return cells
}

// layerFigure gives each node a row and each long edge a lane. The edges that
// lead to a node from one side share a lane. It reports false if the lanes
// would take too many cells.
func layerFigure(fig figure, reach []int) (*layering, bool) {
	l := newLayering(fig.layers(), reach)
	lanes := map[link][]int{} // from a node upward
	for i, n := range fig {
		if n.kind != application {
			continue
		}
		for _, edge := range [...]link{{cell: n.fun, side: functionSide}, {cell: n.arg, side: argumentSide}} {
			lane, bottom := lanes[edge], l.cells[edge.cell].row
			if lane == nil {
				lane = []int{edge.cell}
			}
			for len(lane) < bottom-l.cells[i].row {
				top := l.add(bottom-len(lane), laneReach)
				l.join(top, lane[len(lane)-1], edge.side, 0)
				lane = append(lane, top)
			}
			lanes[edge] = lane
			l.join(i, lane[bottom-l.cells[i].row-1], edge.side, edge.side)
		}
		if len(l.cells) > maxCells {
			return nil, false
		}
	}
	return l, true
}

// untangle orders the rows, keeping the sweep with the fewest crossings. The
// first sweep leaves a tree with none. A small drawing can afford many more,
// and fresh starts from shuffled rows.
func (l *layering) untangle() {
	const restart = 8
	var best [][]int
	fewest, keys, r := math.MaxInt, make([]float64, len(l.cells)), rand.New(rand.NewPCG(1, 1))
	for sweep := 0; sweep < min(400, 4*maxCells/len(l.cells)) && fewest > 0; sweep++ {
		switch {
		case sweep%restart == 0 && sweep > 0:
			for _, row := range l.rows {
				r.Shuffle(len(row), func(i, j int) { row[i], row[j] = row[j], row[i] })
				l.number(row)
			}
			fallthrough
		case sweep%2 == 0 && sweep > 0:
			for _, row := range slices.Backward(l.rows) {
				l.sortRow(row, keys, func(c *cell) []link { return c.down })
			}
		}
		if sweep%restart < restart/2 {
			for _, row := range l.rows {
				l.sortRow(row, keys, func(c *cell) []link { return c.up })
			}
		}
		for pass := range min(sweep, 3) {
			l.transpose(pass == 0)
		}
		crossings := l.crossings()
		if crossings < fewest {
			fewest, best = crossings, nil
			for _, row := range l.rows {
				best = append(best, slices.Clone(row))
			}
		}
	}
	l.rows = best
	for _, row := range l.rows {
		l.number(row)
	}
}

// sortRow orders cells by the mean place of their neighbours on one side. A
// cell that has none stays where it is.
func (l *layering) sortRow(row []int, keys []float64, links func(*cell) []link) {
	var moving, places []int
	for place, i := range row {
		neighbours := links(&l.cells[i])
		if len(neighbours) == 0 {
			continue
		}
		keys[i] = 0
		for _, k := range neighbours {
			keys[i] += float64(l.anchor(k)) / float64(len(neighbours))
		}
		moving, places = append(moving, i), append(places, place)
	}
	slices.SortStableFunc(moving, func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
	for k, place := range places {
		row[place] = moving[k]
	}
	l.number(row)
}

func (l *layering) number(row []int) {
	for place, i := range row {
		l.cells[i].place = place
	}
}

// anchor orders the far ends of links. A function drawn to the right of its
// argument thereby counts as a crossing.
func (l *layering) anchor(k link) int { return 3*l.cells[k.cell].place + int(k.port) }

// transpose swaps neighbours wherever that saves a crossing. With ties, it
// also swaps where that only moves one, which can slide off the end of a lane.
func (l *layering) transpose(ties bool) {
	for _, row := range l.rows {
		for place := 1; place < len(row); place++ {
			a, b := &l.cells[row[place-1]], &l.cells[row[place]]
			if len(a.up)*len(b.up) > 1000 { // too costly, and unlikely to help
				continue
			}
			var pairs [3]int // of links: those that a swap crosses, leaves, and uncrosses
			for _, p := range a.up {
				for _, q := range b.up {
					pairs[1+cmp.Compare(l.anchor(p), l.anchor(q))]++
				}
			}
			for _, p := range a.down {
				for _, q := range b.down {
					pairs[1+cmp.Compare(l.cells[p.cell].place, l.cells[q.cell].place)]++
				}
			}
			lost, saved := pairs[0], pairs[2]
			if saved > lost || ties && saved == lost && saved > 0 {
				row[place-1], row[place], a.place, b.place = row[place], row[place-1], place, place-1
			}
		}
	}
}

// crossings counts the inversions between rows, with a Fenwick tree.
func (l *layering) crossings() (n int) {
	for r := 1; r < len(l.rows); r++ {
		tree, links := make([]int, len(l.rows[r])+1), 0
		for _, i := range l.rows[r-1] {
			for _, k := range l.cells[i].down {
				place := l.cells[k.cell].place + 1
				n += links
				for p := place; p > 0; p &= p - 1 {
					n -= tree[p]
				}
				for p := place; p < len(tree); p += p & -p {
					tree[p]++
				}
				links++
			}
		}
	}
	return n
}

// position moves each cell toward its neighbours, with parts at spread to
// either side of their application, and gap between cells. It returns each
// cell's x, in a drawing that spans 0 to width.
func (l *layering) position(gap, spread int) (x []int, width int) {
	for _, row := range l.rows {
		l.settle(row, gap, spread, false)
	}
	for range min(200, 20*maxCells/len(l.cells)) {
		for _, row := range l.rows {
			l.settle(row, gap, spread, true)
		}
	}
	left := math.Inf(1)
	for _, c := range l.cells {
		left = min(left, c.x-float64(c.reach))
	}
	x = make([]int, len(l.cells))
	for i, c := range l.cells {
		x[i] = int(math.Round(c.x - left))
		width = max(width, x[i]+c.reach)
	}
	return x, width
}

// settle gives a row the least-squares positions that keep its order and its
// gaps, by pooling adjacent violators.
func (l *layering) settle(row []int, gap, spread int, below bool) {
	type pool struct {
		sum, weight float64
		end         int
	}
	pools, offset := make([]pool, 0, 16), 0
	for place, i := range row {
		c, p := &l.cells[i], pool{weight: 1e-9, end: place + 1}
		offset += c.reach
		pull := func(k link, direction int) {
			weight := 1.0
			if k.port == 0 {
				weight = 4 // lanes look best straight
			}
			p.sum += weight * (l.cells[k.cell].x + float64(direction*int(k.port)*spread-offset))
			p.weight += weight
		}
		for _, k := range c.up {
			pull(k, +1)
		}
		for _, k := range c.down {
			if below {
				pull(k, -1)
			}
		}
		c.x = float64(offset)
		offset += c.reach + gap
		for ; len(pools) > 0; pools = pools[:len(pools)-1] {
			last := pools[len(pools)-1]
			if last.sum/last.weight <= p.sum/p.weight {
				break
			}
			p.sum, p.weight = p.sum+last.sum, p.weight+last.weight
		}
		pools = append(pools, p)
	}
	start := 0
	for _, p := range pools {
		for ; start < p.end; start++ {
			l.cells[row[start]].x += p.sum / p.weight
		}
	}
}
