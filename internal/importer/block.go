package importer

import "fmt"

// examineBlock finds the images in an array of three or more dimensions.
func (j *job) examineBlock(a *array) (*stack, error) {
	l, known := blockLayout(a.dims)
	last := a.dims[len(a.dims)-1]
	turned, couldTurn := blockLayout(rotated(a.dims))
	couldTurn = couldTurn && a.dims[0] == a.dims[1] && a.dims[0] != last && turned.count == last && (l.count > 1 || !known)
	if !known && !couldTurn {
		return nil, notImages(fmt.Sprintf("its shape is %s, where images × height × width is expected, with 3 or 4 channels first or last if in colour", dimensions(a.dims)))
	}
	if known {
		if err := checkPixels(l.width, l.height); err != nil {
			return nil, err
		}
		if err := checkCount(l.count, l.size()); err != nil {
			return nil, err
		}
	}
	width := last
	if last <= 4 { // short runs are slow
		width *= a.dims[len(a.dims)-2]
	}
	s, err := j.newSurvey(a.file.name, width, false, func(visit func(row) error) error { return a.rows(width, false, visit) })
	if err != nil {
		return nil, err
	}
	// MATLAB's habit is height × width × images, where the values along the last dimension are no neighbours.
	lastFirst := couldTurn && (!known || last > 4*a.dims[0] ||
		roughness(s.glimpse, 1) > max(roughness(s.glimpse, last), roughness(s.glimpse, l.size())))
	found := &stack{name: a.file.name, layout: l}
	if lastFirst {
		found.layout = turned
		j.note("The last dimension of %s was taken to count the images.", dimensions(a.dims))
	} else if len(a.dims) == 3 && l.count == 3 {
		j.note("%s was read as three grey images. If it is one in colour, save it with its channels last.", dimensions(a.dims))
	}
	found.values = func(visit func([]float64) error) error {
		return a.rows(width, lastFirst, func(r row) error { return visit(r.values) })
	}
	found.span, err = s.spanOf(0, width, func(row, column int) string {
		if lastFirst {
			return fmt.Sprintf("image %d", column%last+1)
		}
		return fmt.Sprintf("image %d", (row-1)*width/l.size()+1)
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

func blockLayout(d []int) (l layout, known bool) {
	isChannels := func(n int) bool { return n == 3 || n == 4 }
	switch {
	case len(d) == 3 && isChannels(d[2]) && min(d[0], d[1]) > 4:
		return layout{1, d[0], d[1], d[2], false}, true
	case len(d) == 3 && d[0] == 3 && isLarge(d[1], d[2]):
		return layout{1, d[1], d[2], 3, true}, true
	case len(d) == 3:
		return layout{d[0], d[1], d[2], 1, false}, true
	case len(d) == 4 && isChannels(d[3]):
		return layout{d[0], d[1], d[2], d[3], false}, true
	case len(d) == 4 && isChannels(d[1]):
		return layout{d[0], d[2], d[3], d[1], true}, true
	}
	return layout{}, false
}
