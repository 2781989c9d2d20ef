package graph

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// Symmetry says how the weights A of the neighbour lists become the graph W.
type Symmetry string

// The ways to symmetrise.
const (
	Union  Symmetry = "union"  // max(A, Aᵀ)
	Mutual Symmetry = "mutual" // min(A, Aᵀ)
	Mean   Symmetry = "mean"   // (A + Aᵀ)/2
	None   Symmetry = "none"   // A itself, directed
)

// Meaning says in a few words which edges a symmetry gives.
func (s Symmetry) Meaning() string {
	return map[Symmetry]string{
		Union:  "an edge where either point lists the other",
		Mutual: "an edge only where both points list each other",
		Mean:   "a one-way edge counts half",
		None:   "the graph is directed, from each point to its neighbours",
	}[s]
}

// Pattern is the shape of a graph: all of it that no kernel changes.
type Pattern struct {
	symmetry  Symmetry
	lists     matrix.Sparse // as given
	numbering Numbering
	start     []int // of each list, by place
	out, in   wiring
}

// slot names an entry of the lists, counted by place from 1. Slot 0 stands for
// an arc that is not there, and always has weight 0.
type slot = uint32

// wiring is a matrix without values, and per block the slots that each entry is made of.
type wiring struct {
	shape             sparse.Matrix
	forward, backward [][]slot // the arc from row to column, and its reverse
	hasLoops          bool     // noted on undirected graphs, whose edge count needs it
}

// Link pairs every arc of the lists with its reverse. Rows may be empty or of
// any length, and may hold loops, but must not name a point twice.
func Link(ctx context.Context, lists matrix.Sparse, s Symmetry) (*Pattern, error) {
	numbering, err := Number(ctx, lists)
	if err != nil {
		return nil, err
	}
	return numbering.Link(ctx, lists, s)
}

