package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func wantNote(t *testing.T, d *Data, mention string) {
	t.Helper()
	if !strings.Contains(strings.Join(d.Notes, "\n"), mention) {
		t.Errorf("the notes %q do not mention %q", d.Notes, mention)
	}
}

// The rows are those that pandas.read_csv gives, but for empty ones at the end.
func TestEmptyRowsKeepTheirNumbers(t *testing.T) {
	for text, want := range map[string][]int32{
		"a,b,c\n1,2,3\n,,\n4,5,6\n":       {0, 2},
		"a,b\n,\n1,2\n\n3,4\n,\n,\n":      {1, 2},
		"a\tb\r\n1\t2\r\n\t\r\n3\t4\r\n":  {0, 2},
		"a\n1.5\n\"\"\n2.5\n":             {0, 2},
		",\n1,2\n\"\",\"\"\n3,4\n":        {1, 3},
		"a b\n1 2\n\"\" \"\"\n \n3 4\n\n": {0, 2},
	} {
		if d := mustRead(t, typed(text), Options{}); !slices.Equal(d.Rows(), want) || d.InputRows != int(want[1])+1 {
			t.Errorf("%q keeps rows %v of %d, want %v", text, d.Rows(), d.InputRows, want)
		}
	}
	gap := strings.Repeat(",\n", pieceBytes)
	if d := mustRead(t, typed("a,b\n1,2\n"+gap+"3,4\n"+gap), Options{}); d.InputRows != pieceBytes+2 || d.Row(1) != pieceBytes+1 {
		t.Errorf("across pieces, rows %v of %d are kept", d.Rows(), d.InputRows)
	}
	if d := mustRead(t, typed("source,target\na,b\n,\nb,c\n"), Options{}); len(d.Graph.Arcs.Index) != 2 {
		t.Errorf("an edge list with a gap has the arcs %v", d.Graph.Arcs)
	}
}

func TestDoubtfulLinesAndColumnsAreNoted(t *testing.T) {
	for text, mention := range map[string]string{
		"id,a\n1,3\n#2,5\n3,1\n":                          "Skipped 1 row commented out",
		"name,a,b\nbob,cm,cm\nal,1,2\ncy,3,4\n":           `up to line 2: "bob,cm,cm"`,
		"a,b\n1,2\n3,4\n,\n":                              "1 line of empty cells at the end",
		"a,b\n1,<LOD\n2,<LOD\n3,4\n":                      "Column b has numbers, but more words",
		"name,a\nx,0.001\ny,0.002\nsum,0.009\n":           "so it counts as data",
		"name,a\nx,1\ny,2\ntotal,\n":                      "Left out 1 row",
		"name,a\nx,0.1\ny,0.2\nz,-0.3\nsum,0\n":           "Skipped the last row",
		"userId,GRID,body.mass.index\n7,1,2\n9,3,4\n":     "Features: GRID, body.mass.index (2 columns). Ids: userId.",
		"v,w,n\nof,the,1\nfrom,to,2\nin,a,4\n":            "Features: n",
		"from,to,kind,weight\na,b,x,1\nb,c,y,2\n":         "Arcs: column from to column to. Values: column weight. Not used: kind.",
		"source,target,distance\n0,1,2\n1,2,3\n":          "--sigma overrides it",
		"source,x,y,target\nweb,1,2,0\napp,3,4,1\n":       "Features: x, y",
		"source,weight,y,target\nweb,1,2,0\napp,3,4,1\n":  "Features: weight, y",
		"source,target\nann,tea\nbob,tea\nbob,coffee\n\n": "A graph of 3 arcs",
	} {
		t.Run(mention, func(t *testing.T) { wantNote(t, mustRead(t, typed(text), Options{}), mention) })
	}
}

// withColumn is a table of 300 rows whose features are a and b, with another column between them.
func withColumn(header string, cell func(row int) any) string {
	text := header
	for row := range 300 {
		text += fmt.Sprintf("%d.5,%v,%d\n", row%7, cell(row), row%5)
	}
	return text
}

