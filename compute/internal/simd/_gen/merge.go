package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// merge emits the kernel that puts offered keys into sorted lists. Keys order
// as positive float64s do, so an insertion needs no search and no branch:
// new[i] = max(old[i-1], min(old[i], key)).
func merge() {
	function("mergeAVX2", "func(keys *uint64, limits *uint32, width int, offers *[2]uint64, count int)")
	keys, limits, bytes, offer := argument("keys"), argument("limits"), argument("width"), argument("offers")
	asm.SHLQ(operand.U8(3), bytes)
	r := &registers{isa: avx2}
	fresh, key, old, turned, carried, t := r.constant(1), r.next(), r.next(), r.next(), r.next(), r.next()
	list := func(slot operand.Mem) reg.Register {
		at := asm.GP64()
		asm.MOVQ(slot, at)
		asm.IMULQ(bytes, at)
		asm.ADDQ(keys, at)
		return at
	}
	count := argument("count")
	repeat("offer", count, func() {
		const ahead = 8
		asm.CMPQ(count, operand.U8(ahead))
		asm.JLE(operand.LabelRef("insert"))
		later := list(operand.Mem{Base: offer, Disp: 16 * ahead})
		for i := range 3 {
			asm.PREFETCHT0(operand.Mem{Base: later, Disp: 64 * i})
		}
		asm.PREFETCHT0(operand.Mem{Base: later, Index: bytes, Scale: 1, Disp: -8})

		asm.Label("insert")
		at, end, scalar := list(operand.Mem{Base: offer}), asm.GP64(), asm.GP64()
		asm.LEAQ(operand.Mem{Base: at, Index: bytes, Scale: 1}, end)
		asm.MOVQ(operand.Mem{Base: offer, Disp: 8}, scalar)
		asm.CMPQ(scalar, operand.Mem{Base: end, Disp: -8})
		asm.JAE(operand.LabelRef("next"))
		asm.VPBROADCASTQ(operand.Mem{Base: offer, Disp: 8}, key)
		asm.VPXOR(carried, carried, carried)
		asm.Label("quad")
		asm.VMOVDQU(operand.Mem{Base: at}, old)
		asm.VPOR(fresh, old, t)
		asm.VPCMPEQQ(key, t, t)
		asm.VMOVMSKPD(t, scalar.As32())
		asm.TESTL(scalar.As32(), scalar.As32())
		asm.JNZ(operand.LabelRef("next")) // already listed, and nothing before it has moved
		asm.VPERMPD(operand.U8(0x93), old, turned)
		asm.VBLENDPD(operand.U8(1), carried, turned, t)
		asm.VMOVAPD(turned, carried)
		asm.VMINPD(key, old, old)
		asm.VMAXPD(t, old, old)
		asm.VMOVDQU(old, operand.Mem{Base: at})
		asm.ADDQ(operand.U8(32), at)
		asm.CMPQ(at, end)
		asm.JB(operand.LabelRef("quad"))
		asm.MOVL(operand.Mem{Base: end, Disp: -4}, scalar.As32())
		asm.MOVQ(operand.Mem{Base: offer}, at)
		asm.MOVL(scalar.As32(), operand.Mem{Base: limits, Index: at, Scale: 4})
		asm.Label("next")
		asm.ADDQ(operand.U8(16), offer)
	})
	finish()
}

// sift emits the kernel that keeps the least scores of each lane, in order, in
// depth lines. Scores come eight lines at a time, and sink past what is less.
func sift(set isa) {
	function("sift"+set.name, "func(least, scores *float32, depth, eights int)")
	scores := argument("scores")
	r := &registers{isa: set}
	const abreast = 2 // independent chains of comparisons
	rows := set.bytes / 8
	sinking, kept := r.take(abreast*rows), r.take(abreast+1)
	repeat("eight", argument("eights"), func() {
		for first := 0; first < 8; first += rows {
			for column := 0; column < line; column += abreast * set.bytes {
				for i, score := range sinking {
					asm.VMOVUPS(operand.Mem{Base: scores, Disp: (first+i/abreast)*line + column + i%abreast*set.bytes}, score)
				}
				least := argument("least")
				repeat(fmt.Sprint("level", first, "_", column), argument("depth"), func() {
					for v := range abreast {
						at, now, spare := operand.Mem{Base: least, Disp: column + v*set.bytes}, kept[v], kept[abreast]
						asm.VMOVUPS(at, now)
						for row := range rows {
							score := sinking[row*abreast+v]
							asm.VMINPS(score, now, spare)
							asm.VMAXPS(score, now, score)
							now, spare = spare, now
						}
						asm.VMOVUPS(now, at)
					}
					asm.ADDQ(operand.U32(line), least)
				})
			}
		}
		asm.ADDQ(operand.U32(8*line), scores)
	})
	finish()
}
