// Package web holds the page and the lessons. The page is sent as it is written: there is no build step.
package web

import (
	"embed"
	"io/fs"
)

//go:embed page lessons
var files embed.FS

// The page's files, and the built-in lessons. Sub fails only on a malformed path.
var (
	Page, _    = fs.Sub(files, "page")
	Lessons, _ = fs.Sub(files, "lessons")
)

// Assets lists the files that the page loads.
func Assets() (paths []string) {
	_ = fs.WalkDir(Page, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && path != "index.html" {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
