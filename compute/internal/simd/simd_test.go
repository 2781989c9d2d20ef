package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// plainFold is the definition of each operation.
func plainFold(op Op, a, b []float64) (sum float64) {
	for c, x := range a {
		y := b[c]
		switch op {
		case Squares:
			sum += (x - y) * (x - y)
		case Absolute, ByteAbsolute:
			sum += math.Abs(x - y)
		case Largest, ByteLargest:
			sum = max(sum, math.Abs(x-y))
		case Canberra:
			if x != 0 || y != 0 {
				sum += math.Abs(x-y) / (math.Abs(x) + math.Abs(y))
			}
		case Unequal, ByteUnequal:
			if x != y {
				sum++
			}
		case ByteCanberra:
			d := math.Abs(x - y)
			sum += min(d, 18) + min(d, 36) + min(d, 66)
		case AbsoluteSum:
			sum += math.Abs(x + y)
		case ByteDot, ShortDot:
			sum -= 2 * x * y
		}
	}
	return sum
}

func halfZeros(random *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64() * float64(random.IntN(2))
	}
	return values
}

func TestCPUSettingCapsTheTier(t *testing.T) {
	tiers := Tiers()
	for _, tier := range tiers {
		if t.Setenv("KNNRANK_CPU", tier.String()); Best() != tier {
			t.Errorf("asked for %v, got %v", tier, Best())
		}
	}
	for _, name := range []string{"", "avx512"} {
		if t.Setenv("KNNRANK_CPU", name); Best() != slices.Max(tiers) {
			t.Errorf("%q gave %v among %v", name, Best(), tiers)
		}
	}
}

func TestFoldsAreRightAndTheSameOnEveryTier(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for op := Squares; op <= AbsoluteSum; op++ {
		for cols := 1; cols < 100; cols++ {
			a, rows := halfZeros(random, cols), halfZeros(random, 3*cols)
			var want, got [3]float64
			Portable.Folder(op).Fold(want[:], a, rows)
			if plain := plainFold(op, a, rows[2*cols:]); math.Abs(want[2]-plain) > 1e-13*plain {
				t.Fatalf("op %d, %d columns: %v, want %v", op, cols, want[2], plain)
			}
			for _, tier := range Tiers() {
				if tier.Folder(op).Fold(got[:], a, rows); got != want {
					t.Fatalf("op %d, %d columns on %v: %v, want %v", op, cols, tier, got, want)
				}
			}
			var columns []int32
			var x, y []float64
			for c := range cols {
				if a[c] != 0 || rows[c] != 0 {
					columns, x, y = append(columns, int32(c)), append(x, a[c]), append(y, rows[c])
				}
			}
			if sparse := Portable.Folder(op).FoldSparse(cols, columns, x, y); sparse != want[0] {
				t.Fatalf("op %d, %d sparse columns: %v, want %v", op, cols, sparse, want[0])
			}
		}
	}
}

func TestRowOperations(t *testing.T) {
	for _, tier := range Tiers() {
		for cols := range 20 {
			source, row := make([]float32, cols), make([]float64, cols+1)
			for c := range source {
				source[c] = float32(c)*1.1 + 2
			}
			tier.Widen(row, source, 0, 1)
			tier.Divide(row, row[:cols], 0.3, 7)
			tier.Root(row[:cols])
			want := make([]float64, cols+1)
			for c, x := range source {
				want[c] = math.Sqrt((float64(x) - 0.3) / 7)
			}
			if !slices.Equal(row, want) {
				t.Fatalf("%v: %v, want %v", tier, row, want)
			}
		}
	}
}

func TestWidenDividesExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	source, row := make([]float32, 1003), make([]float64, 1003)
	for trial := range 300 {
		for c := range source {
			source[c] = float32(random.NormFloat64() * math.Pow(10, float64(c%80-43)))
		}
		shift, divisor := float64(trial%3)*random.Float64(), math.Exp(20*random.NormFloat64())
		if trial%10 == 0 {
			divisor = math.Nextafter(math.Ldexp(1, trial/10), 0)
		}
		for _, tier := range Tiers() {
			tier.Widen(row, source, shift, divisor)
			for c, x := range source {
				if want := (float64(x) - shift) / divisor; row[c] != want {
					t.Fatalf("%v: (%v − %v) / %v is %v, want %v", tier, x, shift, divisor, row[c], want)
				}
			}
		}
	}
}

