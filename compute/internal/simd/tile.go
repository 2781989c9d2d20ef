package simd

import (
	"math"
	"math/bits"
	"unsafe"
)

const (
	// Lanes is the number of queries in a panel, which a kernel scores at once.
	Lanes = 32
	// Batch is the most rows that a tile stages.
	Batch = 64
	// NoLimit as a limit lets no score through.
	NoLimit = -math.MaxFloat32
)

// panelHead starts a panel. The codes follow it, transposed for the kernel.
type panelHead struct {
	bias, scale, weight [Lanes]float32
	offset              [Lanes]int32
	limit               [Lanes]float32
}

const headWords = 5 * Lanes

// sheet is a kernel's limits for the staged rows, and its answers.
type sheet struct {
	limits [Batch]float32
	masks  [Batch]uint32 // the lanes whose score is within the row's limit or their own
	scores [Batch][Lanes]float32
}

type tileKernel func(panel, rows *uint32, count, words int, ratio bool, out *[34 * Batch]uint32)

// Hit is a pair whose score is within the limit of either side.
type Hit struct {
	Query, Staged int32 // positions among the loaded and the staged rows
	Score         float32
}

// Tile scores a block of loaded queries against batches of staged rows.
// It belongs to one goroutine.
type Tile struct {
	sheet        sheet
	tier         Tier
	table        *Table
	kernel       tileKernel
	queries      int
	stride       int // words in a panel
	panels       []uint32
	step, staged int
	rows         []uint32 // the staged rows, in gathered or in their table
	gathered     []uint32
	hits         []Hit
	// The next batch is fetched a little with each panel, while the kernel works.
	source  *Table
	coming  []int32
	fetched int
}

// NewTile returns an empty tile.
func (t Tier) NewTile() *Tile { return &Tile{tier: t} }

// Load makes the given rows of table the queries, with infinite limits.
func (t *Tile) Load(table *Table, rows []int32) {
	t.table, t.kernel, t.queries = table, t.tier.tileKernel(table.op), len(rows)
	t.stride, t.step = headWords+Lanes*table.words, max(8, min(Batch, 1<<15/table.words&^7))
	if t.kernel == nil && table.op == ByteDot {
		t.stride = headWords + 2*dotWords*4*table.words
	}
	t.panels = aligned(t.panels, (len(rows)+Lanes-1)/Lanes*t.stride)
	for q, row := range rows {
		if q%8 == 0 {
			table.prefetch(rows[min(q, 1)*min(q+8, len(rows)) : min(q+16, len(rows))])
		}
		head, lane, terms := t.head(q/Lanes), q%Lanes, table.Terms(int(row))
		head.bias[lane], head.scale[lane], head.weight[lane] = terms.Bias, -2*terms.Scale, terms.Weight
		head.offset[lane], head.limit[lane] = terms.offset, float32(math.Inf(1))
		t.pack(t.panel(q / Lanes)[headWords:], lane, table.record(int(row))[termWords:])
	}
}

// pack puts one row's codes in a lane of a panel.
func (t *Tile) pack(panel []uint32, lane int, codes []uint32) {
	switch op := t.table.op; {
	case t.kernel == nil && op == ByteDot:
		packDot(view[int64](panel), lane, view[int8](codes))
	case t.kernel == nil:
		copy(panel[lane*len(codes):], codes)
	case op == ByteAbsolute && t.tier != NEON: // eight bytes a lane, the even lanes first
		at := lane%2*Lanes + lane/2*2
		for w := 0; w < len(codes); w += 2 {
			panel[at+w*Lanes], panel[at+w*Lanes+1] = codes[w], codes[w+1]
		}
	default:
		var unsigned uint32
		if op == ByteDot && t.tier != NEON {
			unsigned = 0x80808080
		}
		for w, code := range codes {
			panel[lane+w*Lanes] = code ^ unsigned
		}
	}
}

func (t *Tile) panel(p int) []uint32 { return t.panels[p*t.stride : (p+1)*t.stride] }

func (t *Tile) head(p int) *panelHead { return (*panelHead)(unsafe.Pointer(&t.panels[p*t.stride])) }

