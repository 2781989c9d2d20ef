// Package npy knows the layout of NumPy's array files.
package npy

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unsafe"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// Preamble returns the bytes that come before the values of an array of the
// given type, such as "<f8". No shape means a scalar.
func Preamble(dtype string, shape ...int) []byte {
	const alignment = 64
	var sizes strings.Builder
	for _, size := range shape {
		fmt.Fprintf(&sizes, "%d,", size)
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, sizes.String())
	header += strings.Repeat(" ", alignment-1-(len(Magic)+4+len(header))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(len(header))), header...)
}

// Bytes is the memory of values. Every supported processor is little-endian, so
// these are also their bytes in a file.
func Bytes[T int | Number](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}
