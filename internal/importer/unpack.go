package importer

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// unpack opens every archive among files, and returns the pictures and the arrays or tables, each in natural order.
func (j *job) unpack(files []File) (pictures, data []*entry, err error) {
	j.files = int64(len(files))
	if j.files > MaxFiles {
		return nil, nil, errFiles
	}
	var pending []*entry
	var size int64
	for _, file := range files {
		if file.Size < 0 || file.Size > MaxBytes-size {
			return nil, nil, errBytes
		}
		size += file.Size
		pending = append(pending, j.given(file))
	}
	for depth := 0; len(pending) > 0; depth++ {
		entries := j.withoutLitter(pending)
		sortByName(entries)
		j.meter.begin(unpackingShare*float64(depth)/(MaxNesting+1), unpackingShare*float64(depth+1)/(MaxNesting+1), totalSize(entries))
		faults, err := j.onAllCores(entries, func(i int) error { return entries[i].recognise() })
		if err != nil {
			return nil, nil, err
		}
		pending = nil
		for i, e := range entries {
			var inside []*entry
			switch fault := faults[i]; {
			case fault != nil:
				j.skip(e.name, fault)
			case e.kind == pictureFile:
				pictures = append(pictures, e)
			case e.kind == idxFile || e.kind == npyFile || e.kind == textFile:
				data = append(data, e)
			case depth == MaxNesting:
				err = fmt.Errorf("it is packed more than %d times over; unpack it first", MaxNesting)
			case e.kind == gzipFile:
				inside = []*entry{j.gunzipped(e)}
			default:
				inside, err = j.members(e)
			}
			if errors.As(err, new(notImages)) {
				j.skip(e.name, err)
			} else if err != nil {
				return nil, nil, about(e.name, err)
			}
			pending, err = append(pending, inside...), nil
		}
	}
	sortByName(pictures)
	sortByName(data)
	return pictures, data, nil
}

func sortByName(entries []*entry) {
	slices.SortStableFunc(entries, func(a, b *entry) int { return compareNaturally(a.name, b.name) })
}

// withoutLitter drops what systems leave in folders. The first part of a name was chosen by the user, and may be hidden.
func (j *job) withoutLitter(entries []*entry) []*entry {
	return slices.DeleteFunc(entries, func(e *entry) bool {
		parts := strings.Split(e.name, "/")
		litter := slices.ContainsFunc(parts[1:], isLitter) || len(parts) == 1 && len(entries) > 1 && isLitter(e.name)
		if litter {
			j.note("Hidden and system files were ignored.")
		}
		return litter
	})
}

func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." && name != ".." ||
		slices.Contains([]string{"__macosx", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

// members lists an archive's files under its own name, as if it were a folder.
func (j *job) members(archive *entry) ([]*entry, error) {
	content, err := j.seekable(archive)
	if err != nil {
		return nil, err
	}
	if archive.kind == zipFile {
		return j.zipMembers(archive.name, content)
	}
	return j.tarMembers(archive.name, content)
}

func (j *job) seekable(e *entry) (*io.SectionReader, error) {
	if e.content == nil {
		data, err := e.readAll(MaxHeldBytes - j.held)
		j.held += int64(len(data))
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
	}
	content, err := e.content()
	if err != nil {
		return nil, err
	}
	j.archives = append(j.archives, content)
	return io.NewSectionReader(content, 0, e.size), nil
}

func (j *job) member(archive, name string, size int64, open func() (io.ReadCloser, error)) (*entry, error) {
	j.files++
	if j.files > MaxFiles {
		return nil, errFiles
	}
	return j.streamed(archive+path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), size, open), nil
}

func (j *job) zipMembers(name string, content *io.SectionReader) (members []*entry, err error) {
	const encrypted = 1
	archive, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are never used as paths
		return nil, errors.New("the zip file is damaged or cut short")
	}
	for _, file := range archive.File {
		switch {
		case !file.Mode().IsRegular():
			continue
		case file.Flags&encrypted != 0:
			return nil, errors.New("the zip file has a password; unpack it first")
		case file.Method != zip.Store && file.Method != zip.Deflate:
			return nil, errors.New("the zip file is compressed in an unusual way; unpack it first")
		case file.Name == "xl/workbook.xml" || file.Name == "META-INF/manifest.xml" || file.Name == "word/document.xml":
			return nil, errOffice
		}
		if err := j.countUnpacked(file.UncompressedSize64); err != nil {
			return nil, err
		}
		member, err := j.member(name, file.Name, int64(file.UncompressedSize64), file.Open)
		if err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	return members, nil
}

func (j *job) tarMembers(name string, content *io.SectionReader) (members []*entry, err error) {
	for archive := tar.NewReader(content); j.ctx.Err() == nil; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		start, _ := content.Seek(0, io.SeekCurrent)
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) || header.Size > content.Size()-start {
			return nil, errors.New("the tar file is damaged or cut short")
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		member, err := j.member(name, header.Name, header.Size, func() (io.ReadCloser, error) {
			return io.NopCloser(io.NewSectionReader(content, start, header.Size)), nil
		})
		if err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	return members, j.ctx.Err()
}
