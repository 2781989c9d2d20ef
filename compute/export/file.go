// Package export writes results: graphs for SciPy, tables for pandas and
// spreadsheets, and files that appear whole or not at all.
package export

import (
	"cmp"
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
		// A named pipe does not open until it has a reader.
		file, err := unlessCancelled(ctx, func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0) })
		if err != nil {
			return err
		}
		if descriptor || !old.Mode().IsRegular() {
			return cmp.Or(ToStream(ctx, file, write), file.Close())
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
	if err := cmp.Or(buffered(ctx, file, write), file.Close(), ctx.Err()); err != nil {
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
