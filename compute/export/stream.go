package export

import (
	"bufio"
	"bytes"
	"context"
	"io"
)

// ToStream sends what write produces to a terminal or a pipe. It returns once
// ctx is cancelled, even if nothing reads the other end.
func ToStream(ctx context.Context, stream io.Writer, write func(io.Writer) error) error {
	return buffered(ctx, mayStall{ctx, stream}, write)
}

func buffered(ctx context.Context, w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(cancellable{ctx, w}, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// mayStall is a writer that is given up on once its context is done.
type mayStall cancellable

func (s mayStall) Write(data []byte) (int, error) {
	data = bytes.Clone(data) // an abandoned write goes on reading it
	return unlessCancelled(s.ctx, func() (int, error) { return s.w.Write(data) })
}

// unlessCancelled waits for a system call that may never return, for as long as ctx lasts.
func unlessCancelled[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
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
