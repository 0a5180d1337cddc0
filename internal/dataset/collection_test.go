package dataset

import (
	"bytes"
	"slices"
	"testing"
)

// numbered holds images whose pixels, and label, are their own number.
func numbered(count, tests int) *Collection {
	c := &Collection{Width: 3, Height: 2, Count: count, Tests: tests}
	for i := range count {
		c.Bytes, c.Labels = append(c.Bytes, bytes.Repeat([]byte{byte(i)}, 6)...), append(c.Labels, byte(i))
	}
	return c
}

func TestTheSplitKeepsTheFilesOwnAndOtherwiseHoldsOutAFifth(t *testing.T) {
	for _, c := range []struct{ count, own, train, test int }{{100, 0, 80, 20}, {100, 7, 93, 7}, {12, 0, 10, 2}, {2, 0, 1, 1}, {5, 5, 4, 1}} {
		source := numbered(c.count, c.own).Source("", "")
		set := load(source, Options{})
		all := slices.Concat(set.Train.Labels, set.Test.Labels)
		if set.Train.Count != c.train || source.Count != c.train || set.Test.Count != c.test || len(slices.Compact(slices.Sorted(slices.Values(all)))) != c.count {
			t.Errorf("%v: trains on %v and tests on %v", c, set.Train.Labels, set.Test.Labels)
		}
		if c.count == 100 && (slices.IsSorted(set.Train.Labels) || (slices.Min(set.Test.Labels) == 93) != (c.own > 0)) {
			t.Errorf("%v: trains on %v and tests on %v", c, set.Train.Labels, set.Test.Labels)
		}
		for i, label := range set.Test.Labels {
			if set.Test.Slice(i, i+1).raw(0)[0] != label {
				t.Errorf("%v: test image %d has another's label", c, i)
			}
		}
	}
}

func TestInvertTransposeAndSize(t *testing.T) {
	c := &Collection{Shape: Shape{3, 1, true}, Count: 1, Bytes: []byte{1, 2, 3, 4, 5, 6, 7, 8, 9}}
	tall := &Collection{Width: 2, Height: 3, Count: 1, Bytes: []byte{1, 2, 3, 4, 5, 6}}
	for _, test := range []struct {
		*Collection
		Options
		shape Shape
		want  []byte
	}{
		{c, Options{Invert: true, Transpose: true}, Shape{1, 3, true}, []byte{254, 253, 252, 251, 250, 249, 248, 247, 246}},
		{c, Options{Size: 2}, Shape{2, 2, true}, bytes.Repeat([]byte{4, 5, 6}, 4)},
		{tall, Options{Transpose: true}, Shape{Width: 3, Height: 2}, []byte{1, 3, 5, 2, 4, 6}},
		{tall, Options{Transpose: true, Size: 2}, Shape{Width: 2, Height: 2}, []byte{1, 3, 2, 4}},
	} {
		if got := test.Seen(test.Options); got.Shape != test.shape || test.Source("", "").Shape(test.Options) != test.shape || !slices.Equal(got.bytes, test.want) {
			t.Errorf("%+v gives %v of %v", test.Options, got.bytes, got.Shape)
		}
	}
}
