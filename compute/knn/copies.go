package knn

import (
	"context"
	"hash/maphash"
	"unsafe"
)

// copied says that a row has the same neighbours as an earlier one.
type copied struct{ row, original int32 }

// thin splits the rows into those that a search for width neighbours needs and
// the rest. Of a group of equal rows only the first width + 1 matter: ties go
// to the lower row, so no list holds a later one, and each later one has the
// list of the last that was kept.
//
// Hashing every row is skipped if no two of the sample are equal, since any
// group is then too small a share of the rows to slow the search.
func (s *Space) thin(ctx context.Context, width int, sample []int32) (kept []int32, copies []copied, err error) {
	seed := maphash.MakeSeed()
	hashes := func(rows []int32) ([]uint64, error) {
		hashes := make([]uint64, len(rows))
		return hashes, s.measure(ctx, len(rows), s.chunk(), func(g *gauge, lo, hi int) {
			for at := lo; at < hi; at++ {
				for c, x := range s.prepared(int(rows[at]), g.mine) {
					g.mine[c] = x + 0 // −0 becomes 0
				}
				hashes[at] = maphash.Bytes(seed, unsafe.Slice((*byte)(unsafe.Pointer(&g.mine[0])), 8*s.dims))
			}
		})
	}
	rows := sequence(s.Len())
	sampled, err := hashes(sample)
	if err != nil || distinct(sampled) {
		return rows, nil, err
	}
	all, err := hashes(rows)
	if err != nil {
		return nil, nil, err
	}

	// Only the rows of a crowded bucket can be in a large group.
	buckets := make([]int32, len(rows)/4+1)
	bucket := func(hash uint64) *int32 { return &buckets[hash>>32*uint64(len(buckets))>>32] }
	for _, hash := range all {
		*bucket(hash)++
	}
	type group struct{ last, size int32 }
	groups, g := map[uint64]group{}, s.newGauge()
	kept = rows[:0]
	for i, hash := range all {
		if i%s.chunk() == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if int(*bucket(hash)) > width+1 {
			group := groups[hash]
			g.from(i)
			switch {
			case group.size > 0 && g.to(int(group.last)) != 0: // another row with the same hash
			case int(group.size) > width:
				copies = append(copies, copied{int32(i), group.last})
				continue
			default:
				group.last, group.size = int32(i), group.size+1
				groups[hash] = group
			}
		}
		kept = append(kept, int32(i))
	}
	return kept, copies, nil
}

func distinct(hashes []uint64) bool {
	seen := make(map[uint64]struct{}, len(hashes))
	for _, hash := range hashes {
		seen[hash] = struct{}{}
	}
	return len(seen) == len(hashes)
}
