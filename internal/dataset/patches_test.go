package dataset

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTestPatchesComeFromAllOverAndTouchNoTrainingPatch(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		photo := Shape{Width: 65 + random.IntN(448), Height: 65 + random.IntN(448)}
		side := 1 + random.IntN(min(MaxSide, largestPatch(photo)))
		tested, quarters := make([]bool, photo.Pixels()), map[image.Point]bool{}
		for _, test := range []bool{true, false} {
			for range 300 {
				at := byCells(testShare)(random, photo, side, test)
				if test {
					quarters[image.Pt((2*at.X+side)/photo.Width, (2*at.Y+side)/photo.Height)] = true
				}
				for y := range side {
					row := tested[(at.Y+y)*photo.Width:][:photo.Width][at.X : at.X+side : photo.Width]
					if test {
						copy(row, slices.Repeat([]bool{true}, side))
					} else if slices.Contains(row, true) {
						t.Fatalf("in %v, the training patch of %d at %v overlaps a test patch", photo, side, at)
					}
				}
			}
		}
		if len(quarters) != 4 {
			t.Errorf("in %v, test patches of %d come only from the quarters %v", photo, side, quarters)
		}
	}
}

func TestAPhotographOfAnyShapeGivesPatches(t *testing.T) {
	for _, shape := range []Shape{{512, 1, false}, {2, 300, true}, {65, 5, false}, {70, 69, true}, {1, 1, false}} {
		c := &Collection{Shape: shape, Count: 1, Photo: true, Bytes: make([]byte, shape.Pixels())}
		for _, o := range []Options{{Patch: 8}, {Patch: 64, Plain: true, Transpose: true}} {
			seen := c.Seen(o)
			if seen.Read(make([]float32, seen.Pixels()), seen.Count-1); seen.Shape != c.shape(o) {
				t.Errorf("%v gives patches of %v", shape, seen.Shape)
			}
		}
	}
}

// Each pixel of this photograph holds its own place.
func TestPlainPatchesAreThePhotographsOwnPixelsInAllEightTurns(t *testing.T) {
	c := &Collection{Shape: Shape{100, 70, true}, Count: 1, Photo: true}
	for p := range 100 * 70 {
		c.Bytes = append(c.Bytes, byte(p%100), byte(p/100), 7)
	}
	const side = 9
	train, pixels, turns := c.load(Options{Patch: side, Plain: true}).Train.Slice(100, 300), make([]float32, side*side*3), map[[2]image.Point]bool{}
	place := func(x, y int) image.Point {
		return image.Pt(int(255*pixels[3*(y*side+x)]+0.5), int(255*pixels[3*(y*side+x)+1]+0.5))
	}
	for i := range train.Count {
		train.Read(pixels, i)
		right, down := place(1, 0).Sub(place(0, 0)), place(0, 1).Sub(place(0, 0))
		turns[[2]image.Point{right, down}] = true
		for p := range side * side {
			if want := place(0, 0).Add(right.Mul(p % side)).Add(down.Mul(p / side)); place(p%side, p/side) != want || pixels[3*p+2] != levels[7] {
				t.Fatalf("pixel %d of patch %d is from %v, want %v", p, i, place(p%side, p/side), want)
			}
		}
	}
	if len(turns) != 8 {
		t.Errorf("the patches lie in these ways: %v", turns)
	}
}

func BenchmarkReadScene(b *testing.B) {
	train, pixels := load(Sources[3], Options{Patch: 32}).Train, make([]float32, 32*32)
	for i := 0; b.Loop(); i++ {
		train.Read(pixels, i%train.Count)
	}
}
