// Package web holds the page, which the server sends as it is written: there is no build step.
package web

import (
	"embed"
	"io/fs"
)

//go:embed page
var files embed.FS

// Page is the page's files.
var Page, _ = fs.Sub(files, "page") // fails only on a malformed path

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
