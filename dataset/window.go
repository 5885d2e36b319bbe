package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"gattina/internal/text"
)

// A window stands between a file and a parser that would buffer a row of any
// size. It stops a row at the limit, and keeps its bytes so that lines can be counted.
type window struct {
	r      io.Reader
	held   []byte // what the parser has read since the last take
	offset int64  // of held in the file
	line   int    // on which held starts

	// A cell costs encoding/csv some 50 bytes, so separators have a limit too.
	separator  []byte
	separators int
	// encoding/json scans a run of white space again after each read.
	spaces int
}

func (w *window) Read(p []byte) (int, error) {
	if len(w.held) > MaxRow+bufferSize {
		return 0, ErrRowTooLong
	}
	if w.spaces > text.MaxArticle {
		return 0, errBlank
	}
	if w.separators > text.MaxArticle+bufferSize {
		return 0, errTooWide
	}
	n, err := w.r.Read(p[:min(len(p), bufferSize)])
	if w.spaces += n; len(bytes.TrimSpace(p[:n])) > 0 {
		w.spaces = 0
	}
	if w.separator != nil {
		w.separators += bytes.Count(p[:n], w.separator)
	}
	w.held = append(w.held, p[:n]...)
	return n, err
}

// take releases the bytes up to the parser's offset. It returns them, less any
// leading bytes in skip, and the line on which they start.
func (w *window) take(offset int64, skip string) (data []byte, line int) {
	all := w.held[:offset-w.offset]
	data = bytes.TrimLeft(all, skip)
	line = w.line + countLines(all[:len(all)-len(data)])
	w.held, w.offset, w.line = w.held[len(all):], offset, line+countLines(data)
	w.separators = 0
	return data, line
}

// rest takes all that is held.
func (w *window) rest(skip string) (data []byte, line int) {
	return w.take(w.offset+int64(len(w.held)), skip)
}

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }

// readLine returns the next line with its end. It gives up on one that passes the limit.
func readLine(r *bufio.Reader) ([]byte, error) {
	var parts [][]byte // joined only for a line that passes, which keeps a refusal small
	for size := 0; size <= MaxRow; {
		part, err := r.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(append(parts, part), nil), err
		}
		parts, size = append(parts, bytes.Clone(part)), size+len(part)
	}
	return nil, ErrRowTooLong
}
