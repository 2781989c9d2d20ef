// Command gen writes the kernels of package simd. Run `go generate` there.
package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set, known by the bytes in one of its vectors.
type isa struct {
	name  string
	bytes int
}

var avx2, avx512 = isa{"AVX2", 32}, isa{"AVX512", 64}

func main() {
	for _, set := range []isa{avx2, avx512} {
		for _, op := range tileOps {
			tile(set, op)
		}
		for _, op := range []string{"Squares", "Absolute", "Largest", "Canberra", "Unequal", "AbsoluteSum"} {
			fold(set, op)
		}
		widen(set)
		widenDivide(set)
		sift(set)
	}
	divide()
	root()
	occupied()
	within()
	merge()
	prefetch()
	sumSlices("sumSlicesAVX2", 8)
	sumSlices("sumRoundedSlicesAVX2", 4)
	exp()
	asm.Generate()
	writeNEON()
}

// registers hands out vector registers by number, because avo's own allocator
// may give AVX2 code one of the upper sixteen.
type registers struct {
	isa
	used int
}

func (r *registers) next() reg.VecPhysical {
	if r.used == r.bytes/2 {
		panic("out of vector registers")
	}
	r.used++
	spec := map[int]reg.Spec{32: reg.S256, 64: reg.S512}[r.bytes]
	return reg.Vector.Lookup(reg.Index(r.used-1), spec).(reg.VecPhysical)
}

func (r *registers) take(n int) []reg.VecPhysical {
	taken := make([]reg.VecPhysical, n)
	for i := range taken {
		taken[i] = r.next()
	}
	return taken
}

// constant fills a new register with a 64-bit pattern.
func (r *registers) constant(bits uint64) reg.VecPhysical {
	scalar, vector := asm.GP64(), r.next()
	asm.MOVQ(operand.U64(bits), scalar)
	asm.VMOVQ(scalar, vector.AsX())
	asm.VPBROADCASTQ(vector.AsX(), vector)
	return vector
}

// constantTable starts a table in memory. The function it returns adds a vector filled with a 64-bit pattern.
func constantTable(name string, set isa) func(bits uint64) operand.Mem {
	table, size := asm.GLOBL(name, asm.RODATA|asm.NOPTR), 0
	return func(bits uint64) operand.Mem {
		for range set.bytes / 8 {
			asm.DATA(size, operand.U64(bits))
			size += 8
		}
		return table.Offset(size - set.bytes)
	}
}

func function(name, signature string) {
	asm.TEXT(name, asm.NOSPLIT, signature)
	asm.Pragma("noescape")
}

func argument(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

func finish() {
	asm.VZEROUPPER()
	asm.RET()
}

// repeat emits body in a loop that runs count times, at least once, and uses count up.
func repeat(label string, count reg.Register, body func()) {
	asm.Label(label)
	body()
	asm.DECQ(count)
	asm.JNZ(operand.LabelRef(label))
}

func clone(r reg.Register) reg.Register {
	copied := asm.GP64()
	asm.MOVQ(r, copied)
	return copied
}
