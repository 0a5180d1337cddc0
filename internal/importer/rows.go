package importer

import (
	"fmt"
	"slices"
)

const errInColumns = notImages("each of its columns is an image; save it transposed, with an image in each row")

// examineRows tells apart an image in each row, a line of a picture in each row, and labels.
func (j *job) examineRows(s *survey) (*stack, *survey, error) {
	width := len(s.columns)
	if s.isOneHot() && (namesLabels(s.name) || !isFlatImage(width)) || width < leastValues && !s.isSmallSquare(s.numberColumns()) {
		s.glimpse, s.strip = nil, nil
		return nil, s, nil
	}
	if s.hasImagesInColumns() {
		return nil, nil, errInColumns
	}
	found := &stack{name: s.name}
	from, to, err := s.pixelColumns()
	if grid, left, ok := s.asGrid(to - from); ok {
		from, to, found.layout, err = left, left+grid.width, grid, nil
		j.note("Each row of values was read as one line of a picture, not as a whole image.")
	} else if err == nil {
		found.layout = j.flatLayout(s, from, to)
		err = j.takeSideColumns(found, s, from, to)
	}
	if err != nil {
		return nil, nil, err
	}
	if found.span, err = s.spanOf(from, to, func(row, column int) string { return fmt.Sprintf("row %d, column %d", row, column+1) }); err != nil {
		return nil, nil, err
	}
	order, rows := s.namedOrder(from, to), s.rows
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
