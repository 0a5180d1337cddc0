package importer

import (
	"errors"
	"os"
	"path"
	"path/filepath"
)

// Files lists a file, or all the files under a folder, on disk. It follows links, and enters no folder twice.
func Files(location string) ([]File, error) {
	location, err := filepath.Abs(location)
	if err != nil {
		return nil, about("the folder", err)
	}
	name := filepath.Base(location)
	l := listing{entered: map[string]bool{}}
	if _, err := os.Stat(location); err != nil {
		return nil, about(name, err)
	}
	if err := l.add(location, name); err != nil {
		return nil, about(name, err)
	}
	if len(l.files) == 0 {
		return nil, about(name, errors.New("it holds no files"))
	}
	return l.files, nil
}

type listing struct {
	files   []File
	entered map[string]bool
}

func (l *listing) add(location, name string) error {
	info, err := os.Stat(location)
	if err == nil && info.IsDir() {
		return l.enter(location, name)
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil // opening a pipe would wait for ever
	}
	if len(l.files) == MaxFiles {
		return errFiles
	}
	file := File{Name: name, Open: func() (Content, error) { return os.Open(location) }}
	if err == nil { // a broken link is listed too, so that Read says why it is left out
		file.Size = info.Size()
	}
	l.files = append(l.files, file)
	return nil
}

func (l *listing) enter(location, name string) error {
	location, err := filepath.EvalSymlinks(location)
	if err != nil || l.entered[location] {
		return about(name, err)
	}
	l.entered[location] = true
	children, err := os.ReadDir(location)
	if err != nil {
		return about(name, err)
	}
	for _, child := range children {
		if child.IsDir() && isLitter(child.Name()) {
			continue
		}
		if err := l.add(filepath.Join(location, child.Name()), path.Join(name, child.Name())); err != nil {
			return err
		}
	}
	return nil
}
