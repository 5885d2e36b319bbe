package head

import _ "embed"

// The heads that we ship, for [Parse]. The command in tools/refit writes them.
var (
	//go:embed fitted/builtin-ha.json
	BuiltinHA string
	//go:embed fitted/builtin-ns.json
	BuiltinNS string
	//go:embed fitted/compact-ha.json
	CompactHA string
	//go:embed fitted/compact-ns.json
	CompactNS string
)

// The cells of their tables. All four have one grammar, and the two profiles share the rest.
var (
	//go:embed fitted/grammar.cells
	grammarCells string
	//go:embed fitted/ha.cells
	haCells string
	//go:embed fitted/ns.cells
	nsCells string
)

// EmbeddedFiles returns the files of the folder fitted, by name, that make h a profile's head.
func (h *Head) EmbeddedFiles(profile string) (map[string]string, error) {
	header, err := h.header(true)
	return map[string]string{
		profile + "-" + h.Task + ".json": header,
		"grammar.cells":                  h.Grammar.Cells(),
		h.Task + ".cells":                cells(h.tables()[1:]),
	}, err
}
