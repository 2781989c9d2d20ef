package dataset

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
)

// job is one reading of one source.
type job struct {
	ctx context.Context
	Options
	extension string // in lower case, without any .gz

	progressLock sync.Mutex
	done         float64
}

// meter starts a stage that takes a share of the progress still to be made. The
// result reports that n of the stage's total steps were taken.
func (j *job) meter(total int, share float64) func(n int) {
	if j.Progress == nil {
		return func(int) {}
	}
	from, steps := j.done, 0
	return func(n int) {
		j.progressLock.Lock()
		defer j.progressLock.Unlock()
		steps += n
		j.done = from + (1-from)*share*min(1, float64(steps)/float64(max(total, 1)))
		j.Progress(j.done)
	}
}

// metered makes a stage of reading r, which stops once the job is cancelled.
func (j *job) metered(r io.Reader, size int64, share float64) io.Reader {
	return meteredReader{j.ctx, r, j.meter(int(size), share)}
}

type meteredReader struct {
	ctx  context.Context
	r    io.Reader
	step func(n int)
}

func (m meteredReader) Read(into []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(into)
	m.step(n)
	return n, err
}

// each runs n tasks on every core. Of those that fail it reports the first in
// order, so that the message does not depend on the thread count.
func (j *job) each(n int, task func(worker, i int) error) error {
	failures := make([]error, n)
	var failed atomic.Int64
	failed.Store(int64(n))
	err := parallel.For(j.ctx, n, 1, func(worker, i, _ int) {
		if int64(i) < failed.Load() {
			if failures[i] = task(worker, i); failures[i] != nil {
				failed.Store(int64(i))
			}
		}
	})
	for _, failure := range failures {
		if err == nil {
			err = failure
		}
	}
	return err
}

var errCutShort = errors.New("it is cut short")

// fill reads len(into) bytes, on every core if r allows it, and shows each chunk
// to a function while it is still in the cache.
func (j *job) fill(r io.Reader, into []byte, show func(chunk []byte)) error {
	const chunk = 2 << 20
	chunks := (len(into) + chunk - 1) / chunk
	read := func(r io.Reader, i int) error {
		part := into[i*chunk : min((i+1)*chunk, len(into))]
		_, err := io.ReadFull(r, part)
		show(part)
		return cutShort(err)
	}
	if file, ok := r.(*io.SectionReader); ok {
		end, _ := file.Seek(int64(len(into)), io.SeekCurrent)
		start := end - int64(len(into))
		return j.each(chunks, func(_, i int) error { return read(io.NewSectionReader(file, start+int64(i)*chunk, chunk), i) })
	}
	for i := range chunks {
		if err := read(r, i); err != nil {
			return err
		}
		if err := j.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// cutShort puts an early end of input in plain words.
func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return withoutPath(err)
}

// whole returns all the bytes of a content.
func (j *job) whole(in content) ([]byte, error) {
	if in.data != nil {
		return in.data, nil
	}
	if err := memory.Check("holding the file", in.Size()); err != nil {
		return nil, err
	}
	data := memory.Make[byte](int(in.Size()))
	step := j.meter(len(data), 0.1)
	return data, j.fill(in.reader(), data, func(chunk []byte) { step(len(chunk)) })
}
