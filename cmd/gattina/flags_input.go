package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gattina/benchmark"
	"gattina/dataset"
	"gattina/dataset/parquet"
	"gattina/dataset/xlsx"
	"gattina/internal/text"
	"gattina/prompt"
)

var binaryFormats = []dataset.Format{parquet.Format, xlsx.Format}

// inputFlags say how to read the files, and remember what the summary must tell of them.
type inputFlags struct {
	// opts.Need is for the command to set.
	opts           dataset.Options
	skipBad, clean bool
	shard          benchmark.Shard

	headline, article, reference string

	skipped int
	leftOut map[string]int // what is no story, by its kind
	human   bool           // titles were judged in place of candidates
	unused  []string       // columns with no role
	gaps    benchmark.Gaps
}

// add adds --column, --encoding and --skip-bad.
func (f *inputFlags) add(cmd *cobra.Command) {
	f.opts.Columns = map[dataset.Role]string{}
	cmd.Flags().Var(funcFlag{parse: f.setColumn}, "column", "`role=name` of a column, such as text=pezzo or candidate=resps.0")
	f.addEncoding(cmd)
	cmd.Flags().BoolVar(&f.skipBad, "skip-bad", false, "count bad rows and go on")
}

func (f *inputFlags) addEncoding(cmd *cobra.Command) {
	cmd.Flags().Var(once(&f.opts.Encoding), "encoding", "`name` of the encoding of inputs that are not UTF-8")
	complete(cmd, "encoding", "windows-1252", "latin1", "utf-16le", "macintosh")
}

// setColumn takes "role=name", or several with commas between. A name may hold commas too.
func (f *inputFlags) setColumn(value string) error {
	var role dataset.Role
	for part := range strings.SplitSeq(value, ",") {
		before, name, paired := strings.Cut(part, "=")
		next, err := dataset.ParseRole(before)
		switch _, twice := f.opts.Columns[next]; {
		case paired && err == nil && twice && slices.Contains([]dataset.Role{dataset.Kicker, dataset.Standfirst, dataset.SEOTitle, dataset.Push}, next):
			role, f.opts.Columns[next] = next, f.opts.Columns[next]+","+name
		case paired && err == nil && twice:
			return fmt.Errorf("the role %s has two columns; give one", next)
		case paired && err == nil:
			role, f.opts.Columns[next] = next, name
		case role != "":
			f.opts.Columns[role] += "," + part
		case paired:
			return err
		default:
			return errors.New("write role=name, as in text=pezzo")
		}
	}
	return nil
}

func (f *inputFlags) addClean(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.clean, "clean", false, "cut raw LLM replies down to the headline")
}

func (f *inputFlags) addShard(cmd *cobra.Command) {
	cmd.Flags().Var(funcFlag{parse: func(s string) (err error) {
		f.shard, err = benchmark.ParseShard(s)
		return err
	}}, "shard", "take only this `part` of the rows, such as 2/8")
}

// addHeadline adds --headline and --article, which stand in for files.
func (f *inputFlags) addHeadline(cmd *cobra.Command) {
	cmd.Flags().Var(once(&f.headline), "headline", "judge this `text` instead of files")
	cmd.Flags().Var(once(&f.article), "article", "text `file` or saved page with the article for --headline")
}

// paths returns every file that the command reads, for outputFlags.open.
func (f *inputFlags) paths(args []string) []string { return append(slices.Clip(args), f.article) }

