package picture

// A point is a position in pixels, with y growing downward.
type point struct{ x, y int }

// A segment is a straight line, or a cubic Bézier curve.
type segment struct {
	from, to point
	curved   bool
	controls [2]point
}

func line(from, to point) segment { return segment{from: from, to: to} }

func curve(from, leave, arrive, to point) segment {
	return segment{from: from, to: to, curved: true, controls: [2]point{leave, arrive}}
}

func (s segment) reversed() segment {
	return segment{from: s.to, to: s.from, curved: s.curved, controls: [2]point{s.controls[1], s.controls[0]}}
}

// at returns the point so far along a curve, from 0 to 1.
func (s segment) at(t float64) point {
	u := 1 - t
	blend := func(a, b, c, d int) int {
		return int(u*u*u*float64(a) + 3*u*u*t*float64(b) + 3*u*t*t*float64(c) + t*t*t*float64(d))
	}
	return point{
		blend(s.from.x, s.controls[0].x, s.controls[1].x, s.to.x),
		blend(s.from.y, s.controls[0].y, s.controls[1].y, s.to.y),
	}
}
