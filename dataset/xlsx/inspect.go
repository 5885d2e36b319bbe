package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"gattina/dataset"
)

const (
	maxUnzipped = 1 << 30
	// Above smallBook bytes, a workbook may unzip to maxRatio times its size. Prose gives about 4.
	smallBook = 16 << 20
	maxRatio  = 200
	// maxOtherPart bounds the styles and the like, which excelize parses whole.
	maxOtherPart = 16 << 20
	// The shared strings are held in memory, at about twice their size and 100 bytes for each.
	maxStringBytes = 256 << 20
	maxStrings     = 2 << 20
	// maxDepth is far more than a workbook needs. Open elements take memory.
	maxDepth = 100
)

// inspect refuses a workbook that would take excelize too much memory or time,
// and a damaged one, of which it would read a part in silence. It returns the size of the shared strings.
func inspect(r io.ReaderAt, size int64) (stringBytes int64, err error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return 0, damaged(err)
	}
	var total uint64 // archive/zip holds each part to its stated size
	for _, part := range archive.File {
		total += min(part.UncompressedSize64, maxUnzipped+1)
	}
	if total > maxUnzipped || total > max(smallBook, maxRatio*uint64(size)) {
		return 0, fmt.Errorf("the workbook unzips to more than the limit of 1 GiB, or of %d times its size; save it as CSV", maxRatio)
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(part.Name, "workbook.xml") }) {
		return 0, errors.New("this zip file is no xlsx workbook; unzip an archive, and save an .ods or .xlsb file as xlsx or CSV")
	}
	var longestString, mostCells int
	var cells tally
	for _, part := range archive.File {
		folder, name := path.Split(strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")))
		switch {
		case name == "sharedstrings.xml":
			if stringBytes += int64(part.UncompressedSize64); stringBytes > maxStringBytes {
				return 0, errManyStrings
			}
			if err = scan(part, "si>", func(item []byte) { longestString = max(longestString, len(item)) }); err == nil {
				err = cells.add(part)
			}
		case strings.HasSuffix(folder, "/worksheets/") && path.Ext(name) == ".xml":
			if err = scan(part, "row>", func(row []byte) { mostCells = max(mostCells, bytes.Count(row, []byte("v>"))/2) }); err == nil {
				err = cells.add(part)
			}
		case part.UncompressedSize64 > maxOtherPart && !strings.HasSuffix(folder, "/media/"):
			err = fmt.Errorf("the workbook's part %.60q is over the limit of 16 MiB; save it as CSV", part.Name)
		}
		if err != nil {
			return 0, err
		}
	}
	if int64(longestString)*int64(mostCells) > 32*dataset.MaxRow { // many cells can share one long string
		return 0, dataset.ErrRowTooLong
	}
	if cells.needed > cells.strings {
		return 0, damaged(errors.New("the text of some cells is missing"))
	}
	return stringBytes, nil
}

var errManyStrings = errors.New("the workbook's text is over the limit of 256 MiB or 2 million different cells; save it as CSV")

// A tally counts the shared strings of a workbook, and how many its cells need.
type tally struct{ strings, needed int }

// add parses a part to its end. excelize takes a fault in the XML for the end of the rows.
func (t *tally) add(part *zip.File) error {
	r, err := part.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	for depth, shared := 0, false; depth <= maxDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(fmt.Errorf("%.60q is cut off or broken: %w", part.Name, err))
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch depth++; token.Name.Local {
			case "c":
				shared = slices.Contains(token.Attr, xml.Attr{Name: xml.Name{Local: "t"}, Value: "s"})
			case "si":
				if t.strings++; t.strings > maxStrings {
					return errManyStrings
				}
			}
		case xml.CharData:
			if shared {
				if index, err := strconv.Atoi(string(token)); err == nil {
					t.needed = max(t.needed, index+1)
				}
			}
		case xml.EndElement:
			depth, shared = depth-1, shared && token.Name.Local != "c"
		}
	}
	return damaged(fmt.Errorf("%.60q is nested deeper than the limit of %d levels", part.Name, maxDepth))
}

// scan visits the stretches of an XML part that end in tag, and refuses one that is longer than a row may be.
func scan(part *zip.File, tag string, visit func([]byte)) error {
	r, err := part.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	items := bufio.NewScanner(r)
	items.Buffer(make([]byte, 1<<20), dataset.MaxRow)
	items.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.Index(data, []byte(tag)); i >= 0 {
			return i + len(tag), data[:i], nil
		}
		if atEOF {
			return len(data), data, bufio.ErrFinalToken
		}
		return 0, nil, nil
	})
	for items.Scan() {
		visit(items.Bytes())
	}
	switch err := items.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return dataset.ErrRowTooLong
	case err != nil:
		return damaged(err)
	}
	return nil
}
