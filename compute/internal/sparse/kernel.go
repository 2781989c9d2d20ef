package sparse

func sumSlices(sums []float64, depths, index []int32, value, x []float64) {
	for slice, depth := range depths {
		size := Lanes * int(depth)
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for e := 0; e < size; e += Lanes {
			j, w := (*[Lanes]int32)(index[e:]), (*[Lanes]float64)(value[e:])
			s0 += w[0] * x[j[0]]
			s1 += w[1] * x[j[1]]
			s2 += w[2] * x[j[2]]
			s3 += w[3] * x[j[3]]
			s4 += w[4] * x[j[4]]
			s5 += w[5] * x[j[5]]
			s6 += w[6] * x[j[6]]
			s7 += w[7] * x[j[7]]
		}
		*(*[Lanes]float64)(sums[slice*Lanes:]) = [Lanes]float64{s0, s1, s2, s3, s4, s5, s6, s7}
		index, value = index[size:], value[size:]
	}
}