// rows yields the rows of the files in args, or the one that --headline gives.
func (f *inputFlags) rows(cmd *cobra.Command, args []string) iter.Seq2[dataset.Row, error] {
	return func(yield func(dataset.Row, error) bool) {
		if err := f.checkArgs(cmd, args); err != nil {
			yield(dataset.Row{}, err)
			return
		}
		if len(args) == 0 {
			yield(f.singleRow(cmd))
			return
		}
		f.gaps.Inspect(args...)
		opts, skipped := f.options(cmd, args), 0
		f.leftOut = map[string]int{}
		opts.LeftOut = func(kind string) { f.leftOut[kind]++ }
		if f.skipBad {
			opts.Skip = func(err error) {
				// A command may read its files twice.
				if skipped++; skipped > f.skipped {
					if f.skipped = skipped; skipped <= 5 {
						warn(cmd, "skipped %v", err)
					}
				}
			}
		}
		for row, err := range f.shard.Of(dataset.Read(opts, args...)) {
			if err == nil {
				err = cmd.Context().Err()
			}
			f.notice(row)
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func (f *inputFlags) options(cmd *cobra.Command, args []string) dataset.Options {
	opts := f.opts
	opts.Formats = binaryFormats
	if slices.Contains(args, "-") {
		opts.Stdin = stdin(cmd)
	}
	if f.clean {
		opts.Clean = prompt.Clean
	}
	return opts
}

// checkArgs finds what is wrong before any model is fetched.
func (f *inputFlags) checkArgs(cmd *cobra.Command, args []string) error {
	single := cmd.Flags().Changed("headline")
	switch {
	case single && len(args) > 0:
		return errors.New("give either files or --headline, not both")
	case !single && (f.article != "" || f.reference != ""):
		return errors.New("--article and --reference go with --headline; a file has them in its columns")
	case !single && len(args) == 0:
		return fmt.Errorf("name a file, or - for standard input; see %s --help", cmd.CommandPath())
	}
	for _, path := range args {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
	}
	return checkTyped(f.headline, f.reference)
}

func (f *inputFlags) singleRow(cmd *cobra.Command) (row dataset.Row, err error) {
	row = dataset.Row{ID: "1", Model: "headline", Title: f.reference, Candidate: f.headline, File: "--headline"}
	if f.article != "" {
		if row.Text, err = f.readArticle(cmd, f.article); err != nil {
			return row, err
		}
	}
	if err = text.CheckLimits(row.Candidate, row.Text, row.Title); err == nil && f.clean {
		row.Candidate, err = prompt.Clean(row.Candidate)
	}
	return row, err
}

// readArticle reads a text file, or standard input for "-".
func (f *inputFlags) readArticle(cmd *cobra.Command, path string) (string, error) {
	var r io.Reader
	if path == "-" {
		r = stdin(cmd)
	} else {
		file, err := os.Open(path)
		if err != nil {
			return "", fmt.Errorf("%.80s: %w; --article takes a file, or - for standard input", path, errors.Unwrap(err))
		}
		defer file.Close()
		r = file
	}
	article, err := dataset.ReadText(r, f.opts.Encoding)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return article, nil
}

// stdin returns standard input, with reads that Ctrl-C ends.
func stdin(cmd *cobra.Command) io.Reader {
	ctx, in := cmd.Context(), cmd.InOrStdin()
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

// progress returns a bar, whose total comes from counting the rows in the background.
func (f *inputFlags) progress(cmd *cobra.Command, label string, args []string) *progress {
	bar := newProgress(cmd, label, 0)
	readOnce := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular() && !info.IsDir()
	}
	if bar.w == nil || slices.ContainsFunc(args, readOnce) {
		return bar
	}
	opts := f.options(cmd, nil)
	opts.Clean, opts.Skip, opts.SkipEmpty = nil, func(error) {}, func(error) {}
	go func() {
		var total int64
		for _, err := range f.shard.Of(dataset.Read(opts, args...)) {
			if err != nil {
				return // the command meets it too
			}
			total++
		}
		bar.update(func() { bar.total = total })
	}()
	return bar
}

func (f *inputFlags) notice(row dataset.Row) {
	f.human = f.human || row.Human
	f.gaps.Inspect(row.File) // which may lie in a folder that was named
	if !row.Human && row.Text != "" && row.Title != "" {
		return // nothing is missing, so no column can have been overlooked
	}
	for _, name := range row.Unused {
		if len(f.unused) < 20 && !slices.Contains(f.unused, name) {
			f.unused = append(f.unused, name)
		}
	}
}

// remarks returns what a summary must say about the rows, once all are read.
func (f *inputFlags) remarks() (lines []string) {
	if f.human && f.opts.Need == nil {
		lines = append(lines, `With no candidate column, the titles themselves were judged, as the model "human".`)
	}
	if len(f.unused) > 0 && f.opts.Need == nil {
		lines = append(lines, "Columns not used: "+strings.Join(f.unused, ", ")+". Give one a role with --column.")
	}
	if len(f.leftOut) > 0 {
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(f.leftOut)) {
			kinds = append(kinds, count(f.leftOut[kind], kind))
		}
		lines = append(lines, "Left out, as they are not stories: "+strings.Join(kinds, ", ")+".")
	}
	if f.skipped > 0 {
		lines = append(lines, "Skipped "+count(f.skipped, "bad row")+".")
	}
	for _, path := range f.gaps.Unfinished {
		lines = append(lines, path+" is unfinished: its failed rows are not counted until generate has tried them again.")
	}
	return lines
}

// noteGaps tells a gate of the rows that it will not see, once all are read.
func (f *inputFlags) noteGaps(gaps *benchmark.Gaps) {
	gaps.Skipped, gaps.Unfinished = f.skipped, f.gaps.Unfinished
}
