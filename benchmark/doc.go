// Package benchmark judges whole files of headlines. Rows come from package dataset.
//
// [Score] streams rows through a scorer, and [Check] finds what is wrong with each of
// their texts. A [Summary] totals either, and a [Gate] or [FailOn] passes or fails it.
// [Compare] ranks models, and says whether a lead is real. [Generate] asks an LLM
// for the headlines to compare.
package benchmark
