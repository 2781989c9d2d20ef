package dataset

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/parquet-go/parquet-go"

	"knnrank/compute/dataset/npy"
)

// benchmarkFiles writes the same random points in each format that Go can write.
func benchmarkFiles(b *testing.B, rows, cols int) map[string][]byte {
	type row struct {
		Vector []float32 `parquet:"vector,list"`
	}
	random := rand.New(rand.NewPCG(1, 1))
	values, list := make([]float32, rows*cols), make([]row, rows)
	var csv, jsonl []byte
	market := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%% %s\n%d %d %d\n", Stamp{Values: Squared}, rows, rows, rows*cols)
	for i := range list {
		list[i].Vector = values[i*cols:][:cols]
		var line []byte
		for j := range cols {
			value := random.Float32()
			list[i].Vector[j] = value
			line = append(strconv.AppendFloat(line, float64(value), 'g', -1, 32), ',')
			market = fmt.Appendf(market, "%d %d %g\n", 1+(i+j)%rows, 1+i, value)
		}
		csv = fmt.Appendf(csv, "%s\n", line[:len(line)-1])
		jsonl = fmt.Appendf(jsonl, "{\"id\":%d,\"vector\":[%s]}\n", i, line[:len(line)-1])
	}
	var columns bytes.Buffer
	if err := parquet.Write(&columns, list, parquet.Compression(&parquet.Snappy)); err != nil {
		b.Fatal(err)
	}
	return map[string][]byte{"csv": csv, "jsonl": jsonl, "mtx": market, "parquet": columns.Bytes(), "npy": append(npy.Preamble("<f4", rows, cols), npy.Bytes(values)...)}
}

func benchmarkRead(b *testing.B, name, path string) {
	b.Run(name, func(b *testing.B) {
		b.SetBytes(int64(len(contents(b, path))))
		for b.Loop() {
			mustRead(b, File(path), Options{})
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, size := range [][2]int{{70, 2}, {1797, 64}, {50_000, 100}} {
		files := benchmarkFiles(b, size[0], size[1])
		for _, format := range []string{"npy", "csv", "parquet", "jsonl", "mtx"} {
			path := filepath.Join(b.TempDir(), "points."+format)
			if err := os.WriteFile(path, files[format], 0o600); err != nil {
				b.Fatal(err)
			}
			benchmarkRead(b, fmt.Sprintf("%s/%dx%d", format, size[0], size[1]), path)
		}
	}
	benchmarkRead(b, "npz/12x3", "testdata/points/one.npz")
	benchmarkRead(b, "xlsx/12x3", "testdata/points/full.xlsx")
}

func BenchmarkBuiltin(b *testing.B) {
	for _, name := range []string{"notebook", "iris", "digits"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				builtin(b, name, 7).Next()
			}
		})
	}
}
