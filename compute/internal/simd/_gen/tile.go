package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Byte offsets, which follow the types in the package's tile.go and table.go.
const (
	line = 32 * 4 // one word of each lane of a panel

	rowBias, rowScale, rowWeight, rowOffset, rowCodes = 0, 4, 8, 12, 16

	panelBias, panelScale, panelWeight, panelLimit, panelCodes = 0, line, 2 * line, 4 * line, 5 * line

	outLimits, outMasks, outScores = 0, 64 * 4, 2 * 64 * 4
)

const tileSignature = "func(panel, rows *uint32, count, words int, ratio bool, out *[34 * 64]uint32)"

var tileOps = []string{"Squares", "Absolute", "Largest", "Canberra", "Unequal", "ByteDot", "ShortDot", "ByteAbsolute", "ByteLargest", "ByteUnequal"}

func isDot(op string) bool { return op == "ByteDot" || op == "ShortDot" }

func isWhole(op string) bool { return isDot(op) || strings.HasPrefix(op, "Byte") }

// tile emits the kernel that scores count staged rows against one panel.
func tile(set isa, op string) {
	function("tile"+op+set.name, tileSignature)
	panel, rows, count, stride := Mem{Base: argument("panel")}, argument("rows"), argument("count"), argument("words")
	out := argument("out")
	scores, stride3 := clone(out), GP64()
	SHLQ(U8(2), stride)
	ADDQ(U8(rowCodes), stride)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, stride3)

	// A group of rows shares each load from the panel, and its sums fill half the registers.
	r := &registers{isa: set}
	dot := isDot(op)
	step := 1 // words taken from a row at a time
	if op == "ByteAbsolute" {
		step = 2
	}
	vectors := step * line / set.bytes
	group := set.bytes / 4 / vectors
	sums := make([][]reg.VecPhysical, group)
	for i := range sums {
		sums[i] = r.take(vectors)
	}
	codes, lanes := r.take(group), r.next()
	spare := r.used
	low, high := GP64(), GP64()
	row := func(i, disp int) Mem {
		base := []reg.Register{low, high}[i/4]
		return []Mem{{Base: base}, {Base: base, Index: stride, Scale: 1}, {Base: base, Index: stride, Scale: 2}, {Base: base, Index: stride3, Scale: 1}}[i%4].Offset(disp)
	}
	rewind := func() {
		MOVQ(rows, low)
		LEAQ(Mem{Base: rows, Index: stride, Scale: 4}, high)
	}

	Label("group")
	rewind()
	for i := range sums {
		for _, sum := range sums[i] {
			if op == "ByteDot" && set == avx512 {
				VPBROADCASTD(row(i, rowOffset), sum)
			} else {
				VXORPS(sum, sum, sum)
			}
		}
	}
	accumulate := tileTerm(r, op, codes)
	column, left := clone(panel.Base), argument("words")
	Label("word")
	for i, code := range codes {
		[]func(...Op){VPBROADCASTD, VPBROADCASTQ}[step-1](row(i, rowCodes), code)
	}
	for v := range vectors {
		VMOVUPS(Mem{Base: column, Disp: panelCodes + v*set.bytes}, lanes)
		for i := range sums {
			accumulate(sums[i][v], i, lanes, v == 0)
		}
	}
	ADDQ(U32(step*line), column)
	ADDQ(U8(4*step), low)
	if group > 4 {
		ADDQ(U8(4*step), high)
	}
	SUBQ(U8(step), left)
	JG(LabelRef("word"))

	rewind()
	ratio := Load(Param("ratio"), GP8())
	r.used = spare - 1
	own, t := r.next(), r.next()
	for i := range sums {
		mine := sums[i][:vectors/step]
		// with combines a field of the row and of the lanes, and applies that to each sum.
		with := func(field Mem, lanes int, combine, apply func(...Op)) {
			VBROADCASTSS(field, own)
			for v, sum := range mine {
				combine(panel.Offset(lanes+v*set.bytes), own, t)
				apply(t, sum, sum)
			}
		}
		for v, sum := range mine {
			if op == "ByteAbsolute" { // the even lanes were summed apart from the odd ones
				VPSLLQ(U8(32), sums[i][len(mine)+v], t)
				VORPS(t, sum, sum)
			}
			joinBytes(op, sum, own, t)
			if isWhole(op) {
				VCVTDQ2PS(sum, sum)
			}
		}
		if dot {
			with(row(i, rowScale), panelScale, VMULPS, VMULPS)
		}
		with(row(i, rowBias), panelBias, VADDPS, VADDPS)
		scored := fmt.Sprint("scored", i)
		TESTB(ratio, ratio)
		JZ(LabelRef(scored))
		with(row(i, rowWeight), panelWeight, VADDPS, VDIVPS)
		Label(scored)
		VBROADCASTSS(Mem{Base: out, Disp: outLimits + 4*i}, own)
		for v, sum := range mine {
			VMOVUPS(sum, Mem{Base: scores, Disp: outScores + i*line + v*set.bytes})
			VMAXPS(panel.Offset(panelLimit+v*set.bytes), own, t)
			mask := Mem{Base: out, Disp: outMasks + 4*i + v*set.bytes/32}
			if set == avx512 {
				VCMPPS(lessOrEqual, t, sum, reg.K1)
				KMOVW(reg.K1, mask)
			} else {
				bits := GP32()
				VCMPPS(lessOrEqual, t, sum, t)
				VMOVMSKPS(t, bits)
				MOVB(bits.As8(), mask)
			}
		}
	}
	LEAQ(Mem{Base: rows, Index: stride, Scale: uint8(group)}, rows)
	ADDQ(U8(4*group), out)
	ADDQ(U32(group*line), scores)
	SUBQ(U8(group), count)
	JG(LabelRef("group"))
	finish()
}

