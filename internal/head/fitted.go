package head

import _ "embed"

// The files of the heads that we ship. The command in tools/refit writes them.
var (
	//go:embed fitted/builtin-ha.head
	BuiltinHA string
	//go:embed fitted/builtin-ns.head
	BuiltinNS string
	//go:embed fitted/compact-ha.head
	CompactHA string
	//go:embed fitted/compact-ns.head
	CompactNS string
)
