package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fold emits the kernel that folds the first 16·blocks values of a with those
// of each of count rows, in sixteen interleaved sums.
func fold(set isa, op string) {
	function("fold"+op+set.name, "func(a, rows *float64, blocks, cols, count int, out *float64)")
	rows, cols, out := argument("rows"), argument("cols"), argument("out")
	r := &registers{isa: set}
	sums, x, y := r.take(16*8/set.bytes), r.next(), r.next()
	emit, gather := term(r, double, op), double.add
	if op == "Largest" {
		gather = double.max
	}
	repeat("row", argument("count"), func() {
		for _, sum := range sums {
			VXORPD(sum, sum, sum)
		}
		a, b := argument("a"), clone(rows)
		repeat("block", argument("blocks"), func() {
			for v, sum := range sums {
				VMOVUPD(Mem{Base: a, Disp: v * set.bytes}, x)
				VMOVUPD(Mem{Base: b, Disp: v * set.bytes}, y)
				emit(sum, x, y)
			}
			ADDQ(U32(16*8), a)
			ADDQ(U32(16*8), b)
		})
		for half := len(sums) / 2; half > 0; half /= 2 {
			for v := range half {
				gather(sums[half+v], sums[v], sums[v])
			}
		}
		sum := sums[0]
		if set == avx512 {
			VEXTRACTF64X4(U8(1), sum, x.AsY())
			gather(x.AsY(), sum.AsY(), sum.AsY())
		}
		VEXTRACTF128(U8(1), sum.AsY(), x.AsX())
		gather(x.AsX(), sum.AsX(), sum.AsX())
		VPERMILPD(U8(1), sum.AsX(), x.AsX())
		gather(x.AsX(), sum.AsX(), sum.AsX())
		VMOVSD(sum.AsX(), Mem{Base: out})
		ADDQ(U8(8), out)
		LEAQ(Mem{Base: rows, Index: cols, Scale: 8}, rows)
	})
	finish()
}

// eachVector emits a loop that stores in dst the vectors that load leaves in x.
func eachVector(x reg.VecPhysical, sourceBytes int, load func(src Mem)) {
	dst, src := argument("dst"), argument("src")
	repeat("vector", argument("vectors"), func() {
		load(Mem{Base: src})
		VMOVUPD(x, Mem{Base: dst})
		ADDQ(U8(x.Size()/8*uint(sourceBytes)), src)
		ADDQ(U8(x.Size()), dst)
	})
	finish()
}

// broadcast fills a new register with a float64 argument.
func (r *registers) broadcast(name string) reg.VecPhysical {
	field, _ := Param(name).Resolve()
	vector := r.next()
	VBROADCASTSD(field.Addr, vector)
	return vector
}

func widen(set isa) {
	function("widen"+set.name, "func(dst *float64, src *float32, vectors int)")
	x := (&registers{isa: set}).next()
	eachVector(x, 4, func(src Mem) { VCVTPS2PD(src, x) })
}

// widenDivide divides without the slow instruction. The first correction brings
// the quotient within an ulp, and by Markstein's theorem the second rounds it
// correctly. Values that came from float32 can neither overflow nor underflow.
func widenDivide(set isa) {
	function("widenDivide"+set.name, "func(dst *float64, src *float32, vectors int, shift, divisor, inverse float64)")
	r := &registers{isa: set}
	shift, divisor, inverse := r.broadcast("shift"), r.broadcast("divisor"), r.broadcast("inverse")
	x, quotient, rest := r.next(), r.next(), r.next()
	eachVector(quotient, 4, func(src Mem) {
		VCVTPS2PD(src, x)
		VSUBPD(shift, x, x)
		VMULPD(inverse, x, quotient)
		for range 2 {
			VMOVAPD(x, rest)
			VFNMADD231PD(divisor, quotient, rest)
			VFMADD231PD(inverse, rest, quotient)
		}
	})
}

func divide() {
	function("divideAVX2", "func(dst, src *float64, vectors int, shift, divisor float64)")
	r := &registers{isa: avx2}
	shift, divisor, x := r.broadcast("shift"), r.broadcast("divisor"), r.next()
	eachVector(x, 8, func(src Mem) {
		VMOVUPD(src, x)
		VSUBPD(shift, x, x)
		VDIVPD(divisor, x, x)
	})
}

func root() {
	function("rootAVX2", "func(dst, src *float64, vectors int)")
	eachVector(reg.Y0, 8, func(src Mem) { VSQRTPD(src, reg.Y0) })
}

func prefetch() {
	function("prefetchRows", "func(base *byte, stride, bytes int, rows *int32, count int)")
	base, stride, bytes, rows := argument("base"), argument("stride"), argument("bytes"), argument("rows")
	repeat("row", argument("count"), func() {
		at, last := GP64(), GP64()
		MOVLQSX(Mem{Base: rows}, at)
		IMULQ(stride, at)
		ADDQ(base, at)
		LEAQ(Mem{Base: at, Index: bytes, Scale: 1, Disp: -1}, last)
		Label("line")
		PREFETCHT0(Mem{Base: at})
		ADDQ(U8(64), at)
		CMPQ(at, last)
		JB(LabelRef("line"))
		PREFETCHT0(Mem{Base: last})
		ADDQ(U8(4), rows)
	})
	RET()
}