func TestIndexesAndCodesAreNoFeatures(t *testing.T) {
	counter := func(row int) any { return row + 1 }
	padded := func(value func(row int) int) func(int) any {
		return func(row int) any { return fmt.Sprintf("%05d", value(row)) }
	}
	want := mustRead(t, typed(withColumn("a,id,b\n", counter)), Options{}).Points
	for _, c := range []struct {
		header, note string
		cell         func(row int) any
	}{
		{"a,,b\n", "Column 1 numbers the rows", counter},
		{"", "Column 1 numbers the rows", counter},
		{"a,Unnamed: 1,b\n", "Ids: Unnamed: 1", func(row int) any { return row * 7919 % 1000 }},
		{"a,Unnamed: 0_y,b\n", "Ids: Unnamed: 0_y", counter},
		{"a,...2,b\n", "Ids: ...2", func(row int) any { return row % 100 }},
		{"a,index_x,b\n", "Ids: index_x", func(row int) any { return row / 3 }},
		{"a,INDEX_Y,b\n", "Ids: INDEX_Y", counter},
		{"a,level_1,b\n", "Ids: level_1", func(row int) any { return row % 4 }},
		{"a,X.1,b\n", "Ids: X.1", counter},
		{"a,user_id_y,b\n", "Ids: user_id_y", counter},
		{"a,code,b\n", "Ids: code", padded(func(row int) int { return row })},
		{"", "Column 1 holds codes", padded(func(row int) int { return row % 9 })},
		{"a,area,b\n", "Column area holds codes", padded(func(row int) int { return 99_000 - 300*row })},
		{"a,Zip Code,b\n", "Column Zip Code holds codes", func(row int) any { return 2134 + row }},
	} {
		text := withColumn(c.header, c.cell)
		d := mustRead(t, typed(text), Options{})
		if wantNote(t, d, c.note); !slices.Equal(d.Points.F64, want.F64) {
			t.Errorf("%q gives %d columns: %q", c.header, d.Points.Cols, d.Notes)
		}
		if d := mustRead(t, typed(text), Options{Columns: []string{"0-2"}}); d.Points.Cols != 3 || strings.Contains(strings.Join(d.Notes, ""), "not a feature") {
			t.Errorf("%q with --columns: %q", c.header, d.Notes)
		}
	}
	wantNote(t, mustRead(t, typed("source,target,,weight\nann,bob,0,2\nbob,cy,1,3\ncy,ann,2,1\n"), Options{}), "Values: column weight.")
}

func TestMeasurementsThatResembleIndexesOrCodes(t *testing.T) {
	for header, cell := range map[string]func(row int) any{
		"a,,b\n":        func(row int) any { return row * row % 11 },
		"a,index_x,b\n": func(row int) any { return float64(row) / 4 },
		"Y,X,b\n":       func(row int) any { return row },
		"a,day,b\n":     func(row int) any { return row },
		"a,month,b\n":   func(row int) any { return fmt.Sprintf("%02d", 1+row%12) },
		"a,depth,b\n":   func(row int) any { return fmt.Sprintf("%06.1f", float64(row)) },
		"a,count,b\n":   func(row int) any { return strings.Replace(fmt.Sprint(row), "107", "007", 1) },
	} {
		if d := mustRead(t, typed(withColumn(header, cell)), Options{}); d.Points.Cols != 3 {
			t.Errorf("%q: %q", header, d.Notes)
		}
	}
	if d := mustRead(t, typed("007 255\n120 001\n"), Options{}); !slices.Equal(d.Points.F64, []float64{7, 255, 120, 1}) {
		t.Errorf("numbers of a fixed width give %v", d.Points)
	}
}

func TestDataIsNotTakenForUnits(t *testing.T) {
	for text, line := range map[string]string{
		"kind,a,b\ncat,absent,absent\ndog,1,2\ncat,3,4\n":             "line 2",
		"sample,a,b\nS01,<LOD,<LOD\nS02,1,2\nS03,3,4\n":               "line 2",
		"day,a,b\n2024-03-01,err,err\n2024-03-02,1,2\n2024-03-03,3,4": "line 2",
		"name,a,b\nal,NA,NA\nbo,lost,torn\ncy,1,2\ndi,3,4\ned,5,6\n":  "line 3",
		"a,b\n1,oops\nlost,torn\n1,2\n3,4\n5,6\n":                     "line 2",
	} {
		wantRefusal(t, typed(text), Options{}, line, "is not a number")
	}
}

func TestTitlesAndUnitsAreNoRows(t *testing.T) {
	if d := mustRead(t, typed("Report,,\n,,\n1,2,3\n4,5,6\n"), Options{}); d.InputRows != 2 {
		t.Errorf("under a title, there are %d rows", d.InputRows)
	}
	for _, header := range []string{"source,target,distance\n,,km\n", "Route,,Length\nsource,target,distance\n"} {
		if d := mustRead(t, typed(header+"a,b,2\nb,c,3\n"), Options{}); !slices.Equal(d.Graph.Arcs.Value, []float64{4, 9}) || d.Len() != 3 {
			t.Errorf("%q gives %+v", header, d.Graph)
		}
		wantRefusal(t, typed(header+"a,b,2\nb,c,-3\n"), Options{}, `from "b" to "c" is negative`)
	}
}

