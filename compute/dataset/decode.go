package dataset

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const gzipMagic = "\x1f\x8b"

func (j *job) gunzip(in content) (content, error) {
	var data []byte
	unpacked, err := gzip.NewReader(j.metered(in.reader(), in.Size(), 0.6))
	if err == nil {
		data, err = appendAll(j.ctx, nil, unpacked)
	}
	return inMemory(data), cutShort(err)
}

// decode returns a content as UTF-8 text.
func (j *job) decode(in content) (string, error) {
	data, err := j.whole(in)
	if err != nil {
		return "", err
	}
	if j.Encoding != "" || !utf8.Valid(data) {
		decoder := encoding.UTF8Validator
		if j.Encoding != "" {
			named, err := htmlindex.Get(strings.NewReplacer("latin-", "latin", "-sig", "").Replace(strings.ToLower(j.Encoding)))
			if err != nil {
				return "", fmt.Errorf("--encoding %s is not known; try windows-1252, shift_jis, gbk or utf-16le", plain(j.Encoding))
			}
			decoder = named.NewDecoder()
		}
		if data, err = appendAll(j.ctx, nil, transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(decoder))); err != nil {
			if errors.Is(err, encoding.ErrInvalidUTF8) {
				err = fmt.Errorf("line %d is not UTF-8: if the file is text, name its encoding, as in --encoding windows-1252", 1+bytes.Count(data, []byte("\n")))
			}
			return "", err
		}
	}
	if start := data[:min(len(data), 512)]; 4*bytes.Count(start, []byte{0}) > len(start) {
		return "", errors.New("it is not UTF-8 text, nor of a known format: if it is text, name its encoding, as in --encoding utf-16le")
	}
	return strings.TrimPrefix(view(data), "\ufeff"), nil
}

// readZip reads the two formats that are zip archives.
func (j *job) readZip(in content) (*table, error) {
	archive, err := zip.NewReader(in, in.Size())
	if err != nil {
		return nil, errors.New("it is cut short or damaged: its zip directory cannot be read")
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	var arrays []*zip.File
	packed := uint64(0)
	for _, file := range archive.File {
		const bestDeflateRatio = 1032
		packed += min(file.CompressedSize64, uint64(in.Size())+1)
		if packed > uint64(in.Size()) || file.UncompressedSize64/bestDeflateRatio > file.CompressedSize64 {
			return nil, errors.New("it is damaged: its zip directory promises more than it holds")
		}
		if strings.HasSuffix(file.Name, ".npy") {
			arrays = append(arrays, file)
		}
	}
	if _, err := fs.Stat(archive, workbookPath); err == nil {
		return j.readWorkbook(archive)
	}
	if len(arrays) == 0 {
		return nil, errors.New("it is a zip archive, but neither .npz nor .xlsx: unpack it first")
	}
	return j.readNPZ(arrays)
}
