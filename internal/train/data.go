package train

import (
	"cmp"
	"io/fs"
	"slices"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/memo"
)

// Purposes keep one seed's random draws apart.
const (
	forWeights = iota
	forOrder
	forNoise
	forTestNoise
	forTrainErrorNoise
	forCodes
	forTestCodes
	forSamples
)

// Sample is some of a data set's images. Each has its own fixed noise, in whichever sample it is.
type Sample struct {
	Images  dataset.Images
	Picks   []int
	purpose int
	shift   int
}

// Only returns other images of the same set.
func (s Sample) Only(picks ...int) Sample { return Sample{s.Images, picks, s.purpose, s.shift} }

// Data is the images of an experiment and what is known about them, shared by all that use the same.
type Data struct {
	dataset.Set
	Mean []float32

	TestSet, TrainSet     Sample // all of the test set, and up to 10,000 training images
	TestProbe, TrainProbe Sample // a few hundred, for curves
	LabelProbe            Sample // more test images, since a count of mistakes is a noisier measure
	Showcase              []int  // the test images to show

	// What others have worked out from the images: a few large things, and many numbers.
	Fits, Scores memo.Mixed
}

// Small images make a larger probe affordable, and large ones only a smaller.
const smallProbe, largeProbe, probePixels, mostProbePixels = 500, 2000, 200_000, 800_000

func probeSize(s config.Settings) int {
	pixels := s.Shape().Pixels()
	if s.PlainPatches() { // whose networks do far more work for each pixel
		return min(largeProbe, probePixels/pixels)
	}
	return min(largeProbe, max(smallProbe, probePixels/pixels), mostProbePixels/pixels)
}

// Loader prepares experiments' data. It keeps the built-in data for the next who asks, and a user's while it is used.
type Loader struct {
	files  fs.FS
	sets   *memo.Memo[dataKey, dataset.Set]
	recent *memo.Memo[dataKey, *Data]
	inUse  memo.Weak[dataKey, Data]
}

type dataKey struct {
	source        *dataset.Source
	options       dataset.Options
	size, holdout int
	seen          [256]bool
}

// NewLoader takes the files of the built-in data sets.
func NewLoader(files fs.FS) *Loader {
	return &Loader{files: files, sets: memo.New[dataKey, dataset.Set](6), recent: memo.New[dataKey, *Data](8)}
}

// Photograph returns the file of the built-in photograph that no patch is cut from.
func (l *Loader) Photograph() ([]byte, error) { return fs.ReadFile(l.files, "photos/camera.png") }

// Load returns an experiment's data.
func (l *Loader) Load(e config.Experiment) (*Data, error) {
	s := e.SettingsAt(0)[0]
	source, key := s.Source(), dataKey{s.Source(), s.Options(), s.TrainSize, s.Holdout, s.Seen()}
	load := func() (dataset.Set, error) { return source.Load(l.files, key.options) }
	if source.Own != nil {
		return l.inUse.Get(key, func() *Data {
			set, _ := load() // which reads no file
			return newData(set, s)
		}), nil
	}
	return l.recent.Try(key, func() (*Data, error) {
		set, err := l.sets.Try(dataKey{source: source, options: key.options}, load)
		if err != nil {
			return nil, err
		}
		return l.inUse.Get(key, func() *Data { return newData(set, s) }), nil
	})
}

func newData(set dataset.Set, s config.Settings) *Data {
	d := &Data{Set: set, Fits: memo.NewMixed(6), Scores: memo.NewMixed(4096)}
	if s.Holdout > 0 {
		d.Test = d.Train.Slice(d.Train.Count-s.Holdout, d.Train.Count)
	}
	if s.Classes != nil {
		d.Train = d.Train.Among(s.Seen())
	}
	d.Train = d.Train.Slice(0, s.TrainSize)
	d.Mean = d.Train.Mean()
	d.TestSet = Sample{Images: d.Test, Picks: upTo(d.Test.Count), purpose: forTestNoise}
	d.TrainSet = Sample{Images: d.Train, Picks: upTo(min(10_000, d.Train.Count)), purpose: forTrainErrorNoise}
	if s.PlainPatches() {
		d.TrainSet.Picks = upTo(min(set.Test.Count, d.Train.Count))
	}
	few := probeSize(s)
	d.TestProbe, d.TrainProbe, d.LabelProbe = d.probe(d.TestSet, few), d.probe(d.TrainSet, few), d.probe(d.TestSet, 4*min(smallProbe, few))
	d.Showcase = d.showcase()
	return d
}

// probe picks a few images that score like the whole sample, by taking them evenly from every class and
// every distance from the mean image. A random few would put a false gap between training and test curves.
func (d *Data) probe(whole Sample, size int) Sample {
	images, pixels := whole.Images, make([]float32, len(d.Mean))
	rank := make([]float64, len(whole.Picks))
	for _, i := range whole.Picks {
		images.Read(pixels, i)
		rank[i] = float64(kernel.Difference(pixels, pixels, d.Mean)) / float64(len(pixels))
		if len(images.Labels) > 0 {
			rank[i] += float64(images.Labels[i])
		}
	}
	order := slices.SortedStableFunc(slices.Values(whole.Picks), func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	picks := make([]int, min(len(order), size))
	for i := range picks {
		picks[i] = order[(2*i+1)*len(order)/(2*len(picks))]
	}
	slices.Sort(picks)
	return whole.Only(picks...)
}

// showcase picks one test image of each class in turn or, without classes, those with the most contrast.
func (d *Data) showcase() []int {
	const count, among = 20, 200
	picks, pixels := upTo(min(among, d.Test.Count)), make([]float32, len(d.Mean))
	rank, seen := make([]float32, len(picks)), map[byte]float32{}
	for i := range picks {
		if len(d.Test.Labels) > 0 {
			seen[d.Test.Labels[i]]++
			rank[i] = seen[d.Test.Labels[i]]
		} else {
			d.Test.Read(pixels, i)
			rank[i] = -d.contrast(pixels)
		}
	}
	slices.SortStableFunc(picks, func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	return picks[:min(count, len(picks))]
}

// contrast is an image's distance from the mean image. A plain patch is far from that if it is merely dark or light, so
// it is measured from its own mean. The pixels are overwritten.
func (d *Data) contrast(pixels []float32) float32 {
	if d.Photo == nil || !d.Photo.Plain {
		return kernel.Difference(pixels, pixels, d.Mean)
	}
	var mean float32
	for _, value := range pixels {
		mean += value / float32(len(pixels))
	}
	kernel.Affine(pixels, pixels, 1, -mean)
	return kernel.SumSquares(pixels)
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
