package importer

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"math"
	"slices"

	"autoencoder-playground/internal/denoise"
)

// Whole reads a picture to be cleaned, or a NumPy array of one. It comes upright, at its own size and depth, and with its alpha.
func Whole(data []byte, room Room) (denoise.Picture, error) {
	picture, err := guarded(func() (denoise.Picture, error) {
		switch kind, refusal := kindOf(data[:min(len(data), headBytes)]); {
		case refusal != nil:
			return denoise.Picture{}, refusal
		case kind == npyFile:
			return wholeArray(data, room)
		}
		return wholePicture(data, room)
	})
	if errors.Is(err, errUnknown) {
		return picture, errors.New("it is not a PNG, JPEG, GIF, WebP, BMP, TIFF or NumPy file")
	} else if err != nil && !errors.As(err, new(noRoom)) {
		return picture, errors.New(reason(err))
	}
	return picture, err
}

func checkWhole(width, height int) error {
	if width > denoise.MaxPixels/height {
		return fmt.Errorf("it is %d×%d pixels, more than the %d megapixels that can be cleaned", width, height, denoise.MaxPixels/1_000_000)
	}
	return nil
}

func wholePicture(data []byte, room Room) (p denoise.Picture, err error) {
	size, err := measurePicture(bytes.NewReader(data))
	if size.X > 0 && size.Y > 0 {
		err = checkWhole(size.X, size.Y)
	}
	if err != nil {
		return p, err
	}
	decoded, orientation, err := decodePicture(data, room)
	if err != nil {
		return p, err
	}
	p = greyIfItIs(compact(decoded))
	p.Pix, size = turn(p.Pix, p.Bounds().Size(), orientation)
	p.Width, p.Height = size.X, size.Y
	return p, nil
}

// compact takes a picture's pixels without copying them, if they are already laid out as a denoise.Picture's.
func compact(decoded image.Image) denoise.Picture {
	bounds := image.Rectangle{Max: decoded.Bounds().Size()}
	p := denoise.Picture{Width: bounds.Dx(), Height: bounds.Dy(), Colour: true, Depth: denoise.Bits8}
	if seen, ok := decoded.(interface{ Opaque() bool }); ok {
		p.Alpha = !seen.Opaque()
	}
	model, stride := decoded.ColorModel(), 0
	switch d := decoded.(type) {
	case *image.Gray:
		p.Colour, p.Pix, stride = false, d.Pix, d.Stride
	case *image.Gray16:
		p.Colour, p.Depth, p.Pix, stride = false, denoise.Bits16, d.Pix, d.Stride
	case *image.NRGBA:
		p.Pix, stride = d.Pix, d.Stride
	case *image.NRGBA64:
		p.Depth, p.Pix, stride = denoise.Bits16, d.Pix, d.Stride
	default:
		if model == color.RGBA64Model {
			p.Depth = denoise.Bits16
		}
		p = p.Blank()
		stride = p.Width * p.PixelBytes()
		var canvas draw.Image = &image.RGBA{Pix: p.Pix, Stride: stride, Rect: bounds} // the same as NRGBA if opaque, and far faster to draw on
		if p.Depth == denoise.Bits16 {
			canvas = &image.NRGBA64{Pix: p.Pix, Stride: stride, Rect: bounds}
		} else if p.Alpha {
			canvas = &image.NRGBA{Pix: p.Pix, Stride: stride, Rect: bounds}
		}
		draw.Draw(canvas, bounds, decoded, decoded.Bounds().Min, draw.Src)
	}
	line := p.Width * p.PixelBytes()
	for y := 1; y < p.Height && stride != line; y++ { // JPEG's rows are padded
		copy(p.Pix[y*line:][:line], p.Pix[y*stride:])
	}
	p.Pix = p.Pix[:p.Height*line]
	return p
}

// greyIfItIs undoes the saving of grey as colour, whose three channels would have one and the same noise.
func greyIfItIs(p denoise.Picture) denoise.Picture {
	depth, step := int(p.Depth), p.PixelBytes()
	for pixel := p.Pix; p.Colour && len(pixel) > 0; pixel = pixel[step:] {
		if hasColour([]byte{pixel[0], pixel[depth], pixel[2*depth]}, 3) {
			return p
		}
	}
	grey := p
	if grey.Colour = false; grey.PixelBytes() != step {
		grey = grey.Blank()
		for i := range grey.Pix {
			grey.Pix[i] = p.Pix[i/depth*step+depth+i%depth]
		}
	}
	return grey
}

// wholeArray takes floats as they are, and whole numbers as a picture's.
func wholeArray(data []byte, room Room) (p denoise.Picture, err error) {
	file := &entry{size: int64(len(data)), room: room, open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
	a, err := readArray(file, npyHeader)
	if err != nil {
		return p, err
	}
	dims := a.dims
	if len(dims) == 1 || len(dims) == 2 && dims[0] == 1 { // readArray drops a width of 1
		dims = append(slices.Clone(dims), 1)[:2]
	} else if dims[0] == 1 {
		dims = dims[1:]
	}
	white, known := map[string]float64{"f2": 1, "f4": 1, "f8": 1, "u1": 0xff, "u2": 0xffff}[fmt.Sprintf("%c%d", a.class, a.size)]
	if len(dims) > 3 || len(dims) == 3 && dims[2] != 3 {
		return p, fmt.Errorf("its shape is %s, where a picture is height × width, or height × width × 3", dimensions(a.dims))
	} else if !known {
		return p, errors.New("its values must be floats from 0 to 1, uint8 or uint16")
	}
	p = denoise.Picture{Width: dims[1], Height: dims[0], Colour: len(dims) == 3, Depth: denoise.Floats}
	if err := checkWhole(p.Width, p.Height); err != nil {
		return p, err
	} else if err := room.ask(4 * int64(p.Pixels())); err != nil {
		return p, err
	}
	p = p.Blank()
	line := make([]float32, p.Width*p.Channels())
	return p, a.rows(len(line), false, func(r row) error {
		const farthest = 16 // beyond any noise that a network can remove
		for i, value := range r.values {
			if !(math.Abs(value/white) <= farthest) {
				return fmt.Errorf("row %d holds %.6g, where black is 0 and white is 1; if white is 255, divide by that", r.number, value)
			}
			line[i] = float32(value / white)
		}
		p.Write(image.Rect(0, r.number-1, p.Width, r.number), line)
		return nil
	})
}
