package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// merge emits the kernel that puts offered keys into sorted lists. Keys order
// as positive float64s do, so an insertion needs no search and no branch:
// new[i] = max(old[i-1], min(old[i], key)).
func merge() {
	function("mergeAVX2", "func(keys *uint64, limits *uint32, width int, offers *[2]uint64, count int)")
	keys, limits, bytes, offer := argument("keys"), argument("limits"), argument("width"), argument("offers")
	SHLQ(U8(3), bytes)
	r := &registers{isa: avx2}
	fresh, key, old, turned, carried, t := r.constant(1), r.next(), r.next(), r.next(), r.next(), r.next()
	list := func(slot Mem) reg.Register {
		at := GP64()
		MOVQ(slot, at)
		IMULQ(bytes, at)
		ADDQ(keys, at)
		return at
	}
	count := argument("count")
	repeat("offer", count, func() {
		const ahead = 8
		CMPQ(count, U8(ahead))
		JLE(LabelRef("insert"))
		later := list(Mem{Base: offer, Disp: 16 * ahead})
		for i := range 3 {
			PREFETCHT0(Mem{Base: later, Disp: 64 * i})
		}
		PREFETCHT0(Mem{Base: later, Index: bytes, Scale: 1, Disp: -8})

		Label("insert")
		at, end, scalar := list(Mem{Base: offer}), GP64(), GP64()
		LEAQ(Mem{Base: at, Index: bytes, Scale: 1}, end)
		MOVQ(Mem{Base: offer, Disp: 8}, scalar)
		CMPQ(scalar, Mem{Base: end, Disp: -8})
		JAE(LabelRef("next"))
		VPBROADCASTQ(Mem{Base: offer, Disp: 8}, key)
		VPXOR(carried, carried, carried)
		Label("quad")
		VMOVDQU(Mem{Base: at}, old)
		VPOR(fresh, old, t)
		VPCMPEQQ(key, t, t)
		VMOVMSKPD(t, scalar.As32())
		TESTL(scalar.As32(), scalar.As32())
		JNZ(LabelRef("next")) // already listed, and nothing before it has moved
		VPERMPD(U8(0x93), old, turned)
		VBLENDPD(U8(1), carried, turned, t)
		VMOVAPD(turned, carried)
		VMINPD(key, old, old)
		VMAXPD(t, old, old)
		VMOVDQU(old, Mem{Base: at})
		ADDQ(U8(32), at)
		CMPQ(at, end)
		JB(LabelRef("quad"))
		MOVL(Mem{Base: end, Disp: -4}, scalar.As32())
		MOVQ(Mem{Base: offer}, at)
		MOVL(scalar.As32(), Mem{Base: limits, Index: at, Scale: 4})
		Label("next")
		ADDQ(U8(16), offer)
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
					VMOVUPS(Mem{Base: scores, Disp: (first+i/abreast)*line + column + i%abreast*set.bytes}, score)
				}
				least := argument("least")
				repeat(fmt.Sprint("level", first, "_", column), argument("depth"), func() {
					for v := range abreast {
						at, now, spare := Mem{Base: least, Disp: column + v*set.bytes}, kept[v], kept[abreast]
						VMOVUPS(at, now)
						for row := range rows {
							score := sinking[row*abreast+v]
							VMINPS(score, now, spare)
							VMAXPS(score, now, score)
							now, spare = spare, now
						}
						VMOVUPS(now, at)
					}
					ADDQ(U32(line), least)
				})
			}
		}
		ADDQ(U32(8*line), scores)
	})
	finish()
}
