package check

import (
	"fmt"
	"slices"
	"strings"

	"gattina/internal/text"
)

// ParseAliases reads groups for [Options.Aliases], one a line, the names
// separated by commas, semicolons, tabs or equals signs:
//
//	# the town hall
//	Palazzo Moroni, Comune di Padova
//
// It skips blank lines and those that start with #.
func ParseAliases(list string) (groups [][]string, err error) {
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(list)
	for i, line := range strings.Split(lines, "\n") {
		line = strings.TrimLeft(text.Headline(line), `"`)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "sep=") {
			continue
		}
		var names []string
		for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",;\t=", r) }) {
			names = append(names, strings.Trim(name, `" `))
		}
		switch names = slices.DeleteFunc(names, func(name string) bool { return !text.HasWords(name) }); len(names) {
		case 0:
		case 1:
			return nil, fmt.Errorf("line %d: %.60q has no alias; give two names or more, separated by commas", i+1, names[0])
		default:
			groups = append(groups, names)
		}
	}
	return groups, nil
}
