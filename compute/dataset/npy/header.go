package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// Header describes an array.
type Header struct {
	Kind      byte // f, i, u or b for numbers; S or U for text; O for objects; V for records
	Size      int  // bytes in one value
	BigEndian bool
	Fortran   bool // columns, not rows, are contiguous
	Shape     []int
}

var errHeader = errors.New("its .npy header is damaged")

// ReadHeader reads up to the first value of an array file of the given size, and
// refuses a header that promises more than the file holds.
func ReadHeader(r io.Reader, size int64) (Header, error) {
	const longestHeader = 1 << 20
	start := make([]byte, len(Magic)+6)
	used := len(Magic) + 4
	if _, err := io.ReadFull(r, start[:used]); err != nil {
		return Header{}, err
	}
	if major := start[len(Magic)]; major > 1 { // the length has four bytes, not two
		if _, err := io.ReadFull(r, start[used:]); err != nil {
			return Header{}, err
		}
		used = len(start)
	}
	length := int(binary.LittleEndian.Uint32(start[len(Magic)+2:]))
	if string(start[:len(Magic)]) != Magic || length > longestHeader {
		return Header{}, errHeader
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(r, text); err != nil {
		return Header{}, err
	}
	h, err := parseHeader(strings.NewReplacer(" ", "", `"`, "'").Replace(string(text)))
	if err != nil || !h.Numeric() && !h.Text() {
		return h, err
	}
	promised := float64(h.Size)
	for _, n := range h.Shape {
		promised *= float64(max(n, 1))
	}
	if held := size - int64(used+length); promised > float64(held) && (h.Len() != 0 || promised > math.MaxInt32) {
		return h, fmt.Errorf("it is cut short: its header promises %.0f bytes of values, and it holds %d", promised, held)
	}
	return h, nil
}

// parseHeader reads a Python dictionary from which the spaces were removed.
func parseHeader(text string) (Header, error) {
	between := func(start, end string) (string, bool) {
		_, after, found := strings.Cut(text, start)
		inside, _, closed := strings.Cut(after, end)
		return inside, found && closed
	}
	h := Header{Fortran: strings.Contains(text, "'fortran_order':True")}
	shape, ok := between("'shape':(", ")")
	if !ok {
		return h, errHeader
	}
	for size := range strings.FieldsFuncSeq(shape, func(r rune) bool { return r == ',' || r == 'L' }) {
		n, err := strconv.Atoi(size)
		if err != nil || n < 0 {
			return h, errHeader
		}
		h.Shape = append(h.Shape, n)
	}
	if strings.Contains(text, "'descr':[") {
		h.Kind = 'V'
		return h, nil
	}
	dtype, ok := between("'descr':'", "'")
	if !ok || len(dtype) < 2 {
		return h, errHeader
	}
	h.BigEndian, h.Kind = dtype[0] == '>', dtype[1]
	if size, err := strconv.ParseUint(dtype[2:], 10, 24); err == nil {
		h.Size = int(size)
	}
	if h.Kind == 'U' {
		h.Size *= 4
	}
	return h, nil
}

// Len is the number of values.
func (h Header) Len() int {
	n := 1
	for _, size := range h.Shape {
		n *= size
	}
	return n
}

// Numeric reports whether Convert can read the values.
func (h Header) Numeric() bool {
	whole := h.Kind == 'i' || h.Kind == 'u'
	return (whole || h.Kind == 'b') && h.Size == 1 || (whole || h.Kind == 'f') && (h.Size == 2 || h.Size == 4 || h.Size == 8)
}

// Text reports whether the values are strings.
func (h Header) Text() bool { return (h.Kind == 'S' || h.Kind == 'U') && h.Size > 0 }

// Wide reports whether a float32 could lose some of a value.
func (h Header) Wide() bool { return h.Size == 8 || h.Size == 4 && h.Kind != 'f' }

// Unreadable says why an array is neither numbers nor text.
func (h Header) Unreadable() error {
	switch h.Kind {
	case 'O':
		return errors.New("it holds pickled Python objects: save numbers, as from np.stack(…) or astype(float), or text with astype(str)")
	case 'V':
		return errors.New("it holds records: save a plain array, or write the table as Parquet or CSV")
	}
	return fmt.Errorf("its values, of NumPy type %q, are not real numbers of up to 64 bits", string(rune(h.Kind))+strconv.Itoa(h.Size))
}
