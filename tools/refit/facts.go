package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"gattina/internal/facts"
	"gattina/internal/model"
	"gattina/internal/pair"
	"gattina/internal/pool"
)

var factsFolder = filepath.Join("internal", "facts", "fitted")

// writeWords fits the model of words, which both profiles share. It needs the compact profile's encoder, for the words' meanings.
func (p *profile) writeWords(ctx context.Context) error {
	if p.encoder == nil {
		return nil
	}
	f := p.data.forFacts(fitPart)
	vocabulary, err := fitVocabulary(ctx, f.vocabularyTexts(), p.encoder)
	if err != nil {
		return err
	}
	words, err := f.fitWords(ctx, vocabulary)
	if err != nil {
		return err
	}
	file, err := words.Encode()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(factsFolder, "words.bin"), file, 0o644)
}

// writeFacts fits a profile's last stage, on the model of words and the adapter that this program was built with.
func (p *profile) writeFacts(ctx context.Context) error {
	var second facts.Second
	if encoder, ok := model.Of(p.encoder); ok {
		read, release, err := facts.Adapted(encoder, facts.CompactAdapter)
		if err != nil {
			return err
		}
		defer release()
		second = rememberReadings(read)
	}
	reader, err := facts.NewReader(second, pool.New(0))
	if err != nil {
		return err
	}
	stack, err := p.data.forFacts(validPart).fitStack(ctx, reader)
	if err != nil {
		return err
	}
	file, err := json.Marshal(stack)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(factsFolder, p.name+".json"), append(file, '\n'), 0o644)
}

var readingsFolder = flag.String("readings", "", "a folder that keeps the adapter's readings of facts between runs")

// rememberReadings keeps each call's result in a file that is named after the adapter and the claims.
func rememberReadings(read facts.Second) facts.Second {
	if *readingsFolder == "" {
		return read
	}
	return func(ctx context.Context, claims []facts.Claim, evidence [][]pair.Span) (readings []pair.Reading, err error) {
		name := sha256.New()
		name.Write(facts.CompactAdapter)
		for _, c := range claims {
			fmt.Fprintln(name, c.Headline, c.Article)
		}
		path := filepath.Join(*readingsFolder, fmt.Sprintf("%.8x.json", name.Sum(nil)))
		file, err := os.ReadFile(path)
		if err == nil && json.Unmarshal(file, &readings) == nil {
			return readings, nil
		}
		if readings, err = read(ctx, claims, evidence); err != nil {
			return nil, err
		}
		if file, err = json.Marshal(readings); err != nil {
			return nil, err
		}
		return readings, os.WriteFile(path, file, 0o644)
	}
}
