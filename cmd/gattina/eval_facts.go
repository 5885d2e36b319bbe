package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/benchmark/report"
	"gattina/dataset"
	"gattina/train"
)

// readClaims reads the labelled headlines that train facts and eval facts take.
func (f *headFlags) readClaims(cmd *cobra.Command, files []string) ([]train.Claim, error) {
	f.in.opts.Need = []dataset.Role{dataset.Text}
	claims, err := train.ReadClaims(f.in.rows(cmd, files))
	if f.in.skipped > 0 {
		warn(cmd, "skipped %s", count(f.in.skipped, "bad row"))
	}
	return claims, err
}

func (f *headFlags) evalFacts(cmd *cobra.Command, files []string) error {
	claims, err := f.readClaims(cmd, files)
	if err != nil {
		return err
	}
	out, err := f.out.open(cmd, files)
	if err != nil {
		return err
	}
	defer out.discard()
	return f.measureFacts(cmd, claims, out)
}

func (f *headFlags) measureFacts(cmd *cobra.Command, claims []train.Claim, out *output) error {
	f.models.opts.Metrics = []gattina.Metric{gattina.Facts}
	judge, err := f.models.open(cmd)
	if err != nil {
		return err
	}
	defer judge.Close()
	opts, finish := f.options(cmd)
	r, err := train.EvalFacts(cmd.Context(), judge, claims, opts)
	if finish(); err != nil {
		return err
	}
	figures := []figure{
		{"headlines", len(claims)}, {"failed", r.Failed}, {"ROC AUC", r.AUC}, {"calibration error", r.CalibrationError},
		{"caught", r.Caught}, {"alarms", r.Alarms}, {"caught as fact", r.FactCaught}, {"alarms as fact", r.FactAlarms},
	}
	if r.SpanOverlap.N > 0 {
		figures = append(figures, figure{"span overlap", r.SpanOverlap})
	}
	if len(r.Kinds) > 0 {
		figures = append(figures, figure{"kinds", r.Kinds})
	}
	if err := printFigures(out, gattina.Facts, figures, judge.Signature()); err != nil || r.Failed == 0 {
		return err
	}
	return fmt.Errorf("the figures leave out %s that the reader could not judge", count(r.Failed, "headline"))
}

// kindFigures returns the figures by kind of error, as a table and as the column of a row.
func kindFigures(kinds []train.KindReport) (report.Table, dataset.Field) {
	t := report.Table{Header: []string{"kind of error", "n", "ROC AUC", "caught", "as fact"}, Labels: 1}
	var fields dataset.Fields
	for _, k := range kinds {
		t.Add(report.Cells(k.Kind, fmt.Sprint(k.Caught.N), fmt.Sprintf("%.3f", k.AUC), fmt.Sprintf("%.3f", k.Caught.Mean), fmt.Sprintf("%.3f", k.FactCaught.Mean)))
		fields = append(fields, dataset.Field{Name: k.Kind, Value: dataset.Fields{
			{Name: "n", Value: k.Caught.N}, {Name: "roc_auc", Value: k.AUC},
			{Name: "caught", Value: k.Caught.Mean}, {Name: "caught_as_fact", Value: k.FactCaught.Mean},
		}})
	}
	return t, dataset.Field{Name: "kinds", Value: fields}
}
