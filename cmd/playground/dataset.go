package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/importer"
)

func describeDataset(ctx context.Context, args []string, c console) error {
	flags := flag.NewFlagSet("dataset", flag.ContinueOnError)
	flags.Int("size", 0, "scale the middle square of each image to this `side` (default: its own size, or 32 if above 64)")
	flags.Int("patch", config.UsualOptions().Patch, "the `side` of the patches cut from a single photograph")
	flags.Bool("invert", false, "swap light and dark")
	flags.Bool("transpose", false, "swap rows and columns, as EMNIST needs")
	out := flags.String("out", "", "write the images as the network will see them to this .npy `file`")
	paths, err := parseFlags(flags, args, c)
	switch {
	case err != nil:
		return err
	case len(paths) != 1:
		return errors.New("dataset takes one file or folder; see playground dataset --help")
	}
	given := map[string]json.RawMessage{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = []byte(f.Value.String()) })
	delete(given, "out")
	o, err := config.ParseOptions(given)
	if err != nil {
		return err
	}
	collection, err := importPath(ctx, paths[0], c)
	if err != nil {
		return err
	}
	if *out != "" {
		if err := saveFile(*out, func(w io.Writer) error { return export.NPY(w, collection.Seen(o)) }); err != nil {
			return fmt.Errorf("%s was not written: %w", *out, err)
		}
	}
	describe(c.out, collection, o)
	return nil
}

// importPath reads a file or a folder of images, with a progress bar if someone is watching.
func importPath(ctx context.Context, path string, c console) (*dataset.Collection, error) {
	files, err := importer.Files(path)
	if err != nil {
		return nil, err
	}
	progress, finish := startBar(c.err, "reading")
	defer finish()
	collection, err := importer.Read(ctx, files, nil, progress)
	if ctx.Err() != nil {
		return nil, errors.New("reading was interrupted")
	}
	return collection, err
}

func describe(out io.Writer, c *dataset.Collection, o dataset.Options) {
	source := c.Source("", "")
	seen, tone := source.Shape(o), "grey"
	if c.Colour {
		tone = "colour"
	}
	switch {
	case c.Photo:
		fmt.Fprintf(out, "Images:  one photograph, %d×%d, %s, cut into patches of %d×%d\n", c.Width, c.Height, tone, seen.Width, seen.Height)
	default:
		fmt.Fprintf(out, "Images:  %d, %d×%d, %s\n", c.Count, seen.Width, seen.Height, tone)
		if c.Tests > 0 {
			fmt.Fprintf(out, "Split:   %d to train and %d to test, as in the files\n", source.Count, c.Tests)
		} else {
			fmt.Fprintf(out, "Split:   %d to train and %d held out to test\n", source.Count, c.Count-source.Count)
		}
	}
	fmt.Fprintln(out, "Classes:", classCounts(c))
	for _, note := range c.Notes {
		fmt.Fprintln(out, "Note:   ", note)
	}
	for _, skip := range c.Skipped {
		fmt.Fprintf(out, "Skipped: %s: %s\n", skip.Name, skip.Reason)
	}
	if more := c.SkippedCount - len(c.Skipped); more > 0 {
		fmt.Fprintf(out, "Skipped: %d more\n", more)
	}
}

func classCounts(c *dataset.Collection) string {
	if len(c.Classes) == 0 {
		return "none"
	}
	counts, words := c.ClassCounts(), make([]string, len(c.Classes))
	for i, class := range c.Classes {
		words[i] = fmt.Sprintf("%s (%d)", class, counts[i])
	}
	return strings.Join(words, ", ")
}

// saveFile writes beside the path and then renames, so that a failure leaves no half of a file.
func saveFile(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not an ordinary file")
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".playground-*")
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	if err := file.Chmod(0o644); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// findImages reads an experiment's own images from the given path, or else from the one that it names. That may be
// from the working folder or from the experiment file's. Failing that, it looks for the same images among exports.
func findImages(ctx context.Context, file, given string, c console) config.Finder {
	return func(name, digest string) (*dataset.Source, error) {
		paths := []string{name, filepath.Join(filepath.Dir(file), name)}
		if given != "" {
			name, paths = given, []string{given}
		} else if digest != "" {
			paths = append(paths, filepath.Join(filepath.Dir(file), dataset.FileName))
		}
		for i, path := range paths {
			if _, err := os.Stat(path); err != nil {
				continue
			}
			collection, err := importPath(ctx, path, c)
			if err != nil {
				return nil, err
			}
			if collection.SkippedCount > 0 {
				fmt.Fprintf(c.err, "Skipped: %d; playground dataset says which, and why.\n", collection.SkippedCount)
			}
			source, isExport := collection.Source(name, filepath.Base(name)), i == 2
			switch same := digest == "" || source.Digest() == digest; {
			case isExport && !same:
				continue
			case isExport:
				source.Label = "Your images"
			case !same:
				fmt.Fprintf(c.err, "The images in %s are not those that this was trained on before.\n", path)
			}
			return source, nil
		}
		return nil, fmt.Errorf("%.200q is no file or folder, and none of %s; --dataset says where your own images are", name, config.BuiltInNames())
	}
}
