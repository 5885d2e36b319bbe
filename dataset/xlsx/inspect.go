package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"gattina/dataset"
)

const (
	maxUnzipped = 1 << 30
	// Above smallBook bytes, a workbook may unzip to maxRatio times its size. Prose gives about 4.
	smallBook = 16 << 20
	maxRatio  = 200
	// maxOtherPart bounds the styles and the like, which excelize parses whole.
	maxOtherPart = 16 << 20
)

// inspect refuses a workbook that would take excelize too much memory or time,
// and a damaged one, of which it would read a part in silence.
func inspect(r io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return damaged(err)
	}
	var total uint64 // archive/zip holds each part to its stated size
	for _, part := range archive.File {
		total += min(part.UncompressedSize64, maxUnzipped+1)
	}
	if total > maxUnzipped || total > max(smallBook, maxRatio*uint64(size)) {
		return fmt.Errorf("the workbook unzips to more than the limit of 1 GiB, or of %d times its size; save it as CSV", maxRatio)
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(part.Name, "workbook.xml") }) {
		return errors.New("this zip file is no xlsx workbook; unzip an archive, and save an .ods or .xlsb file as xlsx or CSV")
	}
	var longestString, mostCells int
	for _, part := range archive.File {
		folder, name := path.Split(strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")))
		switch {
		case name == "sharedstrings.xml":
			err = scan(part, "si>", "sst", func(item []byte) { longestString = max(longestString, len(item)) })
		case strings.HasSuffix(folder, "/worksheets/") && name != "":
			err = scan(part, "row>", "worksheet", func(row []byte) { mostCells = max(mostCells, bytes.Count(row, []byte("v>"))/2) })
		case part.UncompressedSize64 > maxOtherPart && !strings.HasSuffix(folder, "/media/"):
			err = fmt.Errorf("the workbook's part %.60q is over the limit of 16 MiB; save it as CSV", part.Name)
		}
		if err != nil {
			return err
		}
	}
	if int64(longestString)*int64(mostCells) > 32*dataset.MaxRow { // many cells can share one long string
		return dataset.ErrRowTooLong
	}
	return nil
}

// scan visits the stretches of an XML part that end in tag, and checks that it ends by closing root.
func scan(part *zip.File, tag, root string, visit func([]byte)) error {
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
	closed := false
	for items.Scan() {
		visit(items.Bytes())
		closed = bytes.Contains(items.Bytes(), []byte(root))
	}
	switch err := items.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return dataset.ErrRowTooLong
	case err != nil:
		return damaged(err)
	case !closed:
		return damaged(fmt.Errorf("%.60q is cut off", part.Name))
	}
	return nil
}
