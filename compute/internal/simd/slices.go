package simd

import "unsafe"

// SliceRows is the number of rows that a slice of a sparse matrix interleaves.
const SliceRows = 8

// SumSlices multiplies x by a sparse matrix held in slices, one after another.
// A slice of depth d is d·SliceRows entries, and gives SliceRows sums.
// Nothing checks that an index lies within x.
func (t Tier) SumSlices(sums []float64, depths, index []int32, value, x []float64) {
	sums, value = sums[:SliceRows*len(depths)], value[:len(index)]
	if len(index) > 0 && t.sumSlices(sums, depths, index, value, x) {
		return
	}
	base := unsafe.Pointer(unsafe.SliceData(x))
	at := func(j int32) float64 { return *(*float64)(unsafe.Add(base, 8*int(j))) }
	e := 0
	for slice, depth := range depths {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for end := e + SliceRows*int(depth); e < end; e += SliceRows {
			j, w := index[e:e+SliceRows:e+SliceRows], value[e:e+SliceRows:e+SliceRows]
			s0 += float64(w[0] * at(j[0])) // the conversions forbid fused multiply-adds
			s1 += float64(w[1] * at(j[1]))
			s2 += float64(w[2] * at(j[2]))
			s3 += float64(w[3] * at(j[3]))
			s4 += float64(w[4] * at(j[4]))
			s5 += float64(w[5] * at(j[5]))
			s6 += float64(w[6] * at(j[6]))
			s7 += float64(w[7] * at(j[7]))
		}
		*(*[SliceRows]float64)(sums[slice*SliceRows:]) = [SliceRows]float64{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}
