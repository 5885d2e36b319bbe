package dataset_test

import (
	"log"
	"os"
	"strings"

	"gattina/dataset"
)

func Example() {
	file := strings.NewReader("Rassegna di marzo\n\nTitolo;Testo;Pagina\nRiapre il museo;Il museo riapre domani.;12\n")

	out, err := dataset.NewWriter(os.Stdout, "csv")
	if err != nil {
		log.Fatal(err)
	}
	for row, err := range dataset.Read(dataset.Options{Stdin: file}, "-") {
		if err != nil {
			log.Fatal(err)
		}
		length := dataset.Field{Name: "length", Value: len(row.Headline())}
		if err := out.Write(row.Input().With(length)); err != nil {
			log.Fatal(err)
		}
	}
	if err := out.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// title,text,Pagina,id,model,length
	// Riapre il museo,Il museo riapre domani.,12,1,human,15
}
