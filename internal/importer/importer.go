// Package importer turns the files that a user brings into a collection of images.
//
// Files are unpacked and recognised by their content. Pictures are decoded one by one. IDX, NumPy and delimited text
// all become an array, which is read twice: once to learn its layout and range, and once for its pixels.
// Either way gives samples, which are assembled into the collection.
package importer

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"autoencoder-playground/internal/dataset"
)

// Content is the bytes of a file.
type Content interface {
	io.ReaderAt
	io.Closer
}

// File is one of the files that a user has brought.
type File struct {
	Name string // slash-separated and relative; the user's own text
	Size int64
	Open func() (Content, error) // may be called more than once, and concurrently
}

// Read finds the images in files. Its errors are one line for a student, or that of ctx once it has ended.
// progress may be nil, and is never called concurrently.
func Read(ctx context.Context, files []File, room Room, progress func(fraction float64)) (*dataset.Collection, error) {
	if len(files) == 0 {
		return nil, errors.New("there are no files to read")
	}
	j := &job{ctx: ctx, room: room, title: title(files), meter: meter{report: progress}}
	defer j.close()
	collection, err := guarded(func() (*dataset.Collection, error) { return j.read(files) })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, about(j.title, err)
	}
	j.meter.finish()
	return collection, nil
}

func (j *job) read(files []File) (*dataset.Collection, error) {
	if exported, err := j.readExported(files); exported != nil || err != nil {
		return exported, err
	}
	pictures, data, err := j.unpack(files)
	if err != nil {
		return nil, err
	}
	j.meter.begin(unpackingShare, 1, totalSize(pictures)+2*totalSize(data))

	// A data set often comes with a few pictures of it, and pictures with a table about them: the greater part wins.
	var stacks []*stack
	var lists []*survey
	for _, file := range data {
		stack, list, err := j.examine(file)
		switch {
		case stack != nil:
			stacks = append(stacks, stack)
		case list != nil:
			lists = append(lists, list)
		case !j.fatal(err) && (errors.As(err, new(notImages)) || len(pictures) > len(data)):
			j.skip(file.name, err)
		default:
			return nil, about(file.name, err)
		}
	}
	var samples []sample
	stacks = j.withoutNoisyTwins(j.withoutCopies(stacks))
	if totalCount(stacks) > len(pictures) {
		for _, picture := range pictures {
			j.skip(picture.name, errors.New("it is a picture beside a larger set of images in arrays or tables"))
		}
		samples, err = j.readStacks(stacks, lists)
	} else {
		for _, stack := range stacks {
			j.skip(stack.name, errors.New("it is an array or table beside a larger set of pictures"))
		}
		samples, err = j.readPictures(pictures, lists)
	}
	if err != nil {
		return nil, err
	}
	for _, list := range lists {
		if !list.used {
			j.skip(list.name, list.whyNotImages())
		}
	}
	return j.assemble(samples)
}

// readExported reads the playground's own file of a collection, if that is among the files. It is all that counts.
func (j *job) readExported(files []File) (*dataset.Collection, error) {
	i := slices.IndexFunc(files, func(file File) bool { return path.Ext(file.Name) == path.Ext(dataset.FileName) })
	if i < 0 {
		return nil, nil
	}
	content, err := files[i].Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return dataset.Read(io.NewSectionReader(content, 0, files[i].Size), func(pixels, images int) error {
		if pixels > MaxStoredBytes {
			return errStored
		} else if images > MaxImages {
			return errImages
		}
		return j.room.ask(int64(pixels))
	})
}

// title is what to call files in an error about them all.
func title(files []File) string {
	first, _, _ := strings.Cut(files[0].Name, "/")
	if len(files) == 1 {
		return files[0].Name
	}
	for _, file := range files {
		if !strings.HasPrefix(file.Name, first+"/") {
			return first + " and the rest"
		}
	}
	return first
}
