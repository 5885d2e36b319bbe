package rouge_test

import (
	"fmt"

	"gattina/rouge"
)

func Example() {
	score := rouge.L("Il governo è diviso", "Il governo diviso")
	fmt.Printf("%.2f\n", score)
	// Output: {0.75 1.00 0.86}
}

func ExampleOptions() {
	fmt.Println(rouge.One("ministri divisi", "ministro diviso").F1)
	fmt.Println(rouge.Options{Stem: true}.One("ministri divisi", "ministro diviso").F1)
	// Output:
	// 0
	// 1
}
