package main

import (
	"fmt"
	"strings"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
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

var tileOps = []string{"Squares", "Absolute", "Largest", "Canberra", "Unequal", "ByteDot", "ShortDot", "ByteAbsolute", "ByteLargest", "ByteCanberra", "ByteUnequal"}

func isDot(op string) bool { return op == "ByteDot" || op == "ShortDot" }

func isWhole(op string) bool { return isDot(op) || strings.HasPrefix(op, "Byte") }

// tile emits the kernel that scores count staged rows against one panel.
func tile(set isa, op string) {
	function("tile"+op+set.name, tileSignature)
	panel, rows, count, stride := operand.Mem{Base: argument("panel")}, argument("rows"), argument("count"), argument("words")
	out := argument("out")
	scores, stride3 := clone(out), asm.GP64()
	asm.SHLQ(operand.U8(2), stride)
	asm.ADDQ(operand.U8(rowCodes), stride)
	asm.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, stride3)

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
	low, high := asm.GP64(), asm.GP64()
	row := func(i, disp int) operand.Mem {
		base := []reg.Register{low, high}[i/4]
		return []operand.Mem{{Base: base}, {Base: base, Index: stride, Scale: 1}, {Base: base, Index: stride, Scale: 2}, {Base: base, Index: stride3, Scale: 1}}[i%4].Offset(disp)
	}
	rewind := func() {
		asm.MOVQ(rows, low)
		asm.LEAQ(operand.Mem{Base: rows, Index: stride, Scale: 4}, high)
	}

	asm.Label("group")
	rewind()
	for i := range sums {
		for _, sum := range sums[i] {
			if op == "ByteDot" {
				asm.VPBROADCASTD(row(i, rowOffset), sum)
			} else {
				asm.VXORPS(sum, sum, sum)
			}
		}
	}
	accumulate := tileTerm(r, op)
	column, left := clone(panel.Base), argument("words")
	asm.Label("word")
	for i, code := range codes {
		[]func(...operand.Op){asm.VPBROADCASTD, asm.VPBROADCASTQ}[step-1](row(i, rowCodes), code)
	}
	for v := range vectors {
		asm.VMOVUPS(operand.Mem{Base: column, Disp: panelCodes + v*set.bytes}, lanes)
		for i := range sums {
			accumulate(sums[i][v], codes[i], lanes)
		}
	}
	asm.ADDQ(operand.U32(step*line), column)
	asm.ADDQ(operand.U8(4*step), low)
	if group > 4 {
		asm.ADDQ(operand.U8(4*step), high)
	}
	asm.SUBQ(operand.U8(step), left)
	asm.JG(operand.LabelRef("word"))

	rewind()
	ratio := asm.Load(asm.Param("ratio"), asm.GP8())
	r.used = spare - 1
	own, t := r.next(), r.next()
	for i := range sums {
		mine := sums[i][:vectors/step]
		// with combines a field of the row and of the lanes, and applies that to each sum.
		with := func(field operand.Mem, lanes int, combine, apply func(...operand.Op)) {
			asm.VBROADCASTSS(field, own)
			for v, sum := range mine {
				combine(panel.Offset(lanes+v*set.bytes), own, t)
				apply(t, sum, sum)
			}
		}
		for v, sum := range mine {
			if op == "ByteAbsolute" { // the even lanes were summed apart from the odd ones
				asm.VPSLLQ(operand.U8(32), sums[i][len(mine)+v], t)
				asm.VORPS(t, sum, sum)
			}
			joinBytes(op, sum, own, t)
			if isWhole(op) {
				asm.VCVTDQ2PS(sum, sum)
			}
		}
		if dot {
			with(row(i, rowScale), panelScale, asm.VMULPS, asm.VMULPS)
		}
		with(row(i, rowBias), panelBias, asm.VADDPS, asm.VADDPS)
		scored := fmt.Sprint("scored", i)
		asm.TESTB(ratio, ratio)
		asm.JZ(operand.LabelRef(scored))
		with(row(i, rowWeight), panelWeight, asm.VADDPS, asm.VDIVPS)
		asm.Label(scored)
		asm.VBROADCASTSS(operand.Mem{Base: out, Disp: outLimits + 4*i}, own)
		for v, sum := range mine {
			asm.VMOVUPS(sum, operand.Mem{Base: scores, Disp: outScores + i*line + v*set.bytes})
			asm.VMAXPS(panel.Offset(panelLimit+v*set.bytes), own, t)
			mask := operand.Mem{Base: out, Disp: outMasks + 4*i + v*set.bytes/32}
			if set == avx512 {
				asm.VCMPPS(lessOrEqual, t, sum, reg.K1)
				asm.KMOVW(reg.K1, mask)
			} else {
				bits := asm.GP32()
				asm.VCMPPS(lessOrEqual, t, sum, t)
				asm.VMOVMSKPS(t, bits)
				asm.MOVB(bits.As8(), mask)
			}
		}
	}
	asm.LEAQ(operand.Mem{Base: rows, Index: stride, Scale: uint8(group)}, rows)
	asm.ADDQ(operand.U8(4*group), out)
	asm.ADDQ(operand.U32(group*line), scores)
	asm.SUBQ(operand.U8(group), count)
	asm.JG(operand.LabelRef("group"))
	finish()
}

