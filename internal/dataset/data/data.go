// Package data holds the files of the built-in data sets. It is apart from package dataset, so that a program
// can fetch them instead.
package data

import "embed"

// Files is what dataset.Source.Load reads.
//
//go:embed mnist fashion photos
var Files embed.FS