// occupied emits the kernel that gives a bit for each mask that shares one with loaded.
func occupied() {
	function("occupiedAVX2", "func(masks *[64]uint32, loaded uint32) uint64")
	masks, rows, bits := argument("masks"), GP64(), GP64()
	VMOVD(Load(Param("loaded"), GP32()), reg.X0)
	VPBROADCASTD(reg.X0, reg.Y0)
	VPXOR(reg.Y1, reg.Y1, reg.Y1)
	XORQ(rows, rows)
	for eight := 7; eight >= 0; eight-- {
		VPAND(Mem{Base: masks, Disp: 32 * eight}, reg.Y0, reg.Y2)
		VPCMPEQD(reg.Y1, reg.Y2, reg.Y2)
		VMOVMSKPS(reg.Y2, bits.As32())
		SHLQ(U8(8), rows)
		ORQ(bits, rows)
	}
	NOTQ(rows)
	Store(rows, ReturnIndex(0))
	finish()
}

// within emits the kernel that gives each of count lines of scores a mask of those within limit.
func within() {
	function("withinAVX2", "func(masks *uint32, scores *float32, count int, limit float32)")
	masks, scores := argument("masks"), argument("scores")
	limit, _ := Param("limit").Resolve()
	VBROADCASTSS(limit.Addr, reg.Y0)
	repeat("line", argument("count"), func() {
		for v := range line / avx2.bytes {
			bits := GP32()
			VCMPPS(greaterOrEqual, Mem{Base: scores, Disp: v * avx2.bytes}, reg.Y0, reg.Y1)
			VMOVMSKPS(reg.Y1, bits)
			MOVB(bits.As8(), Mem{Base: masks, Disp: v})
		}
		ADDQ(U8(4), masks)
		ADDQ(U32(line), scores)
	})
	finish()
}

// tileTerm returns an emitter that adds to sum the terms of row i's codes and a
// vector of lanes. The flag is set on the first use of those codes.
func tileTerm(r *registers, op string, codes []reg.VecPhysical) func(sum reg.VecPhysical, i int, lanes reg.VecPhysical, first bool) {
	switch {
	case op == "ByteDot" && r.isa == avx512:
		return func(sum reg.VecPhysical, i int, lanes reg.VecPhysical, _ bool) { VPDPBUSD(codes[i], lanes, sum) }
	case op == "ByteDot":
		// Moving the row's signs to the lanes keeps VPMADDUBSW from saturating.
		sizes, ones, t := r.take(len(codes)), r.constant(0x0001000100010001), r.next()
		return func(sum reg.VecPhysical, i int, lanes reg.VecPhysical, first bool) {
			if first {
				VPABSB(codes[i], sizes[i])
			}
			VPSIGNB(codes[i], lanes, t)
			VPMADDUBSW(t, sizes[i], t)
			VPMADDWD(ones, t, t)
			VPADDD(t, sum, sum)
		}
	case op == "ByteLargest", op == "ByteUnequal":
		emit := byteTerm(r, op)
		return func(sum reg.VecPhysical, i int, lanes reg.VecPhysical, _ bool) { emit(sum, codes[i], lanes) }
	case op == "ShortDot" && r.isa == avx512:
		return func(sum reg.VecPhysical, i int, lanes reg.VecPhysical, _ bool) { VPDPWSSD(codes[i], lanes, sum) }
	case op == "ShortDot", op == "ByteAbsolute":
		t, combine := r.next(), map[string]func(...Op){"ShortDot": VPMADDWD, "ByteAbsolute": func(o ...Op) { VPSADBW(o[0], o[1], o[2]) }}[op]
		return func(sum reg.VecPhysical, i int, lanes reg.VecPhysical, _ bool) {
			combine(codes[i], lanes, t)
			VPADDD(t, sum, sum)
		}
	}
	emit := term(r, single, op)
	return func(sum reg.VecPhysical, i int, lanes reg.VecPhysical, _ bool) { emit(sum, codes[i], lanes) }
}
