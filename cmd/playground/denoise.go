package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/importer"
)

// maxPictureBytes is a little more than the largest array of doubles that can be cleaned.
const maxPictureBytes = 600 << 20

var pictureEndings = []string{".png", ".npy", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".heic"}

func ending(path string) string { return strings.ToLower(filepath.Ext(path)) }

func denoiseFiles(ctx context.Context, args []string, c console) error {
	flags := flag.NewFlagSet("denoise", flag.ContinueOnError)
	out := flags.String("out", "", "the .png or .npy `file` to write, or a folder for several")
	paths, err := parseFlags(flags, args, c)
	if err != nil {
		return err
	}
	if len(paths) < 2 || *out == "" {
		return errors.New("denoise takes a file of weights, some pictures or folders, and --out; see playground denoise --help")
	}
	model, err := openModel(ctx, paths[0], c)
	if err != nil {
		return fmt.Errorf("%s: %w", paths[0], err)
	}
	all, err := planCleaning(paths[1:], *out)
	if err != nil {
		return err
	} else if err := checkTargets(all, paths[0]); err != nil {
		return err
	}
	failed := 0
	for _, one := range all {
		switch err := one.clean(ctx, model, c); {
		case ctx.Err() != nil:
			return errors.New("cleaning was interrupted")
		case err != nil && len(all) == 1:
			return fmt.Errorf("%s: %w", one.from, err)
		case err != nil:
			failed++
			fmt.Fprintf(c.err, "%s: %v\n", one.from, err)
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of the %d pictures could not be cleaned", failed, len(all))
	}
	return nil
}

func openModel(ctx context.Context, path string, c console) (denoise.Model, error) {
	file, err := readUpTo(path, export.MaxWeightsBytes)
	if err != nil {
		return denoise.Model{}, err
	}
	return export.ReadModel(file, findImages(ctx, path, "", c), loader)
}

// readUpTo reads a file. Its errors leave the path to the caller.
func readUpTo(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is larger than the limit of %d MB", limit>>20)
	}
	file, err := os.ReadFile(path)
	return file, errors.Unwrap(err)
}

// cleaning is a picture's file, and where its result goes.
type cleaning struct{ from, to string }

func planCleaning(paths []string, out string) (all []cleaning, err error) {
	for _, path := range paths {
		found, err := findPictures(path, out)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	if info, err := os.Stat(out); err == nil && !info.IsDir() || err != nil && slices.Contains(pictureEndings, ending(out)) {
		if len(all) > 1 {
			return nil, fmt.Errorf("--out must be a folder for %d pictures, and not the file %s", len(all), out)
		} else if ending(out) != ".png" && ending(out) != ".npy" {
			return nil, fmt.Errorf("--out must end in .png or .npy, or be a folder, and %s is none of those", out)
		}
		return []cleaning{{all[0].from, out}}, nil
	}
	stem, sharing := func(one cleaning) string { return strings.TrimSuffix(one.to, filepath.Ext(one.to)) }, map[string]int{}
	for _, one := range all {
		if ending(one.to) != ".npy" {
			sharing[strings.ToLower(stem(one))]++
		}
	}
	for i, one := range all {
		switch {
		case ending(one.to) == ".npy" || ending(one.to) == ".png":
		case sharing[strings.ToLower(stem(one))] > 1: // cat.jpg beside cat.png
			one.to += ".png"
		default:
			one.to = stem(one) + ".png"
		}
		all[i].to = filepath.Join(out, one.to)
	}
	return all, nil
}

// findPictures lists a file, or the pictures in a folder, each with its path from there. It passes over hidden files, and
// over the results of an earlier time.
func findPictures(path, out string) (found []cleaning, err error) {
	if info, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	} else if !info.IsDir() {
		return []cleaning{{path, filepath.Base(path)}}, nil
	}
	results, _ := os.Stat(out) // there may be none
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil || name == ".":
			return err
		case entry.IsDir():
			if info, _ := entry.Info(); hidden || os.SameFile(info, results) {
				return fs.SkipDir
			}
		case !hidden && slices.Contains(pictureEndings, ending(name)):
			found = append(found, cleaning{filepath.Join(path, name), name})
		}
		return nil
	})
	if err == nil && found == nil {
		err = errors.New("it holds no pictures")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return found, nil
}

// checkTargets refuses, before anything is written, to overwrite an input under any of its names, or one result with another.
func checkTargets(all []cleaning, weights string) error {
	bySize, taken := map[int64][]fs.FileInfo{}, map[string]string{}
	for _, one := range append([]cleaning{{from: weights}}, all...) {
		if info, err := os.Stat(one.from); err == nil {
			bySize[info.Size()] = append(bySize[info.Size()], info)
		}
	}
	for _, one := range all {
		target, err := os.Stat(one.to)
		if err == nil && slices.ContainsFunc(bySize[target.Size()], func(input fs.FileInfo) bool { return os.SameFile(input, target) }) {
			return fmt.Errorf("%s is an input, and would be overwritten; choose another --out", one.to)
		} else if other, ok := taken[strings.ToLower(one.to)]; ok {
			return fmt.Errorf("%s and %s would both be written to %s; clean them apart", other, one.from, one.to)
		}
		taken[strings.ToLower(one.to)] = one.from
	}
	return nil
}

func (one cleaning) clean(ctx context.Context, model denoise.Model, c console) error {
	file, err := readUpTo(one.from, maxPictureBytes)
	if err != nil {
		return err
	}
	job := denoise.Job{}
	if job.Picture, err = importer.Whole(file, nil); err != nil {
		return err
	}
	noise := denoise.EstimateNoise(job.Picture)
	told := noise.Corruption
	if noise.Unknown {
		told = model.Settings.TestCorruption()
	}
	if job.Method, err = model.Given(told).Method(job.Shape); err != nil {
		return err
	} else if err := os.MkdirAll(filepath.Dir(one.to), 0o755); err != nil {
		return err
	}
	write := denoise.Picture.WritePNG
	if ending(one.to) == ".npy" {
		job.Depth, write = denoise.Floats, func(p denoise.Picture, w io.Writer) error { return export.PictureNPY(w, p) }
	} else if job.Picture.Depth == denoise.Floats {
		job.Depth = denoise.Bits8
	}
	isPhotograph := model.Settings.Source().Patches // which the estimate is for
	if isPhotograph {
		job.Own = noise
	}
	progress, finish := startBar(c.err, "cleaning")
	job.Progress = progress
	result, err := job.Run(ctx)
	if finish(); err != nil {
		return err
	} else if err := saveFile(one.to, func(w io.Writer) error { return write(result.Picture, w) }); err != nil {
		return fmt.Errorf("%s cannot be written: %w", one.to, err)
	}
	if !isPhotograph {
		fmt.Fprintf(c.out, "%s: %d×%d\n", one.to, job.Width, job.Height)
		return nil
	}
	fmt.Fprintf(c.out, "%s: %d×%d; it seemed to have %v\n", one.to, job.Width, job.Height, job.Own)
	if misfit := model.Misfit(job.Shape, job.Own.Corruption); misfit != "" && !job.Own.Unknown {
		fmt.Fprintf(c.err, "%s: note that %s\n", one.from, misfit)
	}
	return nil
}
