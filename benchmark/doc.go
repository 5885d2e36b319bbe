// Package benchmark runs the GATTINA benchmark on files of articles.
//
// [Generate] asks an LLM for a headline for each row, and keeps the replies in a
// run file. [Score] streams rows through a scorer, and a [Summary] gives each
// model's means and holds them to a [Gate]. [Compare] ranks models, and says
// whether a lead is real. Rows come from package dataset.
package benchmark
