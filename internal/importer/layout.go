package importer

import (
	"fmt"
	"slices"
)

// stack is an array or a table that holds images.
type stack struct {
	name string
	layout
	span   span
	labels []string // nil, or one for each image
	splits []string // likewise, from a column
	split  split    // from its name
	values func(visit func([]float64) error) error
}

// layout is how a run of values makes images.
type layout struct {
	count, height, width, channels int
	planar                         bool // all of an image's red comes before its green
}

func (l layout) size() int { return l.height * l.width * l.channels }

func totalCount(stacks []*stack) (count int) {
	for _, s := range stacks {
		count += s.count
	}
	return count
}

// examine reads a file once, and finds either images or a list that may be their labels.
func (j *job) examine(file *entry) (*stack, *survey, error) {
	if file.kind == textFile {
		t, err := readTable(file)
		if err != nil {
			return nil, nil, err
		}
		return j.examineRows(file.name, t.width, t.header, t.rows)
	}
	header := npyHeader
	if file.kind == idxFile {
		header = idxHeader
	}
	a, err := readArray(file, header)
	if err != nil {
		return nil, nil, err
	}
	if len(a.dims) == 2 && a.dims[0] == 1 && (!isFlatImage(a.dims[1]) || namesLabels(file.name)) {
		a.dims = a.dims[1:]
	}
	if a.isText() && len(a.dims) > 1 && a.dims[1]*a.size > MaxRowBytes || a.isText() && len(a.dims) > 2 {
		return nil, nil, notImages("it holds text, not images")
	}
	if len(a.dims) > 2 {
		s, err := j.examineBlock(a)
		return s, nil, err
	}
	width := product(a.dims[1:])
	if err := checkCount(a.dims[0], width-2*edgeColumns); err != nil {
		return nil, nil, err
	}
	return j.examineRows(file.name, width, nil, func(visit func(row) error) error { return a.rows(width, false, visit) })
}

// examineRows tells apart an image in each row, one image in all, and labels.
func (j *job) examineRows(name string, width int, header []string, rows func(func(row) error) error) (*stack, *survey, error) {
	s, err := j.newSurvey(name, width, true, rows)
	if err != nil {
		return nil, nil, err
	}
	s.header = header
	smallSquare := s.count == width && width >= 4 && header == nil && !isLarge(width, width) && !isFlatImage(width) && s.columns[0].faults == 0
	if s.isOneHot() && (namesLabels(name) || !isFlatImage(width)) || width < leastValues && !smallSquare {
		s.glimpse = nil
		return nil, s, nil
	}
	found := &stack{name: name}
	from, to, err := s.pixelColumns()
	switch {
	case smallSquare && (err != nil || s.isSmoothDown()) || header == nil && s.isOnePicture(to-from):
		from, to, found.layout = 0, width, layout{count: 1, height: s.count, width: width, channels: 1}
		j.note("A grid of values was read as a single image, not as an image in each row.")
	case err != nil:
		return nil, nil, err
	default:
		found.layout = j.flatLayout(s, from, to)
		j.takeSideColumns(found, s, from, to)
	}
	if found.span, err = s.spanOf(from, to, func(row, column int) string { return fmt.Sprintf("row %d, column %d", row, column+1) }); err != nil {
		return nil, nil, err
	}
	order := s.namedOrder(from, to)
	found.values = func(visit func([]float64) error) error {
		ordered := make([]float64, len(order))
		return rows(func(r row) error {
			if order == nil {
				return visit(r.values[from:to])
			}
			for i, column := range order {
				ordered[i] = r.values[column]
			}
			return visit(ordered)
		})
	}
	return found, nil, nil
}

// isSmoothDown reports whether each row is much more like the next than like one far off.
func (s *survey) isSmoothDown() bool {
	width := len(s.columns)
	return roughness(s.glimpse, width) < 0.7*roughness(s.glimpse, len(s.glimpse)/width/3*width)
}

// isOnePicture reports whether the rows are the lines of one picture, given how many values each would have as an image.
// Within such an image, values one line apart would be more alike than those half a line apart.
func (s *survey) isOnePicture(values int) bool {
	width := len(s.columns)
	if s.count > 4*width || width > 4*s.count || !s.isSmoothDown() {
		return false
	}
	side, channels := flatImage(values)
	line := side * channels
	return side == 0 || roughness(s.glimpse, line) > max(roughness(s.glimpse, side/2*channels), roughness(s.glimpse, width))
}

func (j *job) flatLayout(s *survey, from, to int) layout {
	side, channels := flatImage(to - from)
	l := layout{count: s.count, height: side, width: side, channels: channels}
	if channels == 3 {
		var pixels []float64
		for values := range slices.Chunk(s.glimpse, len(s.columns)) {
			pixels = append(pixels, values[from:to]...)
		}
		// Each way of reading names a pixel's neighbour to the right, below, and in the next colour.
		planar := roughness(pixels, 1) + roughness(pixels, side) + roughness(pixels, side*side)/4
		together := roughness(pixels, 3) + roughness(pixels, 3*side) + roughness(pixels, 1)/4
		l.planar = planar < together
		if l.planar {
			j.note("Each row was read as a colour image: all its red, then its green, then its blue.")
		} else {
			j.note("Each row was read as a colour image, with each pixel's red, green and blue together.")
		}
	}
	return l
}

func (j *job) takeSideColumns(found *stack, s *survey, from, to int) {
	label, split := s.sideColumns(from, to)
	others := len(s.columns) - (to - from)
	if label >= 0 {
		found.labels, others = s.columns[label].labels(), others-1
		j.note("The labels are column %d of %d.", label+1, len(s.columns))
	}
	if split >= 0 {
		found.splits, others = s.columns[split].cells, others-1
	}
	if others > 0 {
		j.note("Columns that are neither pixels nor labels, such as row numbers, were ignored: %d.", others)
	}
}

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
