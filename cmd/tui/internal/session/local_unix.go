//go:build unix

package session

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	keyboardDevice   = "/dev/tty"
	keysBypassReader = false
)

// onResize calls resized after each change of size, until the function it returns is called.
func onResize(resized func()) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGWINCH)
	go func() {
		for range signals {
			resized()
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// stopProcess does what Ctrl-Z does outside raw mode. Without a shell to resume
// it the system ignores the signal, hence the time limit.
func stopProcess() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-resumed:
	case <-time.After(200 * time.Millisecond):
	}
}
