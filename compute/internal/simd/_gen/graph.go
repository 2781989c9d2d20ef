package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sumSlices loads the four values of a vector one by one, because the gather
// instructions are slower than that on many processors.
func sumSlices() {
	const ahead = 256 // entries to prefetch
	function("sumSlicesAVX2", "func(sums *float64, depths *int32, slices int, index *int32, value, x *float64)")
	sums, depths, slices := argument("sums"), argument("depths"), argument("slices")
	index, value, x := argument("index"), argument("value"), argument("x")
	totals, depth := []reg.VecPhysical{reg.Y0, reg.Y1}, GP32()

	Label("slice")
	for _, total := range totals {
		VXORPD(total, total, total)
	}
	MOVL(Mem{Base: depths}, depth)
	TESTL(depth, depth)
	JZ(LabelRef("store"))

	Label("entries")
	PREFETCHT0(Mem{Base: value, Disp: 8 * ahead})
	PREFETCHT0(Mem{Base: index, Disp: 4 * ahead})
	for half, total := range totals {
		loaded := []reg.VecPhysical{reg.Y2, reg.Y3, reg.Y4, reg.Y5}
		for pair := range 2 {
			both, low := GP64(), GP64()
			MOVQ(Mem{Base: index, Disp: 16*half + 8*pair}, both)
			MOVL(both.As32(), low.As32())
			SHRQ(U8(32), both)
			VBROADCASTSD(Mem{Base: x, Index: low, Scale: 8}, loaded[2*pair])
			VBROADCASTSD(Mem{Base: x, Index: both, Scale: 8}, loaded[2*pair+1])
			VBLENDPD(U8(0b1010), loaded[2*pair+1], loaded[2*pair], loaded[2*pair])
		}
		VBLENDPD(U8(0b1100), loaded[2], loaded[0], loaded[0])
		VMULPD(Mem{Base: value, Disp: 32 * half}, loaded[0], loaded[0])
		VADDPD(loaded[0], total, total)
	}
	ADDQ(U8(32), index)
	ADDQ(U8(64), value)
	DECL(depth)
	JNZ(LabelRef("entries"))

	Label("store")
	for half, total := range totals {
		VMOVUPD(total, Mem{Base: sums, Disp: 32 * half})
	}
	ADDQ(U8(64), sums)
	ADDQ(U8(4), depths)
	DECQ(slices)
	JNZ(LabelRef("slice"))
	finish()
}

// exp follows its twin in exp.go operation for operation.
func exp() {
	table, size := GLOBL("expConstants", RODATA|NOPTR), 0
	constant := func(value float64) Mem {
		for range 4 {
			DATA(size, U64(math.Float64bits(value)))
			size += 8
		}
		return table.Offset(size - 32)
	}
	function("expAVX2", "func(values *float64, vectors int, factor float64)")
	values, vectors := argument("values"), argument("vectors")
	x, kept, shifted, whole, part, square, even, odd, factor := reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7, reg.Y8
	Load(Param("factor"), factor.AsX())
	VBROADCASTSD(factor.AsX(), factor)
	least, rounder := constant(-700), constant(0x1.8p52+1023)
	inverseFactorial := func(n int) Mem { return constant(1 / math.Round(math.Gamma(float64(n+1)))) }

	Label("vector")
	VMULPD(Mem{Base: values}, factor, x)
	VCMPPD(greaterOrEqual, least, x, kept)
	VANDPD(kept, x, x)
	VMULPD(constant(math.Log2E), x, shifted)
	VADDPD(rounder, shifted, shifted)
	VSUBPD(rounder, shifted, whole)
	for _, ln2 := range []float64{0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1} {
		VMULPD(constant(ln2), whole, part)
		VSUBPD(part, x, x)
	}
	VMULPD(x, x, square)
	VMOVUPD(inverseFactorial(12), even)
	VMOVUPD(inverseFactorial(13), odd)
	for n := 10; n > 0; n -= 2 {
		for i, sum := range []reg.VecPhysical{even, odd} {
			VMULPD(square, sum, sum)
			VADDPD(inverseFactorial(n+i), sum, sum)
		}
	}
	VMULPD(x, odd, odd)
	VADDPD(odd, even, even)
	VMULPD(square, even, even)
	VADDPD(x, even, even)
	VADDPD(constant(1), even, even)
	VPSLLQ(U8(52), shifted, shifted)
	VMULPD(shifted, even, even)
	VANDPD(kept, even, even)
	VMOVUPD(even, Mem{Base: values})
	ADDQ(U8(32), values)
	DECQ(vectors)
	JNZ(LabelRef("vector"))
	finish()
}
