package dataset

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"knnrank/compute/internal/memory"
)

// Source is input that can be read again with other Options.
type Source struct {
	name, path string
	kept       *keptStream
}

// File is the file at path. A named pipe is read once and kept, like a Stream.
func File(path string) Source { return Source{name: path, path: path, kept: &keptStream{}} }

// Stream is input that can be read only once, such as standard input. The first
// Read takes all of it and keeps it.
func Stream(name string, r io.Reader) Source {
	return Source{name: name, kept: &keptStream{reader: r}}
}

// Name is the base name, for display.
func (s Source) Name() string { return filepath.Base(s.name) }

// Path is the file's path, or "" for a stream.
func (s Source) Path() string { return s.path }

// keptStream remembers what has been read, so that a cancelled read loses nothing.
type keptStream struct {
	lock   sync.Mutex
	reader io.Reader
	data   []byte
	done   bool
}

// content is the bytes of a source: a file, or memory.
type content struct {
	*io.SectionReader
	data  []byte // set when they are in memory
	close func()
}

func inMemory(data []byte) content {
	return content{io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), data, func() {}}
}

func (s Source) open(ctx context.Context) (content, error) {
	if s.kept == nil {
		return content{}, errors.New("no file was given")
	}
	k := s.kept
	k.lock.Lock()
	defer k.lock.Unlock()
	if k.reader == nil {
		file, err := os.Open(s.path)
		if err != nil {
			return content{}, withoutPath(err)
		}
		closeFile := func() { _ = file.Close() }
		info, err := file.Stat()
		switch {
		case err != nil:
			closeFile()
			return content{}, withoutPath(err)
		case info.IsDir():
			closeFile()
			return content{}, errors.New("it is a folder, not a file")
		case info.Mode().IsRegular():
			return content{SectionReader: io.NewSectionReader(file, 0, info.Size()), close: closeFile}, nil
		}
		k.reader = file
	}
	if !k.done {
		var err error
		if k.data, err = appendAll(ctx, k.data, k.reader); err != nil {
			return content{}, withoutPath(err)
		}
		k.done = true
		if pipe, ours := k.reader.(*os.File); ours && s.path != "" {
			_ = pipe.Close()
		}
	}
	return inMemory(k.data), nil
}

// withoutPath drops the path from a system error: Read puts it first.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// appendAll reads r to its end, for as long as there is memory to hold it.
func appendAll(ctx context.Context, data []byte, r io.Reader) ([]byte, error) {
	const step = 1 << 20
	for ctx.Err() == nil {
		if len(data) == cap(data) {
			more := max(len(data), 64<<10)
			if err := memory.Check("holding the input", int64(len(data)+more)); err != nil {
				return data, err
			}
			data = slices.Grow(data, more)
		}
		n, err := r.Read(data[len(data):min(cap(data), len(data)+step)])
		data = data[:len(data)+n]
		if err == io.EOF {
			return data, nil
		}
		if err != nil {
			return data, err
		}
	}
	return data, ctx.Err()
}

// reader reads the content from its start.
func (c content) reader() *io.SectionReader { return io.NewSectionReader(c, 0, c.Size()) }

// startsWith reports whether the content starts with a format's signature.
func (c content) startsWith(signature string) bool {
	start := make([]byte, len(signature))
	_, _ = c.ReadAt(start, 0)
	return string(start) == signature
}
