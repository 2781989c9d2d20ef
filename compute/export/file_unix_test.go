//go:build unix

package export

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestModesAndLinksAreKept(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	folder := t.TempDir()
	path, link := filepath.Join(folder, "out"), filepath.Join(folder, "link")
	must(t, os.Symlink("out", link))
	for _, want := range []os.FileMode{0o640, 0o606} {
		must(t, ToFile(t.Context(), link, writing(want.String())))
		wantFile(t, path, want.String())
		if info, err := os.Lstat(path); err != nil || info.Mode() != want {
			t.Errorf("got %v, want mode %v (%v)", info, want, err)
		}
		must(t, os.Chmod(path, 0o606))
	}
}

func TestDescriptorsAreWrittenThrough(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	must(t, ToFile(t.Context(), fmt.Sprintf("/dev/fd/%d", w.Fd()), writing("piped")))
	must(t, w.Close())
	if got, err := io.ReadAll(r); err != nil || string(got) != "piped" {
		t.Errorf("the pipe got %q, %v", got, err)
	}

	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	must(t, writing("before ")(log))
	must(t, ToFile(t.Context(), fmt.Sprintf("/dev/fd/%d", log.Fd()), writing("after")))
	must(t, log.Close())
	wantFile(t, log.Name(), "before after")
}
