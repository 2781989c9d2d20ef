package session

import (
	"io"
	"sync"
	"time"
)

const (
	// probe asks the terminal to answer once it has shown everything before it.
	probe = "\x1b[5n"
	// probeEvery is the bytes between probes, and mostUnseen how many may be on
	// their way. Buffers along an SSH connection hold seconds of frames without
	// ever blocking a write, so only the terminal can say how far behind it is.
	probeEvery, mostUnseen = 2 << 10, 16 << 10
	// answerWithin is how long frames are held for an answer that may have been lost.
	answerWithin = 3 * time.Second
)

// link writes to a terminal without making the caller wait, and says when it can take another frame.
type link struct {
	out  io.Writer
	wake func() // called when ready may have become true

	mu       sync.Mutex
	queue    []byte
	writing  chan struct{} // closed when the queue has drained; nil if it is empty
	answers  bool          // the terminal has answered a probe
	unprobed int
	probes   []sentProbe
}

type sentProbe struct {
	covers int // bytes
	at     time.Time
}

func (l *link) send(bytes []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unprobed += len(bytes)
	l.enqueue(bytes)
}

// sendProbed follows the bytes with a probe if one is due, or if forced.
func (l *link) sendProbed(bytes []byte, force bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unprobed += len(bytes); force || l.answers && l.unprobed >= probeEvery {
		bytes = append(bytes, probe...)
		l.probes, l.unprobed = append(l.probes, sentProbe{l.unprobed, time.Now()}), 0
	}
	l.enqueue(bytes)
}

func (l *link) enqueue(bytes []byte) {
	if l.queue = append(l.queue, bytes...); l.writing == nil && len(l.queue) > 0 {
		l.writing = make(chan struct{})
		go l.drain()
	}
}

func (l *link) drain() {
	l.mu.Lock()
	for len(l.queue) > 0 {
		bytes := l.queue
		l.queue = nil
		l.mu.Unlock()
		_, _ = l.out.Write(bytes) // a dead terminal ends the session by its own signal
		l.mu.Lock()
	}
	close(l.writing)
	l.writing = nil
	l.mu.Unlock()
	l.wake()
}

// answered notes the terminal's answer to the oldest probe.
func (l *link) answered() {
	l.mu.Lock()
	if l.answers = true; len(l.probes) > 0 {
		l.probes = l.probes[1:]
	}
	l.mu.Unlock()
	l.wake()
}

// ready reports whether a frame sent now would be shown soon. If not, and retry
// is set, it will be ready then even without a wake.
func (l *link) ready() (ready bool, retry time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	unseen := 0
	for _, p := range l.probes {
		unseen += p.covers
	}
	if l.answers && unseen > mostUnseen {
		if retry = l.probes[len(l.probes)-1].at.Add(answerWithin); time.Now().Before(retry) {
			return false, retry
		}
		l.probes = nil
	}
	return l.writing == nil, time.Time{}
}

// quietAt is when no more answers are to be expected. One that came after the
// program had ended would be typed into the user's shell.
func (l *link) quietAt() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case len(l.probes) == 0:
		return time.Time{}
	case l.answers:
		return l.probes[len(l.probes)-1].at.Add(answerWithin)
	}
	return l.probes[0].at.Add(400 * time.Millisecond)
}

// flush waits for the queue to be written, but not for a terminal that has stalled.
func (l *link) flush() {
	l.mu.Lock()
	writing := l.writing
	l.mu.Unlock()
	if writing != nil {
		select {
		case <-writing:
		case <-time.After(time.Second):
		}
	}
}
