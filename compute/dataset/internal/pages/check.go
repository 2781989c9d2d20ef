package pages

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"knnrank/compute/internal/memory"
)

// checkValues refuses encoded values that claim to be more than the page's n,
// since the library allocates whatever they claim.
func checkValues(body []byte, encoding format.Encoding, n int) error {
	sound := true
	switch encoding {
	case format.RLE:
		sound = len(body) >= 4 && soundRuns(body[4:], 1, n)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, sound = skipDeltas(body, n)
	case format.DeltaByteArray:
		return checkPrefixes(body, n)
	}
	if !sound {
		return ErrDamaged
	}
	return nil
}

// checkPrefixes checks text in which each value repeats the start of the last. It
// can truly stand for far more than the page holds.
func checkPrefixes(body []byte, n int) error {
	suffixes, sound := skipDeltas(body, n)
	if _, alsoSound := skipDeltas(suffixes, n); !sound || !alsoSound {
		return ErrDamaged
	}
	prefixes, err := parquet.DeltaBinaryPacked.DecodeInt32(nil, body)
	if err != nil {
		return damaged(err)
	}
	size := int64(0)
	for _, length := range prefixes {
		if length < 0 || int(length) > len(body) {
			return ErrDamaged
		}
		size += int64(length)
	}
	return memory.Check("a Parquet page", 2*size)
}

// skipDeltas returns what follows a list of delta-encoded numbers, if it has at most n.
func skipDeltas(body []byte, n int) (rest []byte, sound bool) {
	const largestBlock = 1 << 16
	sound = true
	take := func() uint64 {
		value, size := binary.Uvarint(body)
		body, sound = body[max(size, 0):], sound && size > 0
		return value
	}
	block, parts, count, _ := take(), take(), take(), take() // the last is the first value
	if !sound || count > uint64(n) || block > largestBlock || parts == 0 || parts > block {
		return nil, false
	}
	for left, each := int(count)-1, int(block/parts); left > 0; {
		if take(); !sound || uint64(len(body)) < parts { // a block is its least delta, and a width for each part
			return nil, false
		}
		size := int(parts)
		for _, width := range body[:parts] {
			if left > 0 {
				size, left = size+each*int(width)/8, left-each
			}
		}
		body = body[min(size, len(body)):]
	}
	return body, true
}

// soundRuns checks that run-length encoded values of a given width in bits come to
// no more than the page's count.
func soundRuns(runs []byte, width, values int) bool {
	const padding = 1024 // writers round a packed run up
	for left := uint64(values + padding); len(runs) > 0; {
		header, n := binary.Uvarint(runs)
		length, size := header>>1, (width+7)/8
		if n <= 0 || length > left {
			return false
		}
		if header&1 == 1 { // groups of eight packed values
			length, size = 8*length, int(length)*width
		} else if length == 0 {
			size = 0
		}
		if length > left {
			return false
		}
		left, runs = left-length, runs[min(n+size, len(runs)):]
	}
	return true
}