// randomTable also returns the table's values. Its first rows are the extremes that could overflow a kernel.
func randomTable(op Op, ratio bool, rows, cols int) (table *Table, values [][]float64, all []int32) {
	random := rand.New(rand.NewPCG(2, 2))
	table = NewTable(op, ratio, rows, cols)
	for i := range rows {
		row, sum := halfZeros(random, cols), 0
		for c, x := range row {
			switch op {
			case ByteDot, ByteAbsolute, ByteLargest, ByteCanberra, ByteUnequal:
				low, high := -127, 127
				if op != ByteDot {
					low, high = 0, 255
				}
				code := []int{low, high, high, low + random.IntN(high-low+1)}[min(i, 3)]
				if op == ByteDot && c%2 == 1 { // row 2 has opposite extremes, and the others the greatest sums
					if i == 2 {
						code = low
					}
					code = min(max(code, -MaxByteCouple-int(row[c-1])), MaxByteCouple-int(row[c-1]))
				}
				table.Bytes(i)[c], row[c], sum = byte(code), float64(code), sum+code
			case ShortDot:
				most := min(32767, int(46340/math.Sqrt(float64(cols))))
				code := []int{-most, most, most, random.IntN(2*most) - most}[min(i, 3)]
				table.Shorts(i)[c], row[c] = int16(code), float64(code)
			default:
				table.Floats(i)[c], row[c] = float32(x), float64(float32(x))
			}
		}
		table.SetSum(i, sum)
		terms := table.Terms(i)
		terms.Bias, terms.Scale, terms.Weight = random.Float32(), 1+random.Float32(), 1+random.Float32()
		values, all = append(values, row), append(all, int32(i))
	}
	return table, values, all
}

var tileOps = []Op{Squares, Absolute, Largest, Canberra, Unequal, ByteDot, ShortDot, ByteAbsolute, ByteLargest, ByteCanberra, ByteUnequal}

func TestTilesAreRightAndTheSameOnEveryTier(t *testing.T) {
	const rows = 45
	for _, op := range tileOps {
		for _, cols := range []int{1, 3, 8, 13, 100, 1100} {
			if op == ByteUnequal {
				cols = min(cols, MaxUnequalBytes)
			}
			table, values, all := randomTable(op, cols%2 == 1, rows, cols)
			var scores [rows][rows]float32
			for _, tier := range Tiers() {
				tile, hits := tier.NewTile(), 0
				tile.Load(table, all)
				for lo := 0; lo < rows; lo += tile.Step() {
					tile.Stage(table, all[lo:])
					for _, hit := range append(slices.Clone(tile.Score(0)), tile.Score(Lanes)...) {
						i, j := int(hit.Query), lo+int(hit.Staged)
						if hits++; tier == Portable {
							scores[i][j] = hit.Score
						}
						a, b, want := table.Terms(i), table.Terms(j), plainFold(op, values[i], values[j])
						if op == ByteDot || op == ShortDot {
							want *= float64(a.Scale * b.Scale)
						}
						if want += float64(a.Bias + b.Bias); table.ratio {
							want /= float64(a.Weight + b.Weight)
						}
						if hit.Score != scores[i][j] || math.Abs(float64(hit.Score)-want) > 1e-4*math.Abs(want) ||
							tier != Portable && hit.Score != scores[j][i] {
							t.Fatalf("op %d, %d columns on %v: (%d, %d) is %v, want %v as %v", op, cols, tier, i, j, hit.Score, want, scores[i][j])
						}
					}
				}
				if hits != rows*rows {
					t.Fatalf("op %d, %d columns on %v: %d hits", op, cols, tier, hits)
				}
			}
		}
	}
}

func TestAHitIsWithinEitherLimit(t *testing.T) {
	table, _, all := randomTable(Squares, false, 29, 5)
	for _, tier := range Tiers() {
		tile := tier.NewTile()
		tile.Load(table, all)
		theirs, mine := tile.Stage(table, all), tile.Limits(0)
		every := slices.Clone(tile.Score(0))
		for i := range all {
			mine[i], theirs[i] = every[7*i].Score, every[11*i].Score
		}
		want := slices.DeleteFunc(every, func(hit Hit) bool { return hit.Score > max(mine[hit.Query], theirs[hit.Staged]) })
		if got := tile.Score(0); !slices.Equal(got, want) {
			t.Errorf("%v: %d hits, want %d", tier, len(got), len(want))
		}
	}
}

