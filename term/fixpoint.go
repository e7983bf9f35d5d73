package term

// Y returns the fixed-point combinator λf. (λx. x x) (λx. f (x x)). Applied to
// λname. value, it stands for a value that may use its own name. Terms are
// interned, so == tells it from any other.
func (s *Store) Y() Term {
	f, x := s.Intern(Symbol{"f", Bound}), s.Intern(Symbol{"x", Bound})
	twice := s.Apply(x, x)
	return s.Lambda(f, s.Apply(s.Lambda(x, twice), s.Lambda(x, s.Apply(f, twice))))
}
