package simd

import "unsafe"

// SliceRows is the number of rows that a slice of a sparse matrix interleaves.
const SliceRows = 8

// SumSlices multiplies x by a sparse matrix held in slices, one after another.
// A slice of depth d is d·SliceRows entries, and gives SliceRows sums, which go
// to its rows of y. Where a slice names a row twice, the earlier sum stands.
// Nothing checks that an index lies within x, or a row within y.
func SumSlices[V float32 | float64](t Tier, y []float64, rows []uint16, depths, index []int32, value []V, x []float64) {
	rows, value = rows[:SliceRows*len(depths)], value[:len(index)]
	if len(index) > 0 && t.sumSlices(y, rows, depths, index, &value[0], x) {
		return
	}
	base := unsafe.Pointer(unsafe.SliceData(x))
	at := func(j int32) float64 { return *(*float64)(unsafe.Add(base, 8*int(j))) }
	e := 0
	for slice, depth := range depths {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for end := e + SliceRows*int(depth); e < end; e += SliceRows {
			j, w := index[e:e+SliceRows:e+SliceRows], value[e:e+SliceRows:e+SliceRows]
			s0 += float64(float64(w[0]) * at(j[0])) // the conversions forbid fused multiply-adds
			s1 += float64(float64(w[1]) * at(j[1]))
			s2 += float64(float64(w[2]) * at(j[2]))
			s3 += float64(float64(w[3]) * at(j[3]))
			s4 += float64(float64(w[4]) * at(j[4]))
			s5 += float64(float64(w[5]) * at(j[5]))
			s6 += float64(float64(w[6]) * at(j[6]))
			s7 += float64(float64(w[7]) * at(j[7]))
		}
		r := rows[slice*SliceRows:][:SliceRows]
		y[r[7]], y[r[6]], y[r[5]], y[r[4]], y[r[3]], y[r[2]], y[r[1]], y[r[0]] = s7, s6, s5, s4, s3, s2, s1, s0
	}
}
