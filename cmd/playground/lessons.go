package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/web"
)

// quickWork is about two seconds of training on two cores.
const quickWork = 4e10

// checkLessons trains lessons and tests what they claim.
func checkLessons(ctx context.Context, args []string, c console) error {
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	seeds := flags.Int("seeds", 3, "how many seeds to train each experiment with")
	quick := flags.Bool("quick", false, "leave out the experiments that take more than a few seconds")
	paths, err := parseFlags(flags, args, c)
	if err != nil {
		return err
	}
	library, err := readLessons(paths...)
	if len(paths) == 0 {
		library, err = builtInLessons()
	}
	if err != nil {
		return err
	}
	limit, held, failed := math.Inf(1), 0, 0
	if *quick {
		limit = quickWork
	}
	for _, l := range library {
		for v, err := range l.Check(ctx, loader, *seeds, limit) {
			if err != nil {
				return err
			}
			outcome := "ok   "
			held++
			if !v.Holds {
				outcome, held, failed = "FALSE", held-1, failed+1
			}
			values := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.4g", v.Values), "[]"), " ", " < ")
			fmt.Fprintf(c.out, "%s %s:%d, seed %d, %.0f s: %s  (%s)\n", outcome, l.Name, v.Line, v.Seed, v.Seconds, v.Text, values)
		}
	}
	fmt.Fprintf(c.out, "%s held, and %d did not.\n", plural.Of(held, "claim"), failed)
	if failed > 0 || held == 0 {
		return fmt.Errorf("%d of %s held", held, plural.Of(held+failed, "claim"))
	}
	return ctx.Err()
}

func builtInLessons() (lesson.Library, error) { return lesson.Load(web.Lessons, "web/lessons") }

// readLessons reads lesson files, and folders of them.
func readLessons(paths ...string) (library lesson.Library, err error) {
	for _, path := range paths {
		more := make(lesson.Library, 1)
		if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
			more, err = lesson.Load(os.DirFS(path), path)
		} else if text, readErr := os.ReadFile(path); readErr != nil {
			err = readErr
		} else {
			more[0], err = lesson.Parse(path, text)
		}
		if err != nil {
			return nil, err
		}
		library = slices.Concat(library, more)
	}
	return library, nil
}
