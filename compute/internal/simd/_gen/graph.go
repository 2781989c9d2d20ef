package main

import (
	"fmt"
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sumSlices loads the four values of a vector one by one, because the gather
// instructions are slower than that on many processors. The matrix holds floats of so many bytes.
func sumSlices(name string, bytes int) {
	const ahead = 512 // entries to prefetch
	function(name, fmt.Sprintf("func(y *float64, rows *uint16, depths *int32, slices int, index *int32, value *float%d, x *float64)", 8*bytes))
	y, rows, depths, slices := argument("y"), argument("rows"), argument("depths"), argument("slices")
	index, value, x := argument("index"), argument("value"), argument("x")
	totals, depth := []reg.VecPhysical{reg.Y0, reg.Y1}, asm.GP32()

	asm.Label("slice")
	for _, total := range totals {
		asm.VXORPD(total, total, total)
	}
	asm.MOVL(operand.Mem{Base: depths}, depth)
	asm.TESTL(depth, depth)
	asm.JZ(operand.LabelRef("store"))

	asm.Label("entries")
	asm.PREFETCHT0(operand.Mem{Base: value, Disp: bytes * ahead})
	asm.PREFETCHT0(operand.Mem{Base: index, Disp: 4 * ahead})
	for half, total := range totals {
		loaded := []reg.VecPhysical{reg.Y2, reg.Y3, reg.Y4, reg.Y5}
		for pair := range 2 {
			both, low := asm.GP64(), asm.GP64()
			asm.MOVQ(operand.Mem{Base: index, Disp: 16*half + 8*pair}, both)
			asm.MOVL(both.As32(), low.As32())
			asm.SHRQ(operand.U8(32), both)
			asm.VBROADCASTSD(operand.Mem{Base: x, Index: low, Scale: 8}, loaded[2*pair])
			asm.VBROADCASTSD(operand.Mem{Base: x, Index: both, Scale: 8}, loaded[2*pair+1])
			asm.VBLENDPD(operand.U8(0b1010), loaded[2*pair+1], loaded[2*pair], loaded[2*pair])
		}
		asm.VBLENDPD(operand.U8(0b1100), loaded[2], loaded[0], loaded[0])
		var weights operand.Op = operand.Mem{Base: value, Disp: 4 * bytes * half}
		if bytes == 4 {
			asm.VCVTPS2PD(weights, loaded[1])
			weights = loaded[1]
		}
		asm.VMULPD(weights, loaded[0], loaded[0])
		asm.VADDPD(loaded[0], total, total)
	}
	asm.ADDQ(operand.U8(32), index)
	asm.ADDQ(operand.U8(8*bytes), value)
	asm.DECL(depth)
	asm.JNZ(operand.LabelRef("entries"))

	asm.Label("store")
	for pair := 3; pair >= 0; pair-- {
		sums := totals[pair/2].AsX()
		if pair%2 == 1 {
			asm.VEXTRACTF128(operand.U8(1), totals[pair/2], reg.X2)
			sums = reg.X2
		}
		row := asm.GP64()
		asm.MOVWQZX(operand.Mem{Base: rows, Disp: 4*pair + 2}, row)
		asm.VMOVHPD(sums, operand.Mem{Base: y, Index: row, Scale: 8})
		asm.MOVWQZX(operand.Mem{Base: rows, Disp: 4 * pair}, row)
		asm.VMOVSD(sums, operand.Mem{Base: y, Index: row, Scale: 8})
	}
	asm.ADDQ(operand.U8(16), rows)
	asm.ADDQ(operand.U8(4), depths)
	asm.DECQ(slices)
	asm.JNZ(operand.LabelRef("slice"))
	finish()
}

// exp follows its twin in exp.go operation for operation.
func exp() {
	pattern := constantTable("expConstants", avx2)
	constant := func(value float64) operand.Mem { return pattern(math.Float64bits(value)) }
	function("expAVX2", "func(values *float64, vectors int, factor float64)")
	values, vectors := argument("values"), argument("vectors")
	x, kept, shifted, whole, part, square, even, odd, factor := reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7, reg.Y8
	asm.Load(asm.Param("factor"), factor.AsX())
	asm.VBROADCASTSD(factor.AsX(), factor)
	least, rounder := constant(-700), constant(0x1.8p52+1023)
	inverseFactorial := func(n int) operand.Mem { return constant(1 / math.Round(math.Gamma(float64(n+1)))) }

	asm.Label("vector")
	asm.VMULPD(operand.Mem{Base: values}, factor, x)
	asm.VCMPPD(greaterOrEqual, least, x, kept)
	asm.VANDPD(kept, x, x)
	asm.VMULPD(constant(math.Log2E), x, shifted)
	asm.VADDPD(rounder, shifted, shifted)
	asm.VSUBPD(rounder, shifted, whole)
	for _, ln2 := range []float64{0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1} {
		asm.VMULPD(constant(ln2), whole, part)
		asm.VSUBPD(part, x, x)
	}
	asm.VMULPD(x, x, square)
	asm.VMOVUPD(inverseFactorial(12), even)
	asm.VMOVUPD(inverseFactorial(13), odd)
	for n := 10; n > 0; n -= 2 {
		for i, sum := range []reg.VecPhysical{even, odd} {
			asm.VMULPD(square, sum, sum)
			asm.VADDPD(inverseFactorial(n+i), sum, sum)
		}
	}
	asm.VMULPD(x, odd, odd)
	asm.VADDPD(odd, even, even)
	asm.VMULPD(square, even, even)
	asm.VADDPD(x, even, even)
	asm.VADDPD(constant(1), even, even)
	asm.VPSLLQ(operand.U8(52), shifted, shifted)
	asm.VMULPD(shifted, even, even)
	asm.VANDPD(kept, even, even)
	asm.VMOVUPD(even, operand.Mem{Base: values})
	asm.ADDQ(operand.U8(32), values)
	asm.DECQ(vectors)
	asm.JNZ(operand.LabelRef("vector"))
	finish()
}
