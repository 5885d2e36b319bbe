package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"gattina/internal/facts"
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
	model, err := f.fitWords(ctx, vocabulary)
	if err != nil {
		return err
	}
	file, err := model.Encode()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(factsFolder, "words.bin"), file, 0o644)
}

// writeFacts fits a profile's last stage, on the model of words and the adapter that this program was built with.
func (p *profile) writeFacts(ctx context.Context) error {
	reader, err := facts.NewReader(nil, pool.New(0))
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
