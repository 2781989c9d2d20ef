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

// eachQuad emits a loop that stores in dst what load leaves in Y0, four values at a time.
func eachQuad(sourceBytes int, load func(src Mem)) {
	dst, src := argument("dst"), argument("src")
	repeat("quad", argument("quads"), func() {
		load(Mem{Base: src})
		VMOVUPD(reg.Y0, Mem{Base: dst})
		ADDQ(U8(4*sourceBytes), src)
		ADDQ(U8(32), dst)
	})
	finish()
}

func widen() {
	function("widenAVX2", "func(dst *float64, src *float32, quads int)")
	eachQuad(4, func(src Mem) { VCVTPS2PD(src, reg.Y0) })
}

func divide() {
	function("divideAVX2", "func(dst, src *float64, quads int, shift, divisor float64)")
	for i, name := range []string{"shift", "divisor"} {
		field, _ := Param(name).Resolve()
		VBROADCASTSD(field.Addr, []Op{reg.Y1, reg.Y2}[i])
	}
	eachQuad(8, func(src Mem) {
		VMOVUPD(src, reg.Y0)
		VSUBPD(reg.Y1, reg.Y0, reg.Y0)
		VDIVPD(reg.Y2, reg.Y0, reg.Y0)
	})
}

func root() {
	function("rootAVX2", "func(dst, src *float64, quads int)")
	eachQuad(8, func(src Mem) { VSQRTPD(src, reg.Y0) })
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
