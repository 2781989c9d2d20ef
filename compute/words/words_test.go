package words

import "testing"

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{Int(0), "0"}, {Int(999), "999"}, {Int(-100), "-100"}, {Int(-1234567), "-1,234,567"},
		{Count(1, "edge"), "1 edge"}, {Count(18312, "edge"), "18,312 edges"},
		{Percent(0), "0%"}, {Percent(1e-5), "<0.1%"}, {Percent(0.043), "4.3%"}, {Percent(0.996), "99.6%"}, {Percent(0.99999), ">99.9%"}, {Percent(1), "100%"},
		{Number(1.5697864, 4), "1.570"}, {Number(0.09996, 3), "0.100"}, {Number(2.169e-30, 3), "2.17e-30"}, {Number(2934.2, 3), "2934"},
		{Short(1e-12, 3), "1e-12"}, {Short(100, 2), "100"}, {Short(0.85, 4), "0.85"},
		{Printable("a\x1b[2J\u009b\u202e\xff\tb"), "a\ufffd[2J\ufffd\ufffd\ufffd b"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
