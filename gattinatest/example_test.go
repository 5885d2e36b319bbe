package gattinatest_test

import (
	"fmt"
	"strings"

	"gattina"
	"gattina/gattinatest"
)

// printer stands in for a *testing.T, and shows the first line of a failure.
type printer struct{}

func (printer) Errorf(format string, args ...any) {
	first, _, _ := strings.Cut(fmt.Sprintf(format, args...), "\n")
	fmt.Println(first)
}

func Example() {
	var t printer
	judge := gattinatest.Shared(gattina.Options{Profile: gattina.Builtin})
	item := gattina.Item{Headline: "Il museo apre domenica", Reference: "Il museo torna sabato"}

	gattinatest.AtLeast(t, judge, item, gattina.RougeL, 0.4)
	gattinatest.AtLeast(t, judge, item, gattina.RougeL, 0.8)
	gattinatest.AtMost(t, judge, item, gattina.HA, 1)
	// Output:
	// rouge_l is 0.500, want at least 0.8
	// ha is absent from item 0: it needs an article
}
