package picture

// tidy places a tree in the manner of Reingold and Tilford, in linear time:
// each application is midway between its parts, which are as close as they
// can be, but at least spread to either side. A leaf extends reach to either
// side, and an application as far as its parts, so that no edge can touch a
// neighbour. It returns each node's x, in a drawing that spans 0 to width.
func tidy(fig figure, reach []int, gap, spread int) (x []int, width int) {
	type span struct{ left, right int }
	type contour struct {
		levels []span // the deepest first
		shift  int    // to be added to each level
	}
	contours, half := make([]contour, len(fig)), make([]int, len(fig))
	for i := len(fig) - 1; i >= 0; i-- {
		if fig[i].kind != application {
			contours[i].levels = []span{{-reach[i], reach[i]}}
			continue
		}
		l, r := contours[fig[i].fun], contours[fig[i].arg]
		common := min(len(l.levels), len(r.levels))
		left, right := l.levels[len(l.levels)-common:], r.levels[len(r.levels)-common:]
		h := spread
		for d := range common {
			h = max(h, (left[d].right+l.shift+gap-right[d].left-r.shift+1)/2)
		}
		l.shift, r.shift = l.shift-h, r.shift+h

		// The shorter contour is merged into the longer, and so is paid for once.
		c, merged := l, left
		if len(r.levels) > len(l.levels) {
			c, merged = r, right
		}
		for d := range common {
			merged[d] = span{left[d].left + l.shift - c.shift, right[d].right + r.shift - c.shift}
		}
		c.levels = append(c.levels, span{-h - c.shift, h - c.shift})
		contours[i], half[i] = c, h
	}

	var whole span
	for _, level := range contours[0].levels {
		whole = span{min(whole.left, level.left+contours[0].shift), max(whole.right, level.right+contours[0].shift)}
	}
	x = make([]int, len(fig))
	x[0] = -whole.left
	for i, n := range fig {
		if n.kind == application {
			x[n.fun], x[n.arg] = x[i]-half[i], x[i]+half[i]
		}
	}
	return x, whole.right - whole.left
}
