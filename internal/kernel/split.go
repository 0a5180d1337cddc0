package kernel

// parts is a length cut into pieces whose sizes differ by one at most, since a thin last tile would leave
// the multipliers idle. The larger ones come first.
type parts struct{ size, largerUntil int }

// split cuts n into the fewest parts that hold at most limit each.
func split(n, limit int) parts {
	count := max(1, ceilDiv(n, limit))
	return parts{n / count, n % count * (n/count + 1)}
}

// at returns the size of the part that starts at an index.
func (p parts) at(start int) int {
	if start < p.largerUntil {
		return p.size + 1
	}
	return p.size
}
