package npy

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/x448/float16"

	"knnrank/compute/dataset/internal/decimal"
)

// Number is a type that values can be converted to.
type Number interface {
	int32 | int64 | float32 | float64
}

// Native reports whether the values' bytes are already those of a []T.
func Native[T Number](h Header) bool {
	half := 0.5
	isFloat := T(half) != 0
	return !h.BigEndian && h.Size == int(unsafe.Sizeof(T(0))) && (isFloat && h.Kind == 'f' || !isFloat && h.Kind == 'i')
}

// Convert fills into from the raw bytes of as many values, which it may reorder.
func Convert[T Number](h Header, raw []byte, into []T) {
	if h.BigEndian {
		for value := range slices.Chunk(raw, h.Size) {
			slices.Reverse(value)
		}
	}
	switch kind := h.Kind; {
	case kind == 'f' && h.Size == 2:
		for i := range into {
			into[i] = T(float16.Frombits(binary.LittleEndian.Uint16(raw[2*i:])).Float32())
		}
	case kind == 'f' && h.Size == 4:
		cast[float32, T](raw, into)
	case kind == 'f':
		cast[float64, T](raw, into)
	case kind == 'i':
		[]func([]byte, []T){1: cast[int8, T], 2: cast[int16, T], 4: cast[int32, T], 8: cast[int64, T]}[h.Size](raw, into)
	default:
		[]func([]byte, []T){1: cast[uint8, T], 2: cast[uint16, T], 4: cast[uint32, T], 8: cast[uint64, T]}[h.Size](raw, into)
	}
}

func cast[From int8 | int16 | uint8 | uint16 | uint32 | uint64 | Number, T Number](raw []byte, into []T) {
	raw = raw[:len(into)*int(unsafe.Sizeof(From(0)))]
	for i, value := range unsafe.Slice((*From)(unsafe.Pointer(unsafe.SliceData(raw))), len(into)) {
		into[i] = T(value)
	}
}

// AppendText appends one raw value as text. Integers keep every digit.
func (h Header) AppendText(text, raw []byte) []byte {
	switch h.Kind {
	case 'S':
		return append(text, bytes.TrimRight(raw, "\x00")...)
	case 'U':
		var order binary.ByteOrder = binary.LittleEndian
		if h.BigEndian {
			order = binary.BigEndian
		}
		for ; len(raw) > 0 && order.Uint32(raw) != 0; raw = raw[4:] {
			text = utf8.AppendRune(text, rune(min(order.Uint32(raw), math.MaxInt32)))
		}
		return text
	case 'f':
		var value [1]float64
		Convert(h, raw, value[:])
		return decimal.Append(text, value[0], max(8*h.Size, 32))
	}
	var value [1]int64
	Convert(h, raw, value[:])
	if h.Kind == 'u' {
		return strconv.AppendUint(text, uint64(value[0]), 10)
	}
	return strconv.AppendInt(text, value[0], 10)
}
