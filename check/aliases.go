package check

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gattina/internal/text"
)

const maxAliases = 4 << 20

// ReadAliases reads groups for [Options.Aliases], one a line, the names
// separated by commas, semicolons, tabs or equals signs:
//
//	# the town hall
//	Palazzo Moroni, Comune di Padova
//
// It skips blank lines and those that start with #. The text is UTF-8, or UTF-16 with a byte-order mark.
func ReadAliases(r io.Reader) ([][]string, error) {
	var groups [][]string
	file, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxAliases+1))
	if err != nil {
		return nil, err
	} else if len(file) > maxAliases {
		return nil, errors.New("the aliases are over the limit of 4 MiB")
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(file)), "\n") {
		n, line := i+1, strings.TrimSpace(line)
		if !utf8.ValidString(line) || strings.ContainsAny(line, "\x00\ufffd") {
			return nil, fmt.Errorf("line %d: not UTF-8 text; save the file as UTF-8", n)
		}
		if strings.HasPrefix(strings.TrimPrefix(line, `"`), "#") || strings.HasPrefix(line, "sep=") {
			continue
		}
		var names []string
		for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",;\t=", r) }) {
			names = append(names, strings.Trim(text.Headline(name), `" `))
		}
		switch names = slices.DeleteFunc(names, func(name string) bool { return !text.HasWords(name) }); len(names) {
		case 0:
		case 1:
			return nil, fmt.Errorf("line %d: %q has no alias; give two names or more, separated by commas", n, names[0])
		default:
			groups = append(groups, names)
		}
	}
	return groups, nil
}