// Limits returns the limits of the Lanes queries from first, a multiple of Lanes, to read or set.
func (t *Tile) Limits(first int) []float32 {
	return t.head(first / Lanes).limit[:min(Lanes, t.queries-first)]
}

// Step is the most rows to stage at once, so that a kernel returns soon.
func (t *Tile) Step() int { return t.step }

// Stage takes the first Step of rows, from a table shaped like the loaded
// one. It returns their limits, all NoLimit, to set.
func (t *Tile) Stage(table *Table, rows []int32) []float32 {
	stride := termWords + table.words
	t.staged = min(len(rows), t.Step())
	limits := t.sheet.limits[:t.staged]
	for r := range limits {
		limits[r] = NoLimit
	}
	if t.rows = table.lying(rows); t.rows != nil {
		t.coming = nil
		return limits
	}
	t.gathered = aligned(t.gathered, t.Step()*stride)
	t.rows = t.gathered
	if len(t.coming) == 0 || &t.coming[0] != &rows[0] {
		t.fetched = 0
	}
	table.prefetch(rows[min(t.fetched, t.staged):t.staged])
	t.source, t.coming, t.fetched = table, rows[t.staged:min(2*t.staged, len(rows))], 0
	Prefetch(table.places, 1, rows[min(2*t.staged, len(rows)):min(3*t.staged, len(rows))]) // for fetching the batch after
	for r, row := range rows[:t.staged] {
		copy(t.rows[r*stride:], table.record(int(row)))
	}
	return limits
}

// Score compares the staged rows with the Lanes queries from first, a multiple
// of Lanes. The hits hold until the next call.
func (t *Tile) Score(first int) []Hit {
	t.score(first)
	sheet := &t.sheet
	// Finding the rows with a hit first spares a branch on each that has none.
	loaded := uint32(1<<min(Lanes, t.queries-first) - 1)
	rows := t.tier.occupied(&sheet.masks, loaded) & (1<<t.staged - 1)
	hits := t.hits[:0]
	for ; rows != 0; rows &= rows - 1 {
		r := bits.TrailingZeros64(rows) & (Batch - 1)
		for mask := sheet.masks[r] & loaded; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask) & (Lanes - 1)
			hits = append(hits, Hit{int32(first + lane), int32(r), sheet.scores[r][lane]})
		}
	}
	t.hits = hits
	return hits
}

func (t *Tile) score(first int) {
	sheet, panel := &t.sheet, t.panel(first/Lanes)
	if due := min(len(t.coming), len(t.coming)*(first+Lanes)/t.queries); due > t.fetched {
		t.source.prefetch(t.coming[t.fetched:due])
		t.fetched = due
	}
	if t.kernel != nil {
		t.kernel(&panel[0], &t.rows[0], t.staged, t.table.words, t.table.ratio, (*[34 * Batch]uint32)(unsafe.Pointer(sheet)))
	} else {
		t.scorePortable(t.head(first/Lanes), panel[headWords:], min(Lanes, t.queries-first))
	}
}

// occupiedPortable has a bit for each mask that shares one with loaded.
func occupiedPortable(masks *[Batch]uint32, loaded uint32) (rows uint64) {
	for _, mask := range masks {
		rows = rows>>1 | -uint64(mask&loaded)&(1<<63)
	}
	return rows
}

// Scores returns what the last Score gave one staged row, hit or not.
func (t *Tile) Scores(staged int) *[Lanes]float32 { return &t.sheet.scores[staged] }

// Within sets, for each staged row, a bit for each lane to which the last Score
// gave at most limit. The bits of lanes without a query mean nothing.
func (t *Tile) Within(masks *[Batch]uint32, limit float32) {
	for r := t.tier.within(masks[:t.staged], &t.sheet.scores, limit); r < t.staged; r++ {
		var mask uint32
		for _, score := range &t.sheet.scores[r] {
			var bit uint32
			if score <= limit {
				bit = 1 << (Lanes - 1)
			}
			mask = mask>>1 | bit
		}
		masks[r] = mask
	}
}

// aligned returns n words that start a cache line, reusing words if it can.
func aligned(words []uint32, n int) []uint32 {
	if cap(words) < n {
		words = make([]uint32, n+16)
		words = words[-uintptr(unsafe.Pointer(&words[0]))%64/4:]
	}
	return words[:n]
}
