package dataset

import "unsafe"

// texts is a list of strings in one buffer, so that millions of names cost the
// garbage collector nothing. Strings are only ever added.
type texts struct {
	buffer []byte
	ends   []int
}

func (t *texts) add(text []byte) {
	t.buffer = append(t.buffer, text...)
	t.end()
}

// end closes a string that was appended to the buffer directly.
func (t *texts) end() { t.ends = append(t.ends, len(t.buffer)) }

func (t *texts) extend(more texts) {
	offset := len(t.buffer)
	t.buffer = append(t.buffer, more.buffer...)
	for _, end := range more.ends {
		t.ends = append(t.ends, offset+end)
	}
}

func (t *texts) at(i int) string {
	start := 0
	if i > 0 {
		start = t.ends[i-1]
	}
	return view(t.buffer[start:t.ends[i]])
}

func (t *texts) len() int { return len(t.ends) }

func (t *texts) bytes() int64 { return int64(cap(t.buffer)) + 8*int64(cap(t.ends)) }

// view is a string over bytes that do not change while it is in use.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
