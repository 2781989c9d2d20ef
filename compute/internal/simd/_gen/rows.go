package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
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
			asm.VXORPD(sum, sum, sum)
		}
		a, b := argument("a"), clone(rows)
		repeat("block", argument("blocks"), func() {
			for v, sum := range sums {
				asm.VMOVUPD(operand.Mem{Base: a, Disp: v * set.bytes}, x)
				asm.VMOVUPD(operand.Mem{Base: b, Disp: v * set.bytes}, y)
				emit(sum, x, y)
			}
			asm.ADDQ(operand.U32(16*8), a)
			asm.ADDQ(operand.U32(16*8), b)
		})
		for half := len(sums) / 2; half > 0; half /= 2 {
			for v := range half {
				gather(sums[half+v], sums[v], sums[v])
			}
		}
		sum := sums[0]
		if set == avx512 {
			asm.VEXTRACTF64X4(operand.U8(1), sum, x.AsY())
			gather(x.AsY(), sum.AsY(), sum.AsY())
		}
		asm.VEXTRACTF128(operand.U8(1), sum.AsY(), x.AsX())
		gather(x.AsX(), sum.AsX(), sum.AsX())
		asm.VPERMILPD(operand.U8(1), sum.AsX(), x.AsX())
		gather(x.AsX(), sum.AsX(), sum.AsX())
		asm.VMOVSD(sum.AsX(), operand.Mem{Base: out})
		asm.ADDQ(operand.U8(8), out)
		asm.LEAQ(operand.Mem{Base: rows, Index: cols, Scale: 8}, rows)
	})
	finish()
}

// eachVector emits a loop that stores in dst the vectors that load leaves in x.
func eachVector(x reg.VecPhysical, sourceBytes int, load func(src operand.Mem)) {
	dst, src := argument("dst"), argument("src")
	repeat("vector", argument("vectors"), func() {
		load(operand.Mem{Base: src})
		asm.VMOVUPD(x, operand.Mem{Base: dst})
		asm.ADDQ(operand.U8(x.Size()/8*uint(sourceBytes)), src)
		asm.ADDQ(operand.U8(x.Size()), dst)
	})
	finish()
}

// broadcast fills a new register with a float64 argument.
func (r *registers) broadcast(name string) reg.VecPhysical {
	field, _ := asm.Param(name).Resolve()
	vector := r.next()
	asm.VBROADCASTSD(field.Addr, vector)
	return vector
}

func widen(set isa) {
	function("widen"+set.name, "func(dst *float64, src *float32, vectors int)")
	x := (&registers{isa: set}).next()
	eachVector(x, 4, func(src operand.Mem) { asm.VCVTPS2PD(src, x) })
}

// widenDivide divides without the slow instruction. The first correction brings
// the quotient within an ulp, and by Markstein's theorem the second rounds it
// correctly. Values that came from float32 can neither overflow nor underflow.
func widenDivide(set isa) {
	function("widenDivide"+set.name, "func(dst *float64, src *float32, vectors int, shift, divisor, inverse float64)")
	r := &registers{isa: set}
	shift, divisor, inverse := r.broadcast("shift"), r.broadcast("divisor"), r.broadcast("inverse")
	x, quotient, rest := r.next(), r.next(), r.next()
	eachVector(quotient, 4, func(src operand.Mem) {
		asm.VCVTPS2PD(src, x)
		asm.VSUBPD(shift, x, x)
		asm.VMULPD(inverse, x, quotient)
		for range 2 {
			asm.VMOVAPD(x, rest)
			asm.VFNMADD231PD(divisor, quotient, rest)
			asm.VFMADD231PD(inverse, rest, quotient)
		}
	})
}

func divide() {
	function("divideAVX2", "func(dst, src *float64, vectors int, shift, divisor float64)")
	r := &registers{isa: avx2}
	shift, divisor, x := r.broadcast("shift"), r.broadcast("divisor"), r.next()
	eachVector(x, 8, func(src operand.Mem) {
		asm.VMOVUPD(src, x)
		asm.VSUBPD(shift, x, x)
		asm.VDIVPD(divisor, x, x)
	})
}

func root() {
	function("rootAVX2", "func(dst, src *float64, vectors int)")
	eachVector(reg.Y0, 8, func(src operand.Mem) { asm.VSQRTPD(src, reg.Y0) })
}

func prefetch() {
	function("prefetchRows", "func(base *byte, stride, bytes int, rows *int32, count int)")
	base, stride, bytes, rows := argument("base"), argument("stride"), argument("bytes"), argument("rows")
	repeat("row", argument("count"), func() {
		at, last := asm.GP64(), asm.GP64()
		asm.MOVLQSX(operand.Mem{Base: rows}, at)
		asm.IMULQ(stride, at)
		asm.ADDQ(base, at)
		asm.LEAQ(operand.Mem{Base: at, Index: bytes, Scale: 1, Disp: -1}, last)
		asm.Label("line")
		asm.PREFETCHT0(operand.Mem{Base: at})
		asm.ADDQ(operand.U8(64), at)
		asm.CMPQ(at, last)
		asm.JB(operand.LabelRef("line"))
		asm.PREFETCHT0(operand.Mem{Base: last})
		asm.ADDQ(operand.U8(4), rows)
	})
	asm.RET()
}
