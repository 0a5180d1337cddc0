package measure

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train/traintest"
)

// photographed puts a digit off the middle of a grainy sheet that darkens to one side, with a speck and the edge of a table.
func photographed(digit []float32, paper, ink float32) image.Image {
	sheet, random := image.NewGray(image.Rect(0, 0, 640, 480)), rand.New(rand.NewPCG(1, 1))
	for p := range sheet.Pix {
		x, y, value := p%640, p/640, paper
		if at := image.Pt(x-290, y-60); at.In(image.Rect(0, 0, 280, 280)) {
			value += (ink - paper) * digit[at.Y/10*28+at.X/10]
		} else if y > 460 || x/8 == 9 && y/8 == 40 {
			value = ink
		}
		sheet.Pix[p] = byte(255 * (value*(1-float32(x)/2000) + 0.05*random.Float32()))
	}
	return sheet
}

func TestADigitPhotographedOnGreyPaperBecomesLikeTheData(t *testing.T) {
	s := Scorer{traintest.Start(config.Default()).Snapshot()}
	digit, fitted := make([]float32, 784), make([]float32, 784)
	for i := range 5 {
		s.Data.Test.Read(digit, i)
		for _, tones := range [][2]float32{{0.45, 0.25}, {0.9, 0.1}, {0.3, 0.9}} {
			pixels := s.Fit(photographed(digit, tones[0], tones[1]))
			kernel.FromBytes(fitted, pixels)
			miss := float32(1)
			for _, shift := range []int{0, 1, 28, 29} { // MNIST was centred to whole pixels
				miss = min(miss, kernel.Difference(make([]float32, 784-shift), fitted, digit[shift:])/kernel.SumSquares(digit))
			}
			if black := bytes.Count(pixels, []byte{0}); miss > 0.45 || black < 500 {
				t.Errorf("digit %d in %v: %d pixels are black, and it misses by %.2f of its ink", i, tones, black, miss)
			}
		}
	}
}

func TestANoisyDigitOnBlackKeepsItsNoise(t *testing.T) {
	s := Scorer{traintest.Start(config.Default()).Snapshot()}
	_, noisy := s.Evaluator.Images(s.Data.TestSet.Only(0), s.TestNoise())
	pixels := make([]byte, 784)
	for p, value := range Clip(noisy.Row(0)) {
		pixels[p] = byte(255 * value)
	}
	if !bytes.Equal(s.Fit(dataset.Shape{Width: 28, Height: 28}.Picture(pixels)), pixels) {
		t.Error("it was changed")
	}
}
