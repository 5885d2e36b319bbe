package classifier_test

import (
	"context"
	"fmt"
	"log"

	"gattina/classifier"
)

func ExampleHA_Score() {
	ha, err := classifier.BuiltinHA(classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	article := "Dopo tre anni di lavori, sabato riapre il museo del mare di Portolevo. Il nuovo percorso espone 550 reperti."
	fits, err := ha.Score(context.Background(), []classifier.Pair{
		{Headline: "Portolevo ritrova il suo museo del mare", Article: article},
		{Headline: "Sciopero dei treni, venerdì a rischio i regionali", Article: article},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fits[0].Score > 0.5, fits[1].Score > 0.5)
	// Output: true false
}

func ExampleNS_Score() {
	ns, err := classifier.BuiltinNS(classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := ns.Score(context.Background(), []string{
		"È morto a 91 anni Aldo Ferrandi, era stato sindaco di Portolevo",
		"sindaco a di È Portolevo anni stato morto Aldo era 91",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scores[0] > 0.5, scores[1] > 0.5)
	// Output: true false
}
