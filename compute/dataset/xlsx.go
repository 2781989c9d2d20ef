package dataset

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"knnrank/compute/dataset/internal/delimited"
	"knnrank/compute/internal/memory"
)

const workbookPath = "xl/workbook.xml"

// workbook is the parts of an .xlsx file that its cells refer to.
type workbook struct {
	archive *zip.Reader
	sheets  []sheet
	strings []string
	dated   []bool    // per style: its numbers are dates
	padding []int     // per style: the digits to which it fills a whole number with zeros
	epoch   time.Time // day 0 of those dates
}

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	path  string
}

// richText is a string, whole or in runs of different fonts.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (r richText) String() string { return r.Text + strings.Join(r.Runs, "") }

// readWorkbook reads the first visible sheet that holds a table. The sheet goes
// through the text reader, so that titles, headers and numbers follow one set of rules.
func (j *job) readWorkbook(archive *zip.Reader) (*table, error) {
	book, err := j.openWorkbook(archive)
	if err != nil {
		return nil, err
	}
	var firstFailure error
	for _, s := range book.sheets {
		var t *table
		text, err := j.sheetText(book, s)
		if err == nil {
			t, err = j.readTextTable(&textTable{text: text, Dialect: delimited.Dialect{Separator: '\t', Newline: '\n'}})
		}
		if err == nil && t.rows < 2 && len(book.sheets) > 1 {
			err = errNoRows
		}
		if err == nil {
			if len(book.sheets) > 1 {
				t.notes = append(t.notes, fmt.Sprintf("Read sheet %s, the first of %d that holds a table.", plain(s.Name), len(book.sheets)))
			}
			return t, nil
		}
		err = fmt.Errorf("sheet %s: %w", plain(s.Name), err)
		if !errors.Is(err, errNoRows) && !errors.Is(err, errNoNumbers) {
			return nil, err
		}
		if firstFailure == nil {
			firstFailure = err
		}
	}
	if firstFailure == nil {
		firstFailure = errors.New("it has no visible sheet")
	}
	return nil, firstFailure
}

// part returns a decoder for one XML file of the workbook.
func (j *job) part(archive *zip.Reader, name string, share float64) (*xml.Decoder, error) {
	file, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil {
		err = memory.Check("the workbook", 2*info.Size())
	}
	if err != nil {
		return nil, err
	}
	return xml.NewDecoder(j.metered(file, info.Size(), share)), nil
}

func (j *job) openWorkbook(archive *zip.Reader) (*workbook, error) {
	var (
		index struct {
			Properties struct {
				From1904 bool `xml:"date1904,attr"`
			} `xml:"workbookPr"`
			Sheets []sheet `xml:"sheets>sheet"`
		}
		links struct {
			All []struct {
				ID     string `xml:"Id,attr"`
				Target string `xml:"Target,attr"`
			} `xml:"Relationship"`
		}
		shared struct {
			Strings []richText `xml:"si"`
		}
		looks styles
	)
	for _, p := range []struct {
		name string
		into any
	}{{workbookPath, &index}, {"xl/_rels/workbook.xml.rels", &links}, {"xl/sharedStrings.xml", &shared}, {"xl/styles.xml", &looks}} {
		decoder, err := j.part(archive, p.name, 0.02)
		if err == nil {
			err = decoder.Decode(p.into)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("its part %s cannot be read: %w", p.name, err)
		}
	}

	book := &workbook{archive: archive, dated: looks.dated(), padding: looks.padding(), epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	if index.Properties.From1904 {
		book.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	for _, text := range shared.Strings {
		book.strings = append(book.strings, text.String())
	}
	paths := map[string]string{}
	for _, link := range links.All {
		if paths[link.ID] = path.Join("xl", link.Target); path.IsAbs(link.Target) {
			paths[link.ID] = link.Target[1:]
		}
	}
	for _, s := range index.Sheets {
		if s.path = paths[s.ID]; s.State == "" || s.State == "visible" {
			book.sheets = append(book.sheets, s)
		}
	}
	return book, nil
}

// styles is how a workbook shows its numbers.
type styles struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Cells []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// dated reports, for each style, whether it shows a date or a time. Such cells hold
// numbers, but are no more features than a date in a CSV file.
func (s styles) dated() []bool {
	custom := map[int]bool{}
	for _, format := range s.Formats {
		custom[format.ID] = showsDate(format.Code)
	}
	dated := make([]bool, len(s.Cells))
	for i, cell := range s.Cells {
		id := cell.Format // the built-in ones are listed in ECMA-376, part 1, 18.8.30
		dated[i] = custom[id] || id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
	}
	return dated
}

// padding returns, for each style, the length of a format such as 00000, which is how postcodes keep their zeros.
func (s styles) padding() []int {
	custom := map[int]int{}
	for _, format := range s.Formats {
		if strings.Trim(format.Code, "0") == "" {
			custom[format.ID] = min(len(format.Code), 32)
		}
	}
	padding := make([]int, len(s.Cells))
	for i, cell := range s.Cells {
		padding[i] = custom[cell.Format]
	}
	return padding
}

// showsDate looks for a date's letters outside a format's literal parts.
func showsDate(code string) bool {
	for code = strings.ToLower(code); code != ""; code = code[min(1, len(code)):] {
		switch code[0] {
		case '"':
			code = code[1+strings.IndexByte(code[1:]+`"`, '"'):]
		case '[':
			code = code[strings.IndexByte(code+"]", ']'):]
		case '\\', '_', '*':
			code = code[1:]
		case 'y', 'm', 'd', 'h', 's':
			return true
		}
	}
	return false
}
