package simd

import "unsafe"

// scorePortable is the twin of the tile kernels. Its panels keep each lane's
// codes together, except under ByteDot.
func (t *Tile) scorePortable(head *panelHead, panel []uint32, lanes int) {
	op, words := t.table.op, t.table.words
	for r := range t.staged {
		record := t.rows[r*(termWords+words):][:termWords+words]
		terms, codes, scores := (*Terms)(unsafe.Pointer(&record[0])), record[termWords:], &t.sheet.scores[r]
		switch op {
		case ByteDot:
			dots := byteDots(view[[dotWords]int64](panel), view[int8](codes))
			for lane := range scores {
				scores[lane] = float32(float32(dots[lane]) * (terms.Scale * head.scale[lane]))
			}
		case ShortDot:
			for lane := 0; lane < lanes; lane += 4 {
				for at, dot := range fourShortDots(view[int16](codes), view[int16](panel[lane*words:])) {
					scores[lane+at] = float32(float32(dot) * (terms.Scale * head.scale[lane+at]))
				}
			}
		case ByteAbsolute:
			for lane := range lanes {
				// Σ|a − b| = 2 Σ max(a − b, 0) − Σa + Σb
				excess := byteExcess(view[uint64](codes), view[uint64](panel[lane*words:]))
				scores[lane] = float32(2*excess + terms.offset/128 - head.offset[lane]/128)
			}
		case ByteLargest, ByteCanberra, ByteUnequal:
			for lane := range lanes {
				scores[lane] = float32(foldBytes(op, view[byte](codes), view[byte](panel[lane*words:])))
			}
		case Squares:
			for lane := 0; lane < lanes; lane += 4 {
				fourSquares((*[4]float32)(scores[lane:]), view[float32](codes), view[float32](panel[lane*words:]))
			}
		default:
			for lane := range lanes {
				scores[lane] = foldRun(op, 0, view[float32](codes), view[float32](panel[lane*words:]), 1)
			}
		}
		var mask uint32
		limit := t.sheet.limits[r]
		for lane, score := range scores[:lanes] {
			score += terms.Bias + head.bias[lane]
			if t.table.ratio {
				score /= terms.Weight + head.weight[lane]
			}
			scores[lane] = score
			if score <= limit || score <= head.limit[lane] {
				mask |= 1 << (lane & (Lanes - 1))
			}
		}
		t.sheet.masks[r] = mask
	}
}

func foldBytes(op Op, a, b []byte) (fold int32) {
	b = b[:len(a)]
	gap := func(x, y byte) int32 { return max(int32(x)-int32(y), int32(y)-int32(x)) }
	switch op {
	case ByteLargest:
		for c, x := range a {
			fold = max(fold, gap(x, b[c]))
		}
	case ByteCanberra:
		for c, x := range a {
			d := gap(x, b[c])
			fold += min(d, canberraNear) + min(d, canberraMiddle) + min(d, CanberraReach)
		}
	default:
		for c, x := range a {
			fold += (int32(x^b[c]) + 255) >> 8 // 1 unless they are equal
		}
	}
	return fold
}

func fourSquares(out *[4]float32, a, rows []float32) {
	n := len(a)
	b0, b1, b2, b3 := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
	var s0, s1, s2, s3 float32
	for c, x := range a {
		d0, d1, d2, d3 := x-b0[c], x-b1[c], x-b2[c], x-b3[c]
		s0, s1, s2, s3 = s0+float32(d0*d0), s1+float32(d1*d1), s2+float32(d2*d2), s3+float32(d3*d3)
	}
	*out = [4]float32{s0, s1, s2, s3}
}

func fourShortDots(a, rows []int16) [4]int32 {
	n := len(a)
	b0, b1, b2, b3 := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
	var s0, s1, s2, s3 int32
	for c, code := range a {
		x := int32(code)
		s0, s1, s2, s3 = s0+x*int32(b0[c]), s1+x*int32(b1[c]), s2+x*int32(b2[c]), s3+x*int32(b3[c])
	}
	return [4]int32{s0, s1, s2, s3}
}

// Under ByteDot an int64 holds one column of three lanes, in fields of 21 bits,
// so that one multiplication makes three products. A field holds 64 of them.
const (
	fieldBits = 21
	fieldRun  = 64
	dotWords  = (Lanes + 2) / 3
)

// packDot needs the lanes of a panel in order.
func packDot(panel []int64, lane int, codes []int8) {
	for c, code := range codes {
		word := &panel[c*dotWords+lane/3]
		if lane%3 == 0 {
			*word = 0
		}
		*word += int64(code) << (lane % 3 * fieldBits)
	}
}

func byteDots(panel [][dotWords]int64, codes []int8) (dots [3 * dotWords]int32) {
	for lo := 0; lo < len(codes); lo += fieldRun {
		run := codes[lo:min(lo+fieldRun, len(codes))]
		var sums [dotWords]int64
		firstSums(&sums, panel[lo:], run)
		lastSums(&sums, panel[lo:], run)
		for w, sum := range sums {
			const half, field = 1 << (fieldBits - 1), 1<<fieldBits - 1
			sum += half | half<<fieldBits | half<<(2*fieldBits) // no field borrows from the next
			dots[3*w] += int32(sum&field) - half
			dots[3*w+1] += int32(sum>>fieldBits&field) - half
			dots[3*w+2] += int32(sum>>(2*fieldBits)) - half
		}
	}
	return dots
}

// firstSums and lastSums each take as many sums as stay in registers.
//
//go:noinline
func firstSums(sums *[dotWords]int64, panel [][dotWords]int64, codes []int8) {
	var s0, s1, s2, s3, s4 int64
	panel = panel[:len(codes)]
	for c, code := range codes {
		x, p := int64(code), &panel[c]
		s0, s1, s2, s3, s4 = s0+x*p[0], s1+x*p[1], s2+x*p[2], s3+x*p[3], s4+x*p[4]
	}
	sums[0], sums[1], sums[2], sums[3], sums[4] = s0, s1, s2, s3, s4
}

//go:noinline
func lastSums(sums *[dotWords]int64, panel [][dotWords]int64, codes []int8) {
	var s0, s1, s2, s3, s4, s5 int64
	panel = panel[:len(codes)]
	for c, code := range codes {
		x, p := int64(code), &panel[c]
		s0, s1, s2, s3, s4, s5 = s0+x*p[5], s1+x*p[6], s2+x*p[7], s3+x*p[8], s4+x*p[9], s5+x*p[10]
	}
	sums[5], sums[6], sums[7], sums[8], sums[9], sums[10] = s0, s1, s2, s3, s4, s5
}

// byteExcess is Σ max(a − b, 0) over bytes, four at a time in fields of 16 bits.
func byteExcess(a, b []uint64) (total int32) {
	const low, guard = 0x00ff00ff00ff00ff, 0x0100010001000100
	excess := func(x, y uint64) uint64 {
		gap := (x&low | guard) - y&low
		kept := gap & guard // set where x ≥ y
		return gap & (kept - kept>>8)
	}
	for lo := 0; lo < len(a); lo += 128 {
		run := a[lo:min(lo+128, len(a))]
		var sum uint64
		for w, y := range b[lo:][:len(run)] {
			sum += excess(run[w], y) + excess(run[w]>>8, y>>8)
		}
		total += int32(sum&0xffff + sum>>16&0xffff + sum>>32&0xffff + sum>>48)
	}
	return total
}
