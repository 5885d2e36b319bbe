package abstractiveness_test

import (
	"fmt"

	"gattina/abstractiveness"
)

func Example() {
	source := "Il museo civico riapre sabato dopo due anni di lavori al tetto."
	reference, _ := abstractiveness.Of("Sabato torna il museo", source, abstractiveness.Options{})
	summary, _ := abstractiveness.Of("Il museo apre gratis", source, abstractiveness.Options{})
	ar, _ := abstractiveness.Ratio(summary, reference)
	fmt.Printf("RA %.2f, SA %.2f, AR %.1f: %v\n", reference.Score(), summary.Score(), ar, abstractiveness.LevelOf(ar))
	// Output: RA 0.09, SA 0.75, AR 8.0: urgent
}