// Whatever the first rows hold, the file is refused, or each row is counted or said to be skipped.
func TestNoFirstRowIsLostSilently(t *testing.T) {
	rows := []string{"al,1,2", "bo,cm,kg", ",cm,kg", "cy,NA,NA", "di,,", "ed,1,x", "fy,x,", "-,-,-", "gu,x,x"}
	for pick := range len(rows) * len(rows) * len(rows) {
		first := []string{rows[pick%9], rows[pick/9%9], rows[pick/81]}
		text := "name,a,b\n" + strings.Join(first, "\n") + strings.Repeat("\nzed,3,4", 6)
		d, err := Read(t.Context(), typed(text), Options{})
		if err != nil {
			continue
		}
		skipped := 0
		for _, note := range d.Notes {
			_, _ = fmt.Sscanf(note, "Skipped %d line", &skipped)
		}
		if d.InputRows+skipped != 9 || !slices.Equal(d.Features, []string{"a", "b"}) {
			t.Errorf("%q gives %d rows: %q", first, d.InputRows, d.Notes)
		}
	}
}

func TestWordsThatLookLikeSyntax(t *testing.T) {
	vocabulary := []string{"name", "#", `"`, ",", "```", "nan", "null", "-", "."}
	d := mustRead(t, typed(strings.Join(append(vocabulary, ""), " 0.5 0.25\n")), Options{})
	if got := rowNames(d); !slices.Equal(got, vocabulary) {
		t.Errorf("the words are %q", got)
	}
}

func TestArcsOrPointsIsAsked(t *testing.T) {
	for text, feature := range map[string]string{
		"name,from,to\na,1990,1995\nb,1991,1999\n":             "from",
		"from,to,price\n0.5,1.5,3\n1.5,2.5,4\n":                "price",
		"source,weight,target\nweb,70,0\nweb,80,1\n":           "weight",
		"source,target,weight,time\n0,1,0.5,17\n1,2,0.25,18\n": "time",
	} {
		wantRefusal(t, typed(text), Options{}, "arcs or points", "--graph", "--columns")
		if d := mustRead(t, typed(text), Options{Graph: Weights}); d.Graph == nil || len(d.Graph.Arcs.Index) != 2 {
			t.Errorf("%q as arcs: %q", text, d.Notes)
		}
		if d := mustRead(t, typed(text), Options{Columns: []string{feature}}); d.Points.Rows != 2 {
			t.Errorf("%q as points: %q", text, d.Notes)
		}
	}
}

func rowNames(d *Data) []string {
	names := make([]string, d.InputRows)
	for row := range names {
		names[row] = d.RowName(row)
	}
	return names
}

func TestNamesStayOnTheirRows(t *testing.T) {
	const points = "1,2\n3,5\n4,4\n"
	named := func(file, text string) Options {
		path := filepath.Join(t.TempDir(), file)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Options{Names: path}
	}
	for _, c := range []struct{ file, text, want string }{
		{"n.csv", "0,a\n1,b\n2,c\n", "a|b|c"},
		{"n.csv", ",0\n0,a\n1,b\n2,c\n", "a|b|c"},
		{"n.csv", "name\nSmith, J\n\"Lee, K\"\nWu\n", "Smith, J|Lee, K|Wu"},
		{"n.csv", "name\na\nb\n\n", "a|b|"},
		{"n.csv", ",\n.\nthe\n", ",|.|the"},
		{"n.tsv", "\"\nb\n\"\n", `"|b|"`},
		{"n.txt", ",\n\"\n#\n", `,|"|#`},
		{"n.txt", "nan\n\nnull\n\n", "nan||null"},
		{"n.txt", "name\nname\nb\nc\n", "name|b|c"},
		{"n.txt", "target\nother\ntarget\n\n", "target|other|target"},
	} {
		if got := strings.Join(rowNames(mustRead(t, typed(points), named(c.file, c.text))), "|"); got != c.want {
			t.Errorf("%s with %q gives %q, want %q", c.file, c.text, got, c.want)
		}
	}
	wantNote(t, mustRead(t, typed(points), named("n.csv", "a\nb\nc\nd\n")), "Names: a in n.csv.")
	wantRefusal(t, typed(points), named("n.csv", "name\na\nb\n"), "2 names under its header")
	wantRefusal(t, typed(points), named("n.txt", "name\na\nb\n"), "2 names under its header")
	wantRefusal(t, typed(points), named("n.csv", "Smith, J\nLee, K\nWu, L\n"), "several columns and no header")
}