// occupied emits the kernel that gives a bit for each mask that shares one with loaded.
func occupied() {
	function("occupiedAVX2", "func(masks *[64]uint32, loaded uint32) uint64")
	masks, rows, bits := argument("masks"), asm.GP64(), asm.GP64()
	asm.VMOVD(asm.Load(asm.Param("loaded"), asm.GP32()), reg.X0)
	asm.VPBROADCASTD(reg.X0, reg.Y0)
	asm.VPXOR(reg.Y1, reg.Y1, reg.Y1)
	asm.XORQ(rows, rows)
	for eight := 7; eight >= 0; eight-- {
		asm.VPAND(operand.Mem{Base: masks, Disp: 32 * eight}, reg.Y0, reg.Y2)
		asm.VPCMPEQD(reg.Y1, reg.Y2, reg.Y2)
		asm.VMOVMSKPS(reg.Y2, bits.As32())
		asm.SHLQ(operand.U8(8), rows)
		asm.ORQ(bits, rows)
	}
	asm.NOTQ(rows)
	asm.Store(rows, asm.ReturnIndex(0))
	finish()
}

// within emits the kernel that gives each of count lines of scores a mask of those within limit.
func within() {
	function("withinAVX2", "func(masks *uint32, scores *float32, count int, limit float32)")
	masks, scores := argument("masks"), argument("scores")
	limit, _ := asm.Param("limit").Resolve()
	asm.VBROADCASTSS(limit.Addr, reg.Y0)
	repeat("line", argument("count"), func() {
		for v := range line / avx2.bytes {
			bits := asm.GP32()
			asm.VCMPPS(greaterOrEqual, operand.Mem{Base: scores, Disp: v * avx2.bytes}, reg.Y0, reg.Y1)
			asm.VMOVMSKPS(reg.Y1, bits)
			asm.MOVB(bits.As8(), operand.Mem{Base: masks, Disp: v})
		}
		asm.ADDQ(operand.U8(4), masks)
		asm.ADDQ(operand.U32(line), scores)
	})
	finish()
}

// tileTerm returns an emitter that adds to sum the terms of a row's codes and a vector of lanes.
func tileTerm(r *registers, op string) func(sum, codes, lanes reg.VecPhysical) {
	switch {
	case op == "ByteDot" && r.isa == avx512:
		return func(sum, codes, lanes reg.VecPhysical) { asm.VPDPBUSD(codes, lanes, sum) }
	case op == "ByteDot":
		// The limit on each two codes keeps VPMADDUBSW from saturating.
		ones, t := r.constant(0x0001000100010001), r.next()
		return func(sum, codes, lanes reg.VecPhysical) {
			asm.VPMADDUBSW(codes, lanes, t)
			asm.VPMADDWD(ones, t, t)
			asm.VPADDD(t, sum, sum)
		}
	case op == "ByteCanberra":
		return byteCanberraTerm(r)
	case op == "ByteLargest", op == "ByteUnequal":
		return byteTerm(r, op)
	case op == "ShortDot" && r.isa == avx512:
		return func(sum, codes, lanes reg.VecPhysical) { asm.VPDPWSSD(codes, lanes, sum) }
	case op == "ShortDot", op == "ByteAbsolute":
		t, combine := r.next(), map[string]func(...operand.Op){"ShortDot": asm.VPMADDWD, "ByteAbsolute": func(o ...operand.Op) { asm.VPSADBW(o[0], o[1], o[2]) }}[op]
		return func(sum, codes, lanes reg.VecPhysical) {
			combine(codes, lanes, t)
			asm.VPADDD(t, sum, sum)
		}
	}
	return term(r, single, op)
}
