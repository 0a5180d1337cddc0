package protocol

import (
	"slices"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/session"
)

// These are the answers to what a page asks outside its stream.

// Catalogue is what the page is built from.
func Catalogue(library lesson.Library) map[string]any {
	lessons := []map[string]any{}
	for _, l := range library {
		lessons = append(lessons, map[string]any{"name": l.Name, "title": l.Title, "steps": len(l.Steps)})
	}
	return map[string]any{
		"settings": config.Declared,
		"presets":  config.Presets(),
		"figures":  figure.Kinds,
		"lessons":  lessons,
		"paces":    session.Paces,
		"themes":   map[string]*render.Theme{"light": render.Light, "dark": render.Dark},
		"limits": map[string]int64{
			"runs": config.MaxRuns, "layers": config.MaxLayers, "lesson_bytes": lesson.MaxBytes,
			"upload_bytes": importer.MaxBytes, "upload_files": importer.MaxFiles, "picture_bytes": host.MaxWholeBytes,
		},
	}
}

// Upload describes a visitor's images, as some options prepare them.
func Upload(source *dataset.Source, options dataset.Options) map[string]any {
	own, classes := source.Own, []map[string]any{}
	for class, count := range own.ClassCounts() {
		classes = append(classes, map[string]any{"name": own.Classes[class], "count": count})
	}
	return map[string]any{
		"id": source.Name, "name": source.Label, "count": own.Count, "train": source.Count, "own_split": own.Tests > 0, "patches": own.Photo,
		"shape": source.Shape(options), "classes": classes, "notes": append([]string{}, own.Notes...),
		"skipped": append([]dataset.Skip{}, own.Skipped...), "skipped_count": own.SkippedCount,
	}
}

// Picture describes one that is held to be cleaned.
func Picture(p *host.Picture) map[string]any {
	return map[string]any{
		"id": p.ID, "width": p.Width, "height": p.Height, "colour": p.Colour,
		"noise": p.Noise.Name, "level": p.Noise.Level, "smeared": p.Noise.Smeared, "estimate": p.Noise.String(),
	}
}

// Files lists what can be exported.
func Files(subject export.Subject) []export.File {
	return append(export.Files(subject), export.Archive(subject))
}

// File finds one of those.
func File(subject export.Subject, name string) (export.File, error) {
	files := Files(subject)
	if i := slices.IndexFunc(files, func(file export.File) bool { return file.Name == name }); i >= 0 {
		return files[i], nil
	}
	return export.File{}, errs.New(errs.NotFound, "this session has no file %.40q", name)
}
