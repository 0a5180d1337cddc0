package experiment

import (
	"cmp"
	"slices"
	"sync"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/baseline"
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
)

// Corruption is a kind of noise at a level.
type Corruption struct {
	*ae.Noise
	Level float64
}

// Clean is no corruption.
var Clean = Corruption{Noise: ae.NoNoise}

// Corruption is the noise that the run trains on.
func (s Settings) Corruption() Corruption { return corruption(s.Noise, s.Level) }

// TestCorruption is the noise that every run is shown and scored on.
func (s Settings) TestCorruption() Corruption { return corruption(s.TestNoise, s.TestLevel) }

func corruption(noise string, level float64) Corruption {
	if noises.named[noise] == ae.NoNoise {
		return Clean
	}
	return Corruption{noises.named[noise], level}
}

func (c Corruption) hitsPixels() bool { return c != Clean && !c.Additive }

// String is the noise in a few words.
func (c Corruption) String() string {
	switch {
	case c == Clean:
		return "no noise"
	case c.Additive:
		return c.Label + " noise, σ = " + plain(c.Level)
	}
	return c.Label + " noise, level " + plain(c.Level)
}

// Sample is some of a data set's images. Each has its own fixed noise, in whichever sample it is.
type Sample struct {
	Images  dataset.Images
	Picks   []int
	purpose int
}

// Only returns other images of the same set.
func (s Sample) Only(picks ...int) Sample { return Sample{s.Images, picks, s.purpose} }

// Data is the images of an experiment and what is known about them, shared by all that use the same.
type Data struct {
	dataset.Set
	Mean []float32

	TestSet, TrainSet     Sample // all of the test set, and up to 10,000 training images
	TestProbe, TrainProbe Sample // a few hundred, for curves
	LabelProbe            Sample // more test images, since a count of mistakes is a noisier measure
	Showcase              []int  // the test images to show

	pca    func() baseline.PCA
	wiener *memo.Memo[baselineKey, ae.Network]
	errors *memo.Memo[baselineKey, float64]
}

type dataKey struct {
	source        *dataset.Source
	options       dataset.Options
	size, holdout int
}

// Small images make a larger probe affordable, and large ones only a smaller.
const smallProbe, largeProbe, probePixels, mostProbePixels = 500, 2000, 200_000, 800_000

var (
	recent = memo.New[dataKey, *Data](8) // of the built-in data, which is kept for the next visitor
	inUse  memo.Weak[dataKey, Data]
)

// Source describes the run's data set.
func (s Settings) Source() *dataset.Source { return s.source }

// Options says how the run's images are prepared, and leaves out what its data set does not use.
func (s Settings) Options() dataset.Options {
	options := s.allOptions()
	if s.source.Patches {
		options.Size = 0
	} else {
		options.Patch = 0
	}
	return options
}

func (s Settings) allOptions() dataset.Options {
	return dataset.Options{Patch: s.Patch, Size: s.Size, Invert: s.Invert, Transpose: s.Transpose}
}

// Shape is the shape of the run's images.
func (s Settings) Shape() dataset.Shape { return s.source.Shape(s.Options()) }

func (s Settings) dataKey() dataKey { return dataKey{s.source, s.Options(), s.TrainSize, s.Holdout} }

// LoadData returns the data that settings ask for.
func LoadData(s Settings) *Data {
	load := func() *Data { return inUse.Get(s.dataKey(), func() *Data { return newData(s) }) }
	if s.source.Own != nil {
		return load()
	}
	return recent.Get(s.dataKey(), load)
}

func newData(s Settings) *Data {
	d := &Data{Set: s.Source().Load(s.Options()), wiener: memo.New[baselineKey, ae.Network](4), errors: memo.New[baselineKey, float64](4096)}
	if s.Holdout > 0 {
		d.Test = d.Train.Slice(d.Train.Count-s.Holdout, d.Train.Count)
	}
	d.Train = d.Train.Slice(0, s.TrainSize)
	d.Mean = d.Train.Mean()
	d.TestSet = Sample{d.Test, upTo(d.Test.Count), forTestNoise}
	d.TrainSet = Sample{d.Train, upTo(min(10_000, d.Train.Count)), forTrainErrorNoise}
	few := min(largeProbe, max(smallProbe, probePixels/len(d.Mean)), mostProbePixels/len(d.Mean))
	d.TestProbe, d.TrainProbe, d.LabelProbe = d.probe(d.TestSet, few), d.probe(d.TrainSet, few), d.probe(d.TestSet, 4*min(smallProbe, few))
	d.Showcase = d.showcase()
	d.pca = sync.OnceValue(func() baseline.PCA { return baseline.FitPCA(d.Train, d.Mean) })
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
			rank[i] = -kernel.Difference(pixels, pixels, d.Mean)
		}
	}
	slices.SortStableFunc(picks, func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	return picks[:min(count, len(picks))]
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
