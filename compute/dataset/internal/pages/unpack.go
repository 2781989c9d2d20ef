package pages

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// bestRatio is the most bytes that a codec makes of one.
func bestRatio(codec format.CompressionCodec) (int64, error) {
	switch codec {
	case format.Uncompressed:
		return 1, nil
	case format.Snappy:
		return 22, nil
	case format.Lz4Raw:
		return 255, nil
	case format.Gzip:
		return 1032, nil
	case format.Zstd:
		return 1 << 15, nil
	case format.Brotli:
		return 1 << 20, nil
	}
	return 0, fmt.Errorf("its Parquet pages are compressed with %v: save it with snappy or zstd", codec)
}

// unpacker unpacks into room of the size that a page's header states, and never
// more. The library's codecs grow their room for as long as the data asks.
type unpacker struct {
	room []byte
	zstd *zstd.Decoder
}

// unpack returns size bytes, which last until its next call.
func (u *unpacker) unpack(codec format.CompressionCodec, packed []byte, size int) (body []byte, err error) {
	if codec == format.Uncompressed || len(packed) == 0 {
		return packed, nil
	}
	u.room = slices.Grow(u.room[:0], size)
	body = u.room[:size:size]
	switch codec {
	case format.Snappy:
		if stated, _ := snappy.DecodedLen(packed); stated != size {
			return nil, ErrDamaged
		}
		body, err = snappy.Decode(body, packed)
	case format.Lz4Raw:
		var n int
		n, err = lz4.UncompressBlock(packed, body)
		body = body[:max(n, 0)]
	case format.Zstd:
		if u.zstd == nil {
			u.zstd, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)) // only an option can fail
		}
		body, err = u.zstd.DecodeAll(packed, body[:0])
	case format.Gzip:
		var stream io.Reader
		if stream, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			_, err = io.ReadFull(stream, body)
		}
	default:
		_, err = io.ReadFull(brotli.NewReader(bytes.NewReader(packed)), body)
	}
	if err != nil || len(body) != size {
		return nil, ErrDamaged
	}
	return body, nil
}
