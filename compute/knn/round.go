package knn

import (
	"math"

	"knnrank/compute/internal/simd"
)

const (
	// reach is the greatest coded value, whose square must fit a float32 with
	// room to add. Clamping a value to it never moves two rows apart.
	reach = 1e15
	// roundingBias, added and taken away, rounds a float64 to a whole number.
	roundingBias = 3 << 51
)

// step is the finest that a dot product's codes of a row can be, in units.
func (c *codes) step(g *gauge, row []float64) float32 {
	if !c.dot() {
		return 1
	}
	largest := g.fold(g.space.tier.Folder(simd.Largest), row, c.centre) * c.unit
	size := min(max(largest, 1e-13), reach)
	if c.op == simd.ByteDot {
		// Rounding adds at most 1 to a couple's sum.
		couple := min(widestCouple(row, c.centre)*c.unit, 2*reach)
		return float32(max(size/127, couple/(simd.MaxByteCouple-1)))
	}
	// The squares of the codes, rounded, must sum to less than 2³¹ = 46341².
	length := size * math.Sqrt(float64(len(row)))
	if largest == size && c.unit < 1e100 && c.unit > 1e-100 {
		length = math.Sqrt(g.fold(g.space.tier.Folder(simd.Squares), row, c.centre)) * c.unit
	}
	return float32(max(size/32700, length/46000))
}

// widestCouple is the greatest difference between an even column's centred value and the next.
func widestCouple(row, centre []float64) float64 {
	var widest uint64 // sizes order as their bits do, and comparing those needs no branch
	centre = centre[:len(row)]
	for col := 1; col < len(row); col += 2 {
		widest = max(widest, math.Float64bits((row[col-1]-centre[col-1])-(row[col]-centre[col]))<<1)
	}
	return math.Float64frombits(widest >> 1)
}

// put codes a row as row i of table, and returns how far that moved it.
func (c *codes) put(table *simd.Table, i int, row []float64, step float32) (blur float64) {
	centre, unit := c.centre[:len(row)], c.unit
	switch c.op {
	case simd.ByteDot, simd.ShortDot:
		var sum, squares int
		if perStep, most := unit/float64(step), reach/float64(step); c.op == simd.ByteDot {
			sum, squares, blur = round(table.Bytes(i), row, centre, perStep, most)
		} else {
			_, squares, blur = round(table.Shorts(i), row, centre, perStep, most)
		}
		table.SetSum(i, sum)
		terms := table.Terms(i)
		terms.Scale, terms.Bias = step, float32(float64(squares)*square(float64(step)))
		return (math.Sqrt(blur) + 1e-8) * float64(step)
	case simd.ByteAbsolute, simd.ByteLargest, simd.ByteUnequal:
		sum, bytes := 0, table.Bytes(i)[:len(row)]
		for col, x := range row {
			steps := clamp(float64((x-centre[col])*unit)-0.5, 127.5) + 127.5
			rounded := steps + roundingBias
			bytes[col] = byte(math.Float64bits(rounded))
			sum, blur = sum+int(bytes[col]), blur+math.Abs(steps-(rounded-roundingBias))
		}
		if table.SetSum(i, sum); c.op == simd.ByteLargest {
			blur = min(blur, 0.5) // no value moved by more than half a step
		}
		return blur + 1e-6
	case simd.ByteCanberra:
		return c.putLogs(table.Bytes(i), row)
	case simd.Canberra:
		floats := table.Floats(i)
		for col, x := range row {
			if x != 0 {
				floats[col] = float32(math.Copysign(min(max(math.Abs(x)*unit, 1e-36), 1e36), x))
			}
		}
		return float64(len(row)) * 0x1p-23
	case simd.Unequal:
		floats := table.Floats(i)
		for col, x := range row {
			if floats[col] = float32(x); float64(floats[col]) != x { // equal values must stay equal, and most others not
				floats[col] = float32(scramble(math.Float64bits(x)))
			}
		}
		return 0
	default:
		floats := table.Floats(i)
		for col, x := range row {
			value := clamp((x-centre[col])*unit, reach)
			floats[col] = float32(value)
			switch slip := math.Abs(value-float64(floats[col])) + float64(math.Abs(value)*0x1p-50); c.op {
			case simd.Squares:
				blur += float64(slip * slip)
			case simd.Absolute:
				blur += slip
			default:
				blur = max(blur, slip)
			}
		}
		if c.op == simd.Squares {
			return math.Sqrt(blur)
		}
		return blur
	}
}

// round sets codes to the whole numbers nearest (row − centre) · perStep, clamped
// to most. It returns their sum, their squares' and that of the rounding's squares.
//
// Odd columns are negated, which changes no distance. Adjacent columns are more
// often alike than opposite, so this keeps the sum of each couple small.
func round[T byte | int16](codes []T, row, centre []float64, perStep, most float64) (sum, squares int, slips float64) {
	codes, centre = codes[:len(row)], centre[:len(row)]
	for col, x := range row {
		steps := clamp(float64((x-centre[col])*perStep), most)
		rounded := steps + roundingBias
		code := int(int32(math.Float64bits(rounded)))
		slip := steps - (rounded - roundingBias)
		codes[col], sum, squares, slips = T(code), sum+code, squares+code*code, slips+float64(slip*slip)
		perStep = -perStep
	}
	return sum, squares, slips
}

func clamp(x, limit float64) float64 {
	if math.Abs(x) > limit {
		return math.Copysign(limit, x)
	}
	return x
}
