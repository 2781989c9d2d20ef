// Package export writes results: graphs for SciPy, tables for pandas and
// spreadsheets, and files that appear whole or not at all.
package export

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ToFile replaces the file at path with what write produces. If write fails, the
// disk fills or ctx is cancelled, the old file stays whole and nothing is left
// behind. A symbolic link is followed; a device or a pipe is written directly.
func ToFile(ctx context.Context, path string, write func(io.Writer) error) error {
	err := toFile(ctx, path, write)
	if err == nil {
		return nil
	}
	// System errors name the temporary file, which means nothing to the user.
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func toFile(ctx context.Context, path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	path, descriptor := followLinks(path)
	if old != nil {
		// Opening also proves that the user may change the file: a rename would not ask.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		if descriptor || !old.Mode().IsRegular() {
			return fill(ctx, file, write)
		}
		_ = file.Close()
	}

	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	folder, _ := filepath.Split(path)
	temporary := folder + ".knnrank-" + rand.Text()[:12] + ".tmp"
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { _, _ = file.Close(), os.Remove(temporary) }() // after a panic too
	if old != nil {
		_ = file.Chmod(mode) // past the umask; some file systems have no modes
	}
	if err := fill(ctx, file, write); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// followLinks returns the file that path leads to, which need not exist yet. It
// stops at an open descriptor such as /dev/stdout, whose file is not ours to replace.
func followLinks(path string) (target string, descriptor bool) {
	const mostLinks = 255
	for range mostLinks {
		if strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") || path == "/dev/stdout" || path == "/dev/stderr" {
			return path, true
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next // not Join, which would cancel ".." against a linked folder
		}
		path = next
	}
	return path, false
}

// fill writes and closes a file.
func fill(ctx context.Context, file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(cancellable{ctx, file}, 64<<10)
	err := write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = ctx.Err()
	}
	return err
}

// cancellable writes in pieces, and stops between them once its context is done.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	const piece = 2 << 20
	written := 0
	for written < len(data) {
		if err := c.ctx.Err(); err != nil {
			return written, err
		}
		n, err := c.w.Write(data[written:min(written+piece, len(data))])
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
