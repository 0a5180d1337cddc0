package dataset

import (
	"cmp"
	"embed"
	"encoding/binary"
	"io"
	"io/fs"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"
)

func idxLoader(folder string, pen Pen) func(fs.FS, Options) (Set, error) {
	return func(files fs.FS, _ Options) (Set, error) {
		set := Set{Pen: pen}
		var loading errgroup.Group
		for prefix, images := range map[string]*Images{"train": &set.Train, "t10k": &set.Test} {
			loading.Go(func() error {
				pixels, sizes, err := readIDX(files, folder+"/"+prefix+"-images-idx3-ubyte.gz", 3)
				labels, _, labelsErr := readIDX(files, folder+"/"+prefix+"-labels-idx1-ubyte.gz", 1)
				*images = Images{Width: int(sizes[2]), Height: int(sizes[1]), Count: int(sizes[0]), Labels: labels, bytes: pixels}
				return cmp.Or(err, labelsErr)
			})
		}
		err := loading.Wait()
		return set, err
	}
}

// The training labels are small, and settings are checked against them before any image is loaded.
//
//go:embed data/*/train-labels-idx1-ubyte.gz
var labelFiles embed.FS

func idxLabels(folder string) func() []byte {
	return sync.OnceValue(func() []byte {
		labels, _, _ := readIDX(labelFiles, "data/"+folder+"/train-labels-idx1-ubyte.gz", 1) // which is built in
		return labels
	})
}

// readIDX reads a built-in array of bytes: a word for its type, a word for the size of each dimension, and the values.
func readIDX(files fs.FS, path string, dimensions int) (values []byte, sizes []uint32, err error) {
	header := make([]uint32, 1+dimensions)
	sizes = header[1:]
	file, err := files.Open(path)
	if err != nil {
		return nil, sizes, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		err = binary.Read(unpacked, binary.BigEndian, header)
	}
	if err != nil {
		return nil, sizes, err
	}
	count := 1
	for _, size := range sizes {
		count *= int(size)
	}
	values = make([]byte, count)
	_, err = io.ReadFull(unpacked, values)
	return values, sizes, err
}
