package decimal

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func agreesWithStrconv(t *testing.T, text string) {
	want, err := strconv.ParseFloat(text, 64)
	if got, ok := parseCommon(text, '.'); ok && (err != nil || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%q gives %v, want %v (%v)", text, got, want, err)
	}
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		value := random.NormFloat64() * math.Pow10(random.IntN(40)-20)
		halfway := new(big.Float).SetPrec(60).SetFloat64(value)
		halfway.Add(halfway, big.NewFloat((math.Nextafter(value, math.Inf(1))-value)/2))
		for _, text := range []string{
			strconv.FormatFloat(value, "ef"[random.IntN(2)], random.IntN(26)-1, 64),
			halfway.Text('e', 18),
			strconv.FormatUint(1<<52+random.Uint64N(1<<52), 10) + ".5", // an exact tie
		} {
			want, _ := strconv.ParseFloat(text, 64)
			point, _ := Plain.Parse(text)
			comma, _ := Comma.Parse(strings.Replace(text, ".", ",", 1))
			if math.Float64bits(point) != math.Float64bits(want) || comma != want {
				t.Fatalf("%q gives %v and %v, want %v", text, point, comma, want)
			}
		}
	}
}

func TestStyles(t *testing.T) {
	const word = 999
	for text, want := range map[string][3]float64{ // as Plain, Point and Comma
		"1.234": {1.234, 1.234, 1234}, "1,234": {word, 1234, 1.234}, "0.123": {0.123, 0.123, word},
		"1,234,567.5": {word, 1234567.5, word}, "1.234.567,5": {word, word, 1234567.5}, "1 234": {1234, 1234, 1234},
		"1,23": {word, word, 1.23}, "12,5 %": {word, word, 0.125}, "-$5": {-5, -5, -5}, "(7)": {-7, -7, -7}, "7-": {-7, -7, -7},
		"1,": {word, word, word}, "0x10": {word, word, word}, "1_000": {word, word, word}, "2024-01-02": {word, word, word},
		"1e": {word, word, word}, "$": {word, word, word}, "1.2.3": {word, word, word}, "-+1": {word, word, word},
	} {
		for style := range want {
			got, ok := Style(style).Parse(text)
			if !ok {
				got = word
			}
			if got != want[style] {
				t.Errorf("%q in style %d gives %v, want %v", text, style, got, want[style])
			}
		}
	}
}

func TestVectors(t *testing.T) {
	for _, text := range []string{"[1, -2.5]", "[ 1.  -2.5e+00]", "(1,-2.5)", "[np.float32(1.0), np.float32(-2.5)]"} {
		if got, bad := AppendVector(nil, text); bad != "" || !slices.Equal(got, []float64{1, -2.5}) {
			t.Errorf("%q gives %v, %q", text, got, bad)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0", "-0.000000000000000000001234", "9999999999999999999", "1.2345678901234567e-05", "(1 234,5 €)", "[1, 2]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		agreesWithStrconv(t, text)
		for style := range Truth + 1 {
			style.Parse(text)
		}
		AppendVector(nil, text)
	})
}

func BenchmarkParse(b *testing.B) {
	for _, text := range []string{"255", "-0.038194", "-0.43926343328983974", "3.419300000000000117e-02"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				Plain.Parse(text)
			}
		})
	}
}
