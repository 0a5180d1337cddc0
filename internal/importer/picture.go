package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // each registers its decoder
	_ "image/jpeg"
	_ "image/png"
	"io"

	"github.com/bep/imagemeta"
	_ "golang.org/x/image/bmp" // as above
	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // as above
)

// Picture decodes one picture, upright and opaque.
func Picture(data []byte, room Room) (image.Image, error) {
	picture, err := guarded(func() (image.Image, error) {
		if _, refusal := kindOf(data[:min(len(data), headBytes)]); refusal != nil {
			return nil, refusal
		}
		picture, orientation, err := decodePicture(data, room)
		if err != nil {
			return nil, err
		}
		return upright(opaque(reduced(picture, 1)), orientation), nil
	})
	if errors.Is(err, errUnknown) {
		err = errors.New("it is not a PNG, JPEG, GIF, WebP, BMP or TIFF file")
	}
	return picture, about("the picture", err)
}

func measurePicture(file io.Reader) (image.Point, error) {
	config, _, err := image.DecodeConfig(file)
	if err != nil {
		return image.Point{}, undecodable(err)
	}
	return image.Pt(config.Width, config.Height), checkPixels(config.Width, config.Height)
}

func decodePicture(data []byte, room Room) (picture image.Image, orientation int, err error) {
	size, err := measurePicture(bytes.NewReader(data))
	if err != nil {
		return nil, 0, err
	}
	if err := room.ask(int64(size.X*size.Y) * bytesPerDecodedPixel); err != nil {
		return nil, 0, err
	}
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, 0, undecodable(err)
	}
	if format == "webp" {
		widenVideoRange(picture)
	}
	return picture, orientationOf(data, format), checkPixels(picture.Bounds().Dx(), picture.Bounds().Dy())
}

// unreadTIFFs puts what the decoder lacks in a student's words.
var unreadTIFFs = map[string]string{
	"color model": "in CMYK, YCbCr or Lab colours", "sample format": "of floating-point or signed numbers", "compression value 7": "compressed as JPEG",
}

func undecodable(err error) error {
	if errors.Is(err, image.ErrFormat) {
		return errUnknown
	}
	if feature, ok := errors.AsType[tiff.UnsupportedError](err); ok {
		kind := cmp.Or(unreadTIFFs[string(feature)], "with an unusual "+string(feature))
		return fmt.Errorf("it is a TIFF %s, which cannot be read here; export it as PNG", kind)
	}
	return fmt.Errorf("it is damaged, or of a rare kind (%w)", err)
}

// widenVideoRange mends lossy WebP, whose black is 16 and white 235, where package image expects 0 and 255.
func widenVideoRange(picture image.Image) {
	if withAlpha, ok := picture.(*image.NYCbCrA); ok {
		picture = &withAlpha.YCbCr
	}
	planes, ok := picture.(*image.YCbCr)
	if !ok {
		return
	}
	for i, y := range planes.Y {
		planes.Y[i] = toByte((float64(y) - 16) * (255.0 / 219))
	}
	for _, plane := range [][]byte{planes.Cb, planes.Cr} {
		for i, c := range plane {
			plane[i] = toByte(128 + (float64(c)-128)*(255.0/224))
		}
	}
}

var formatsWithEXIF = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "tiff": imagemeta.TIFF, "webp": imagemeta.WebP}

// orientationOf returns the EXIF orientation, or 0. Damaged metadata does not spoil a picture.
func orientationOf(data []byte, format string) (orientation int) {
	if known, ok := formatsWithEXIF[format]; ok {
		_, _ = imagemeta.Decode(imagemeta.Options{
			R: bytes.NewReader(data), ImageFormat: known, Sources: imagemeta.EXIF,
			ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
			HandleTag: func(tag imagemeta.TagInfo) error {
				orientation = int(number(fmt.Sprint(tag.Value)))
				return imagemeta.ErrStopWalking
			},
		})
	}
	return orientation
}
