package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// precision is the instructions and constants of one floating-point type.
type precision struct {
	add, sub, mul, div, max, and, cmp func(...operand.Op)
	magnitude, one                    uint64
}

var (
	single = precision{asm.VADDPS, asm.VSUBPS, asm.VMULPS, asm.VDIVPS, asm.VMAXPS, asm.VANDPS, asm.VCMPPS, 0x7fffffff7fffffff, 0x3f8000003f800000}
	double = precision{asm.VADDPD, asm.VSUBPD, asm.VMULPD, asm.VDIVPD, asm.VMAXPD, asm.VANDPD, asm.VCMPPD, math.MaxInt64, math.Float64bits(1)}
)

const lessOrEqual, notEqual, greaterOrEqual = operand.U8(2), operand.U8(4), operand.U8(0x1d)

// term returns an emitter that folds op's term for a and b into sum. Nothing is
// fused, so that every instruction set rounds as plain Go does.
func term(r *registers, p precision, op string) func(sum, a, b reg.VecPhysical) {
	t := r.next()
	switch op {
	case "Squares":
		return func(sum, a, b reg.VecPhysical) {
			p.sub(b, a, t)
			p.mul(t, t, t)
			p.add(t, sum, sum)
		}
	case "Unequal":
		one := r.constant(p.one)
		return func(sum, a, b reg.VecPhysical) {
			if r.isa == avx512 {
				p.cmp(notEqual, b, a, reg.K1)
				p.add(one, sum, reg.K1, sum)
				return
			}
			p.cmp(notEqual, b, a, t)
			p.and(one, t, t)
			p.add(t, sum, sum)
		}
	case "Canberra":
		magnitude, zero, size := r.constant(p.magnitude), r.constant(0), r.next()
		return func(sum, a, b reg.VecPhysical) {
			p.and(magnitude, a, size)
			p.and(magnitude, b, t)
			p.add(t, size, size)
			p.sub(b, a, t)
			p.and(magnitude, t, t)
			p.div(size, t, t)
			p.max(zero, t, t) // turns 0/0 into 0
			p.add(t, sum, sum)
		}
	}
	magnitude, combine, gather := r.constant(p.magnitude), p.sub, p.add
	if op == "AbsoluteSum" {
		combine = p.add
	}
	if op == "Largest" {
		gather = p.max
	}
	return func(sum, a, b reg.VecPhysical) {
		combine(b, a, t)
		p.and(magnitude, t, t)
		gather(t, sum, sum)
	}
}

// byteTerm is term for the operations that fold each byte of a word apart from
// the other three. ByteUnequal takes away 1 for each pair that is equal.
func byteTerm(r *registers, op string) func(sum, a, b reg.VecPhysical) {
	t := r.next()
	switch {
	case op == "ByteUnequal" && r.isa == avx512:
		minusOne := r.constant(math.MaxUint64)
		return func(sum, a, b reg.VecPhysical) {
			asm.VPCMPEQB(a, b, reg.K1)
			asm.VPADDB(minusOne, sum, reg.K1, sum)
		}
	case op == "ByteUnequal":
		return func(sum, a, b reg.VecPhysical) {
			asm.VPCMPEQB(a, b, t)
			asm.VPADDB(t, sum, sum)
		}
	}
	spare := r.next()
	return func(sum, a, b reg.VecPhysical) {
		byteGap(r.isa, a, b, t, spare)
		asm.VPMAXUB(t, sum, sum)
	}
}

// byteGap sets each byte of gap to |a − b|.
func byteGap(set isa, a, b, gap, spare reg.VecPhysical) {
	if set == avx512 { // many processors have one port for a 512-bit maximum, and two for these
		asm.VPCMPUB(lessOrEqual, b, a, reg.K1)
		asm.VPSUBB(b, a, gap)
		asm.VPSUBB(a, b, reg.K1, gap)
		return
	}
	asm.VPMAXUB(a, b, gap)
	asm.VPMINUB(a, b, spare)
	asm.VPSUBB(spare, gap, gap)
}

// canberraCaps follow the constants in the package's simd.go, greatest first.
var canberraCaps = [3]uint64{66, 36, 18}

// byteCanberraTerm keeps its constants in memory, since AVX2 has no registers left for them.
func byteCanberraTerm(r *registers) func(sum, a, b reg.VecPhysical) {
	constant := constantTable("canberraConstants"+r.name, r.isa)
	const eachByte, eachShort = 0x0101010101010101, 0x0001000100010001
	far, middle, near := constant(canberraCaps[0]*eachByte), constant(canberraCaps[1]*eachByte), constant(canberraCaps[2]*eachByte)
	byteOnes, shortOnes := constant(eachByte), constant(eachShort)
	terms, capped := r.next(), r.next()
	return func(sum, a, b reg.VecPhysical) {
		byteGap(r.isa, a, b, terms, capped)
		asm.VPMINUB(far, terms, terms)
		asm.VPMINUB(middle, terms, capped)
		asm.VPADDB(capped, terms, terms)
		asm.VPMINUB(near, capped, capped)
		asm.VPADDB(capped, terms, terms)
		if r.isa == avx512 {
			asm.VPDPBUSD(byteOnes, terms, sum)
			return
		}
		asm.VPMADDUBSW(byteOnes, terms, terms)
		asm.VPMADDWD(shortOnes, terms, terms)
		asm.VPADDD(terms, sum, sum)
	}
}

// joinBytes turns the four folds that byteTerm leaves in each word into one number.
func joinBytes(op string, sum, t, u reg.VecPhysical) {
	switch op {
	case "ByteLargest":
		for _, bits := range []operand.U8{8, 16} {
			asm.VPSLLD(bits, sum, t)
			asm.VPMAXUB(t, sum, sum)
		}
		asm.VPSRLD(operand.U8(24), sum, sum)
	case "ByteUnequal":
		asm.VMOVQ(argument("words"), t.AsX())
		asm.VPBROADCASTB(t.AsX(), t)
		asm.VPADDB(t, sum, sum)
		asm.VPSLLW(operand.U8(8), sum, t)
		asm.VPSRLW(operand.U8(8), t, t)
		asm.VPSRLW(operand.U8(8), sum, u)
		asm.VPADDW(t, u, sum)
		asm.VPSLLD(operand.U8(16), sum, t)
		asm.VPADDD(t, sum, sum)
		asm.VPSRLD(operand.U8(16), sum, sum)
	}
}
