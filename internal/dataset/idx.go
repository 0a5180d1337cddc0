package dataset

import (
	"encoding/binary"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
)

func loadIDX(folder string, pen Pen) Set {
	set := Set{Pen: pen}
	var loading sync.WaitGroup
	for prefix, images := range map[string]*Images{"train": &set.Train, "t10k": &set.Test} {
		loading.Go(func() {
			path := "data/" + folder + "/" + prefix
			pixels, sizes := readIDX(path + "-images-idx3-ubyte.gz")
			labels, _ := readIDX(path + "-labels-idx1-ubyte.gz")
			*images = Images{Shape: Shape{Width: sizes[2], Height: sizes[1]}, Count: sizes[0], Labels: labels, bytes: pixels}
		})
	}
	loading.Wait()
	return set
}

// readIDX reads an embedded array of bytes: a word that ends in the number of dimensions, a word for
// the size of each, and the values.
func readIDX(path string) (values []byte, sizes []int) {
	file := must(gzip.NewReader(must(files.Open(path))))
	word := func() int {
		var bytes [4]byte
		must(io.ReadFull(file, bytes[:]))
		return int(binary.BigEndian.Uint32(bytes[:]))
	}
	count := 1
	for range word() & 0xff {
		sizes = append(sizes, word())
		count *= sizes[len(sizes)-1]
	}
	values = make([]byte, count)
	must(io.ReadFull(file, values))
	return values, sizes
}
