//go:build unix

package dataset

import (
	"fmt"
	"os"
	"testing"
)

func TestAPipeCanBeReadTwice(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	_, _ = w.WriteString("a,b\n1,2\n3,4\n")
	_ = w.Close()
	source := File(fmt.Sprintf("/dev/fd/%d", r.Fd()))
	wantPoints(t, mustRead(t, source, Options{}), 2, []float64{1, 2, 3, 4})
	wantPoints(t, mustRead(t, source, Options{Columns: []string{"b"}}), 1, []float64{2, 4})
}
