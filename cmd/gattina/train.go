package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/dataset"
	"gattina/train"
)

type trainFlags struct {
	headFlags
	folder, export string
	tune           bool
	epochs         int
}

func trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train ha|ns|facts FILE... --out FOLDER",
		Short: "Fit HA, NS or facts to your own archive",
		Long: `Train fits a small head on the profile's encoder, or on words alone with
--profile builtin. HA needs articles with their titles. NS needs human titles and
generated candidates, as in a run file. A fifth of the articles is kept out, and
the head is measured on it. The folder then loads with --ha or --ns.

With --tune it also fine-tunes the encoder, as the GATTINA paper does. A run that
is stopped resumes when you give the same command again.

Train facts always fine-tunes. Each row needs a text, a candidate and a label,
which is faithful or unfaithful, and may give the wrong words as span. The folder
then loads with --facts.`,
		Example: `  gattina train ha archive.jsonl --out my-ha
  gattina train ns archive.jsonl run.jsonl --out my-ns
  gattina train ns archive.jsonl run.jsonl --tune --out my-ns
  gattina train facts labelled.jsonl --out my-facts
  gattina train ha examples/news.jsonl --profile builtin --export triplets.jsonl`,
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.folder, "out", "", "write the head into this `folder`")
	cmd.Flags().StringVar(&f.export, "export", "", "write the paper's data set to this .jsonl `file`, to fine-tune elsewhere")
	cmd.Flags().BoolVar(&f.tune, "tune", false, "also fine-tune the encoder; slower, and resumes if it is stopped")
	cmd.Flags().IntVar(&f.epochs, "epochs", 3, "how many times fine-tuning reads the data")
	choiceFlag(cmd, &f.out.format, "format", "how to print the measures", "table", "jsonl", "csv")
	f.add(cmd)
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.Flags().MarkHidden("ha")
	_ = cmd.Flags().MarkHidden("ns")
	_ = cmd.Flags().MarkHidden("facts")
	return cmd
}

func (f *trainFlags) run(cmd *cobra.Command, args []string) error {
	ofFacts := len(args) > 0 && strings.EqualFold(args[0], "facts")
	f.tune = f.tune || ofFacts
	if err := f.check(cmd); err != nil {
		return err
	}
	if ofFacts {
		return f.trainFacts(cmd, args[1:])
	}
	all, err := f.read(cmd, args)
	if err != nil {
		return err
	}
	if f.folder != "" {
		if err := train.CheckFolder(f.folder, all.task); err != nil {
			return err
		}
	}
	training, test := all, all
	training.articles, test.articles = train.Split(all.articles)
	training.titles, test.titles = train.Split(all.titles)
	if f.export != "" {
		if err := f.writeSets(cmd, args[1:], training, test); err != nil || f.folder == "" {
			return err
		}
	}
	if err := f.fit(cmd, training); err != nil {
		return err
	}
	set, err := f.buildSet(cmd, test)
	if err != nil && !errors.Is(err, train.ErrTooLittle) {
		return err
	}
	if all.task == gattina.HA {
		f.models.opts.HA = f.folder
	} else {
		f.models.opts.NS = f.folder
	}
	return f.report(cmd, all.task, err == nil, func(out *output) error { return f.measure(cmd, set, out) })
}

// report says what was written and, if the fifth that was kept out is large enough, how it does there.
func (f *trainFlags) report(cmd *cobra.Command, task gattina.Metric, measurable bool, measure func(*output) error) error {
	out, err := f.out.open(cmd, nil)
	if err != nil {
		return err
	}
	defer out.discard()
	out.say(fmt.Sprintf("Wrote %s, which loads with --%s.", f.folder, task))
	if !measurable {
		out.say("The fifth that was kept out is too small to measure it on.")
		return nil
	}
	out.say("On the fifth of the articles that was kept out:", "")
	return measure(out)
}

// afterSplit explains why the data is less than the user gave.
func afterSplit(err error) error {
	if errors.Is(err, train.ErrTooLittle) {
		return fmt.Errorf("%w, after a fifth is kept out for testing", err)
	}
	return err
}

// check finds what is wrong with the flags before the long work.
func (f *trainFlags) check(cmd *cobra.Command) error {
	switch {
	case f.models.opts.HA != "" || f.models.opts.NS != "" || f.models.opts.Facts != "":
		return errors.New("train starts from an encoder, not from --ha, --ns or --facts; name one with --sbert")
	case f.folder == "" && f.export == "":
		return errors.New("name a folder for the head with --out, as in --out my-head")
	case f.epochs < 1:
		return errors.New("--epochs must be at least 1")
	case !f.tune && cmd.Flags().Changed("epochs"):
		return errors.New("--epochs applies to fine-tuning; add --tune")
	}
	return nil
}

func (f *trainFlags) fit(cmd *cobra.Command, d headData) (err error) {
	if d.task == gattina.NS {
		if d.titles, err = train.Labelled(d.titles, f.seed); err != nil {
			return err
		}
	}
	return f.withEncoder(cmd, func(opts train.Options) (err error) {
		fitHA, fitNS := train.FitHA, train.FitNS
		if f.tune {
			fitHA, fitNS = train.TuneHA, train.TuneNS
			opts.Epochs, opts.Checkpoint = f.epochs, filepath.Join(f.folder, train.CheckpointName)
		}
		var fitted *train.Head
		if d.task == gattina.HA {
			fitted, err = fitHA(cmd.Context(), d.articles, opts)
		} else {
			fitted, err = fitNS(cmd.Context(), d.titles, opts)
		}
		if err != nil {
			return afterSplit(err)
		}
		return fitted.Save(f.folder)
	})
}

// writeSets builds each side's data set apart, so that no article is on both.
func (f *trainFlags) writeSets(cmd *cobra.Command, inputs []string, training, test headData) error {
	file, err := dataset.Create(f.export, inputs, binaryFormats...)
	if err != nil {
		return err
	}
	defer file.Discard()
	for i, d := range []headData{training, test} {
		split := []string{"train", "test"}[i]
		set, err := f.buildSet(cmd, d)
		if err != nil && (split == "train" || !errors.Is(err, train.ErrTooLittle)) {
			return err
		}
		for _, row := range set.rows() {
			if err := file.Write(row.With(dataset.Field{Name: "split", Value: split})); err != nil {
				return err
			}
		}
	}
	return file.Close()
}

func (s headSet) rows() (rows []dataset.Fields) {
	for _, t := range s.triplets {
		rows = append(rows, dataset.Fields{{Name: "anchor", Value: t.Anchor}, {Name: "positive", Value: t.Positive}, {Name: "negative", Value: t.Negative}})
	}
	for _, t := range s.titles {
		label := 0
		if t.Generated {
			label = 1
		}
		rows = append(rows, dataset.Fields{{Name: "headline", Value: t.Text}, {Name: "label", Value: label}})
	}
	return rows
}
