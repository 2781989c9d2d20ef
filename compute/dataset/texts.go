package dataset

import (
	"unsafe"

	"knnrank/compute/internal/memory"
)

// texts is a list of strings in one buffer, so that millions of names cost the
// garbage collector nothing. Strings are only ever added.
type texts struct {
	buffer []byte
	ends   []int
}

func (t *texts) add(text string) {
	t.buffer = append(t.buffer, text...)
	t.end()
}

// end closes a string that was appended to the buffer directly.
func (t *texts) end() { t.ends = append(t.ends, len(t.buffer)) }

// joinTexts returns n lists as one.
func joinTexts(n int, part func(i int) texts) texts {
	size, count := 0, 0
	for i := range n {
		size, count = size+len(part(i).buffer), count+len(part(i).ends)
	}
	all := texts{memory.Make[byte](size)[:0], memory.Make[int](count)[:0]}
	for i := range n {
		some := part(i)
		for _, end := range some.ends {
			all.ends = append(all.ends, len(all.buffer)+end)
		}
		all.buffer = append(all.buffer, some.buffer...)
	}
	return all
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

// bytesOf is the bytes of a string, for code that only reads them.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// distinct numbers names in order of first appearance.
type distinct struct {
	names    []string
	position map[string]int
}

func (d *distinct) add(name string) int {
	at, known := d.position[name]
	if !known {
		if d.position == nil {
			d.position = map[string]int{}
		}
		at = len(d.names)
		d.position[name], d.names = at, append(d.names, name)
	}
	return at
}
