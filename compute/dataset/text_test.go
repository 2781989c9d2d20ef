package dataset

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// savedForms is one small table in many forms.
func savedForms() map[string]string {
	return map[string]string{
		"clean":                  "a,b\n1.5,2\n-3,1234.25\n5,6\n",
		"no header":              "1.5,2\n-3,1234.25\n5,6",
		"CRLF and BOM":           "\ufeffa,b\r\n1.5,2\r\n-3,1234.25\r\n5,6\r\n",
		"CR":                     "a,b\r1.5,2\r-3,1234.25\r5,6\r",
		"decimal commas":         "Messreihe 3;\r\n;\r\nHöhe;Breite\r\n1,5;2\r\n-3;1.234,25\r\n5;6\r\n;\r\n",
		"quoted decimal commas":  "a,b\n\"1,5\",2\n-3,\"1234,25\"\n5,6\n",
		"tabs, decimal commas":   "1,5\t2\n-3\t1 234,25\n5\t6\n",
		"spaces, decimal commas": "1,5 2\n-3 1234,25\n5 6\n",
		"number formats":         "a,b\n150%,$2\n(3),\"1,234.25\"\n+5,6.\n",
		"minus sign":             "a,b\n1.5,2\n−3,1234.25\n5,6\n",
		"title with a comma":     "Survey, March\n\nname,a,b\nx,1.5,2\ny,-3,1234.25\nz,5,6\n",
		"title, no header":       "Survey of March\n1.5 2\n-3 1234.25\n5 6\n",
		"export details":         "Exported by,Ann\nRows,3\n\na,b\n1.5,2\n-3,1234.25\n5,6\n",
		"units row":              "id,a,b\n,cm,cm\n1,1.5,2\n2,-3,1234.25\n3,5,6\n",
		"rule under the header":  "a b\n--- ---\n1.5 2\n-3 1234.25\n5 6\n",
		"dashes for units":       "a,b\n-,-\n1.5,2\n-3,1234.25\n5,6\n",
		"group row":              "keys,sizes,sizes\nID,a,b\n1,1.5,2\n2,-3,1234.25\n3,5,6\n",
		"comments and blanks":    "# one\n\na,b\n1.5,2\n  \n#9,9\n-3,1234.25\n\n5,6\n,\n# end\n",
		"header in a comment":    "# made today\n# id a b\n7 1.5 2\n8 -3 1234.25\n9 5 6\n",
		"padded":                 " a ,  b \n 1.5 ,\t2\n  -3 , \"1234.25\" \n5 , 6\n",
		"aligned":                "   a\t\t b\n 1.5\t\t2\n  -3   1234.25 \n\t5\t6\n",
		"trailing separators":    "a,b\n1.5,2,\n-3,1234.25,\n5,6,\n",
		"Excel's sep line":       "sep=;\na;b\n1.5;2\n-3;1234.25\n5;6\n",
		"pipes":                  "a|b\n1.5|2\n-3|1234.25\n5|6\n",
		"R's row names":          "\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" -3 1234.25\n\"3\" 5 6\n",
		"years":                  "country,2019,2020\nx,1.5,2\ny,-3,1234.25\nz,5,6\n",
		"totals":                 "item,a,b\nx,1.5,2\ny,-3,1234.25\nz,5,6\nTotal,3.5,1242.25\n",
		"awkward names":          "t,a,b\n\"x,\n\"\"y\",1.5,2\n#tag,-3,1234.25\n5\" pipe,5,6\n",
		"ids and classes":        "Index,User_ID,a,CLASS,b,Cluster\n0,9,1.5,0,2,1\n1,8,-3,1,1234.25,1\n2,7,5,0,6,2\n",
		"GloVe":                  "\" 1.5 2\n# -3 1234.25\n, 5 6\n",
		"spaces in a word":       "a 1.5 2\n. . . -3 1234.25\nb 5 6\n",
		"numbers in names":       "name\ta\tb\n1 of 20\t1.5\t2\n2 of 20\t-3\t1234.25\n3 of 20\t5\t6\n",
		"word2vec":               "3 2\n10 1.5 2 \n11 -3 1234.25 \n12 5 6 \n",
		"vectors":                "n,v\n1,\"[1.5, 2]\"\n2,\"[-3.\n 1234.25]\"\n3,\"{5,6}\"\n",
		"only vectors":           "v\n\"[1.5, 2]\"\n\"[-3, 1234.25]\"\n\"[5, 6]\"\n",
		"lines of lists":         "[1.5, 2]\n[-3, 1234.25]\n[5, 6]\n",
		"nested JSON":            `{"m":{"id":1},"a":1.5,"b":2}` + "\n\n" + `{"b":"1234.25","a":-3}` + "\n" + `{"m":{"id":NaN},"c":-Infinity,"t":"NaN","a":5,"b":6}`,
		"wrapped JSON":           `{"model":"m","data":[{"index":0,"e":[1.5,2]},{"index":1,"e":[-3,1234.25]},{"index":2,"e":[5,6]}]}`,
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedForms() {
		t.Run(name, func(t *testing.T) {
			d := mustRead(t, typed(text), Options{})
			wantPoints(t, d, 2, []float64{1.5, 2, -3, 1234.25, 5, 6})
			if d.InputRows != 3 {
				t.Errorf("%d input rows", d.InputRows)
			}
		})
	}
}

func TestSmallTables(t *testing.T) {
	for text, want := range map[string][]float64{
		"depth\n0,5\n1,25\n":          {0.5, 1.25},
		"1\n2\n":                      {1, 2},
		"0\n0.5\n1.5\n":               {0.5, 1.5},
		"0,1\n1,1\n2,0\n":             {0, 1, 1, 1, 2, 0},
		"0,1,2\n3,4,5\n":              {0, 1, 2, 3, 4, 5},
		"a;b\n1,234;5,678\n":          {1.234, 5.678},
		"a,b\nTrue,False\nTRUE,true":  {1, 0, 1, 1},
		"a,ok\n1,True\n2,False\n":     {1, 2},
		"Depths\n\ndepth (m)\n1\n2\n": {1, 2},
	} {
		if got := flat(mustRead(t, typed(text), Options{}).Points); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}

func TestBadTablesNameTheCause(t *testing.T) {
	for text, mention := range map[string]string{
		"a,depth\n1,2\n3,4x\n5,6\n":                  `line 3, column depth: "4x" is not a number`,
		"a,b\noops,2\n3,4\n5,6\n":                    "line 2, column a",
		"name,x\nbob,oops\nal,1\ncy,2\n":             "line 2, column x",
		"1,2,3x\n4,5,6\n7,8,9\n":                     "line 1, column 2",
		"a,b\n1,2\n3,0x10\n5,6\n":                    "line 3",
		"a,b\n1,2\n3,4\n5":                           "cut short",
		"a,b\n1,2\n3,4,5\n5,6\n":                     "line 3 has 3 cells",
		"1,2\n3,4,5\n5,6,7\n":                        "line 1 has 2 cells",
		"a,b\n0,5,1,5\n2,5,3,5\n":                    "line 1 has 2 cells",
		"a,b\n\"1,234\",2\n5,6\n":                    "thousands",
		"a;b\n1,5;2\n2.5;6\n3,5;1\n":                 "line 3, column a",
		"a,b\n":                                      "no rows",
		"# nothing\n\n":                              "no rows",
		"a,b\nx,y\nz,w\n":                            "no numeric columns",
		"id,label\n1,2\n3,4\n":                       "--columns",
		"a,b\n1,\n,2\n":                              "every row",
		"u,v\n\"[1,2]\",\"[3,4]\"\n":                 "--columns",
		"v\n\"[1,2]\"\n\"[3,4,5]\"\n\"[6,7]\"\n":     "line 3, column v: the vector has 3 values",
		"n,v\n1,[1. 2. ... 9.]\n2,[3. 4. ... 9.]\n":  "shortened",
		"a,name\n1,x\n2,caf\xe9\n":                   "line 3 is not UTF-8",
		"a\x00,\x00b\x00\n\x001\x00,\x002\x00\n\x00": "--encoding",
		"{\"a\":1}\n{\"a\":2,}\n":                    "line 2 is not valid JSON",
		"{\"a\":1}\n{\"a\":2":                        "cut short",
		"{\"a\":1}\n{\"a\":\"x\"}\n{\"a\":3}\n":      "line 2, column a",
	} {
		t.Run(mention, func(t *testing.T) { wantRefusal(t, typed(text), Options{}, mention) })
	}
}

func TestEncoding(t *testing.T) {
	source := typed("a,name\n1,x\n2,caf\xe9\n")
	wantRefusal(t, source, Options{}, "--encoding")
	wantRefusal(t, source, Options{Encoding: "klingon"}, "klingon")
	for _, name := range []string{"latin-1", "Windows-1252"} {
		if got := mustRead(t, source, Options{Encoding: name}).RowName(1); got != "café" {
			t.Errorf("%s gives %q", name, got)
		}
	}
}

// long makes a table of many pieces.
func long(row func(i int) string) Source {
	lines := []string{"a,b"}
	for i := range 40_000 {
		lines = append(lines, row(i))
	}
	return typed(strings.Join(lines, "\n"))
}

func TestAllRowsDecideAColumnsKind(t *testing.T) {
	lateCell := func(early, late string) Source {
		return long(func(i int) string { return fmt.Sprintf("%d,%s", i, map[bool]string{true: early, false: late}[i < 500]) })
	}
	if d := mustRead(t, lateCell("1", "word"), Options{}); d.Points.Cols != 1 {
		t.Errorf("text that starts with numbers: %q", d.Notes)
	}
	if d := mustRead(t, lateCell("", "1"), Options{}); d.Points.Cols != 2 || d.Row(0) != 500 {
		t.Errorf("numbers that start blank: %q", d.Notes)
	}
	if d := mustRead(t, lateCell("1", `"2,5"`), Options{}); d.Points.At(500, 1) != 2.5 {
		t.Errorf("late decimal commas: %v", d.Points.At(500, 1))
	}
	wantRefusal(t, lateCell("word", "1"), Options{}, "line 2, column b")
	wantRefusal(t, long(func(i int) string { return map[bool]string{true: "1,x", false: "1,2"}[i > 20_000 && i%1000 == 0] }), Options{}, "line 21002, column b")
}

func TestQuotedLinesAcrossPieces(t *testing.T) {
	name := func(i int) string { return "row" + strings.Repeat("\nx,1", i%7) + "!" }
	d := mustRead(t, long(func(i int) string { return fmt.Sprintf("\"%s\",%d", name(i), i) }), Options{Names: "a"})
	for row := range 40_000 {
		if d.Points.At(row, 0) != float64(row) || d.RowName(row) != name(row) || d.Len() != 40_000 {
			t.Fatalf("row %d of %d is %q, %v", row, d.Len(), d.RowName(row), d.Points.At(row, 0))
		}
	}
}

func TestCancelledReadCanBeRepeated(t *testing.T) {
	source := long(func(i int) string { return strconv.Itoa(i) + ",1" })
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Read(ctx, source, Options{Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if d := mustRead(t, source, Options{}); d.Len() != 40_000 || d.Points.At(39_999, 0) != 39_999 {
		t.Errorf("then read %d points", d.Len())
	}
}

func TestWhatEncodingCSVWritesIsReadBack(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var file bytes.Buffer
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(r, "separator")
		records := [][]string{{"name", "a", "b"}}
		var want []float64
		for range rapid.IntRange(2, 30).Draw(r, "rows") {
			record := []string{rapid.StringMatching(`[gh][a-c,;"# \t\n0-9é]{0,8}z`).Draw(r, "name")}
			for range 2 {
				value := rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(r, "value")
				record, want = append(record, strconv.FormatFloat(value, 'g', -1, 64)), append(want, value)
			}
			records = append(records, record)
		}
		if err := writer.WriteAll(records); err != nil {
			r.Fatal(err)
		}
		d, err := Read(context.Background(), typed(file.String()), Options{})
		if err != nil || !slices.Equal(flat(d.Points), want) {
			r.Fatalf("%q: %v", file.String(), err)
		}
		for row, record := range records[1:] {
			if d.RowName(row) != record[0] {
				r.Fatalf("row %d is %q, want %q", row, d.RowName(row), record[0])
			}
		}
	})
}

// The same cases run every time; -rapid.seed=0 draws new ones.
func init() { _ = flag.Set("rapid.seed", "1") }
