package importer

import "errors"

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
		return j.examineTable(file)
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
	found, list, err := j.examineMatrix(a, a.dims[0], product(a.dims[1:]), false)
	if errors.Is(err, errInColumns) {
		j.note("Each column of %s was read as an image.", dimensions(a.dims))
		return j.examineMatrix(a, a.dims[1], a.dims[0], true)
	}
	return found, list, err
}

func (j *job) examineMatrix(a *array, count, width int, transposed bool) (*stack, *survey, error) {
	if err := checkCount(count, width-2*edgeColumns); err != nil {
		return nil, nil, err
	}
	s, err := j.newSurvey(a.file.name, width, true, func(visit func(row) error) error { return a.rows(width, transposed, visit) })
	if err != nil {
		return nil, nil, err
	}
	return j.examineRows(s)
}