func TestWithinMarksTheScoresUpToALimit(t *testing.T) {
	table, _, all := randomTable(Squares, false, Lanes, 5)
	for _, tier := range Tiers() {
		tile := tier.NewTile()
		tile.Load(table, all)
		tile.Stage(table, all[:21])
		hits := tile.Score(0)
		var got, want [Batch]uint32
		for _, hit := range hits {
			if hit.Score <= hits[40].Score {
				want[hit.Staged] |= 1 << hit.Query
			}
		}
		if tile.Within(&got, hits[40].Score); got != want {
			t.Errorf("%v: %x, want %x", tier, got, want)
		}
	}
}

func TestArrangedRowsScoreTheSame(t *testing.T) {
	for _, tier := range Tiers() {
		table, _, all := randomTable(ByteDot, false, 30, 9)
		order := []int32{7, 3, 29, 0, 12, 5}
		score := func(staged []int32) []Hit {
			tile := tier.NewTile()
			tile.Load(table, order)
			tile.Stage(table, staged)
			return tile.Score(0)
		}
		want := score(order[3:])
		table.Arrange(all)
		table.Arrange(order)
		if !slices.Equal(score(order[3:]), want) || !slices.Equal(score(slices.Clone(order[3:])), want) {
			t.Errorf("%v: scores changed", tier)
		}
	}
}

func TestSieveFindsTheLimit(t *testing.T) {
	const rows, queries, depth = 77, 41, 9
	table, _, all := randomTable(Squares, false, rows, 5)
	for _, tier := range Tiers() {
		tile, sieve, scores := tier.NewTile(), tier.NewSieve(), make([][]float32, queries)
		if sieve == nil {
			continue
		}
		tile.Load(table, all[:queries])
		sieve.Reset(queries, depth)
		for batch := range slices.Chunk(all, Batch) {
			tile.Stage(table, batch)
			for _, first := range []int{0, Lanes} {
				for _, hit := range tile.Score(first) {
					scores[hit.Query] = append(scores[hit.Query], hit.Score)
				}
				sieve.Sift(tile, first)
			}
		}
		for q, seen := range scores {
			if slices.Sort(seen); sieve.Limit(q) != seen[depth-1] {
				t.Errorf("%v, query %d: %v, want %v", tier, q, sieve.Limit(q), seen[depth-1])
			}
		}
	}
}

func TestListsKeepTheLeastKeysOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, tier := range Tiers() {
		for _, width := range []int{4, 8, 20, 132} {
			lists, offered := tier.NewLists(), make([][]Key, 3)
			lists.Reset(len(offered), width)
			for range 30 {
				offers := make([]Offer, random.IntN(40))
				for at := range offers {
					list, key := random.IntN(len(offered)), NewKey(float32(random.IntN(20)-2), random.Int32N(20))
					offers[at], offered[list] = Offer{uint64(list), key}, append(offered[list], key.Aged())
				}
				lists.Merge(offers)
				for list, keys := range offered {
					got := lists.Keys(list)
					want := append(slices.Compact(slices.Sorted(slices.Values(keys))), slices.Repeat([]Key{Vacant.Aged()}, width)...)[:width]
					for at, key := range got {
						got[at] = key.Aged()
					}
					if !slices.Equal(got, want) || lists.Limit(list) != want[width-1].Score() {
						t.Fatalf("%v, width %d: %x with limit %v, want %x", tier, width, got, lists.Limit(list), want)
					}
				}
			}
		}
	}
}

func BenchmarkTile(b *testing.B) {
	for _, tier := range Tiers() {
		for name, op := range map[string]Op{"dot": ByteDot, "bytes": ByteAbsolute, "largest": ByteLargest, "unequal": ByteUnequal, "canberra": ByteCanberra, "squares": Squares} {
			for _, cols := range []int{10, 100, 784} {
				b.Run(fmt.Sprint(tier, "/", name, "/", cols), func(b *testing.B) {
					table, _, all := randomTable(op, false, Batch, cols)
					tile := tier.NewTile()
					tile.Load(table, all[:Lanes])
					copy(tile.Limits(0), slices.Repeat([]float32{NoLimit}, Lanes))
					pairs := Lanes * len(tile.Stage(table, all))
					for b.Loop() {
						tile.Score(0)
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*pairs), "ns/pair")
				})
			}
		}
	}
}