// Link is the function of that name, for lists whose numbering is at hand.
func (m Numbering) Link(ctx context.Context, lists matrix.Sparse, s Symmetry) (*Pattern, error) {
	if !slices.Contains([]Symmetry{Union, Mutual, Mean, None}, s) {
		return nil, fmt.Errorf("%q is no way to symmetrize: use union, mutual, mean or none", s)
	}
	if uint64(len(lists.Index)) >= math.MaxUint32 {
		return nil, fmt.Errorf("%d arcs are more than a graph can hold: lower k", len(lists.Index))
	}
	// An arc is renumbered, transposed and wired both ways. Rows cost the same however short they are.
	const bytesPerArc, bytesPerPoint = 4 + 10 + 2*12, 64
	if err := memory.Check("linking the graph", bytesPerArc*int64(len(lists.Index))+bytesPerPoint*int64(lists.Len())); err != nil {
		return nil, err
	}
	placed, err := m.arrange(ctx, lists)
	if err != nil {
		return nil, err
	}
	arcs, err := transpose(ctx, placed)
	if err != nil {
		return nil, err
	}
	p := &Pattern{symmetry: s, lists: lists, numbering: m, start: placed.Start}
	if s != None {
		p.out, err = wire(ctx, lists.Len(), arcs, true, func(rows *rowBuffer, i int) { rows.merge(placed, i, s == Mutual) })
	} else if p.out, err = wire(ctx, lists.Len(), nil, false, func(rows *rowBuffer, i int) { rows.addList(placed, i) }); err == nil {
		p.in, err = wire(ctx, lists.Len(), arcs, false, (*rowBuffer).addListers)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Bytes is the memory that the pattern takes beside the lists it was made from.
func (p *Pattern) Bytes() int64 {
	slots := 2 * p.out.shape.Entries()
	if p.symmetry == None {
		slots = p.out.shape.Entries() + p.in.shape.Entries()
	}
	return p.out.shape.Bytes() + p.in.shape.Bytes() + 4*int64(slots) + 8*int64(len(p.start))
}

// entry is one element of a row in the making.
type entry struct {
	column            int32
	forward, backward slot
}

// rowBuffer collects one block's rows, end to end.
type rowBuffer struct {
	entries []entry
	lengths []int32
	listers listers
	at      []int32 // per column, its position in the current row from 1; otherwise 0

	hasLoops, hasRepeats bool
}

func (r *rowBuffer) addList(lists matrix.Sparse, i int) {
	for e := lists.Start[i]; e < lists.Start[i+1]; e++ {
		r.entries = append(r.entries, entry{column: lists.Index[e], forward: slot(e + 1)})
	}
}

func (r *rowBuffer) addListers(i int) {
	for _, arc := range r.listers.row(i) {
		r.entries = append(r.entries, entry{column: arc.source, forward: arc.slot})
	}
}

// merge adds i's own list, nearest first, and then the points that only list
// i. Copies of a point thus add the same weights in the same order.
func (r *rowBuffer) merge(lists matrix.Sparse, i int, mutual bool) {
	if r.at == nil {
		r.at = make([]int32, lists.Len())
	}
	own, arcs, base := lists.Index[lists.Start[i]:lists.Start[i+1]], r.listers.row(i), len(r.entries)
	r.entries = slices.Grow(r.entries, len(own)+len(arcs)+1)
	row, at, first := r.entries[base:cap(r.entries)], r.at, slot(lists.Start[i]+1)
	for e, j := range own {
		row[e] = entry{column: j, forward: first + slot(e)}
		if at[j] != 0 {
			r.hasRepeats = true
		}
		at[j] = int32(e + 1)
	}
	r.hasLoops = r.hasLoops || at[i] != 0
	length := int32(len(own))
	for _, arc := range arcs {
		// Whether an arc is new is a coin toss, so this is written to compile without a branch.
		row[length] = entry{column: arc.source}
		position := at[arc.source] - 1
		isNew := position >> 31
		row[position+(length+1)&isNew].backward = arc.slot
		length -= isNew
	}
	for _, j := range own {
		at[j] = 0
	}
	if mutual {
		length = int32(len(slices.DeleteFunc(row[:len(own)], func(e entry) bool { return e.backward == 0 })))
	}
	r.entries = r.entries[:base+int(length)]
}

// wire lays out the n rows that addRow makes. arcs is nil if it needs no listers.
func wire(ctx context.Context, n int, arcs *transposed, paired bool, addRow func(rows *rowBuffer, i int)) (w wiring, err error) {
	blocks := (n + sparse.BlockRows - 1) / sparse.BlockRows
	w.forward, w.backward = make([][]slot, blocks), make([][]slot, blocks)
	buffers := make([]*rowBuffer, parallel.Workers())
	w.shape, err = sparse.Build(ctx, n, func(worker, lo, hi int) sparse.Block {
		if buffers[worker] == nil {
			buffers[worker] = &rowBuffer{entries: make([]entry, 0, 32*(hi-lo))}
		}
		rows := buffers[worker]
		rows.entries, rows.lengths = rows.entries[:0], rows.lengths[:0]
		if arcs != nil {
			rows.listers.load(arcs, lo)
		}
		for i := lo; i < hi; i++ {
			before := len(rows.entries)
			addRow(rows, i)
			rows.lengths = append(rows.lengths, int32(len(rows.entries)-before))
		}
		block, entries := sparse.NewBlock(lo, rows.lengths), rows.entries
		index, forward := block.Index, make([]slot, len(block.Index))
		backward := forward // without pairs, the write to forward replaces the one to backward
		if paired {
			backward = make([]slot, len(index))
		}
		for r, length := range rows.lengths {
			e, _ := block.Span(lo + r)
			for _, from := range entries[:length] {
				index[e], backward[e] = from.column, from.backward
				forward[e] = from.forward
				e += sparse.Lanes
			}
			entries = entries[length:]
		}
		w.forward[lo/sparse.BlockRows], w.backward[lo/sparse.BlockRows] = forward, backward
		return block
	})
	for _, rows := range buffers {
		if rows != nil && rows.hasRepeats {
			return w, errors.New("the graph gives the same arc twice")
		}
		w.hasLoops = w.hasLoops || rows != nil && rows.hasLoops
	}
	return w, err
}
