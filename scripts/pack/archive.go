package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"path"
	"slices"
	"time"
)

// A file is an entry of an archive, or an archive itself.
type file struct {
	name      string
	data      []byte
	isProgram bool
}

func (f file) mode() fs.FileMode {
	if f.isProgram {
		return 0o755
	}
	return 0o644
}

func readFiles(folder fs.FS, patterns ...string) (files []file, _ error) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(folder, pattern)
		for _, name := range names {
			data, err := fs.ReadFile(folder, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: name, data: data})
		}
	}
	return files, nil
}

func within(folder string, files ...file) []file {
	files = slices.Clone(files)
	for i := range files {
		files[i].name = path.Join(folder, files[i].name)
	}
	return files
}

// archive returns the download for one target.
func (r release) archive(t target, program []byte, notices file) file {
	name := "audit-" + r.version.tag + "-" + t.name
	files := within(name, append([]file{{t.programName(), program, true}, notices}, r.manual...)...)
	if t.isFor("windows") {
		return file{name: name + ".zip", data: zipped(files, r.time)}
	}
	return file{name: name + ".tar.gz", data: tarred(files, r.time)}
}

// must is for writes to memory, which fail only by a mistake in this program.
func must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func tarred(files []file, modified time.Time) []byte {
	var data bytes.Buffer
	compressor := gzip.NewWriter(&data)
	writer := tar.NewWriter(compressor)
	for _, f := range files {
		check(writer.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: modified}))
		must(writer.Write(f.data))
	}
	check(writer.Close())
	check(compressor.Close())
	return data.Bytes()
}

func zipped(files []file, modified time.Time) []byte {
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode())
		must(must(writer.CreateHeader(header)).Write(f.data))
	}
	check(writer.Close())
	return data.Bytes()
}
