package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gattina"
	"gattina/llm"
)

// readerFlags let an LLM read the articles.
type readerFlags struct {
	model string
	// writer is set beforehand by a command that has an LLM write headlines. The reader then shares its server.
	writer *llmFlags
	own    llmFlags
}

// add adds --reader and the server's flags, and has opts filled in before the command runs.
func (f *readerFlags) add(cmd *cobra.Command, opts *gattina.Options) {
	cmd.Flags().StringVar(&f.model, "reader", "", "an LLM to read the facts: the server's `name` for the model")
	cmd.Flags().StringVar(&opts.ReaderOptions.Cache, "reader-cache", "", "`folder` for the reader's replies (default: in your cache folder)")
	_ = cmd.MarkFlagDirname("reader-cache")
	if f.writer == nil {
		f.own.addServer(cmd, 0)
	}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return f.connect(cmd, opts) }
}

func (f *readerFlags) connect(cmd *cobra.Command, opts *gattina.Options) error {
	given := cmd.Flags().Changed
	switch {
	case f.model == "" && (given("reader") || given("reader-cache") || f.writer == nil && given("base-url")):
		return errors.New("name the LLM that reads the articles with --reader")
	case f.model == "":
		return nil
	case !given("base-url"):
		return errors.New("--reader needs its server's address in --base-url, such as http://localhost:11434")
	}
	server := f.own.options(cmd)
	if f.writer != nil {
		// A writer is asked for variety, and a reader for its best answer.
		server = f.writer.options(cmd)
		server.Temperature, server.Seed, server.System = 0, 0, ""
		server.Chosen["temperature"], server.Chosen["seed"] = false, false
	}
	server.Model = f.model
	client, err := llm.New(server)
	if err != nil {
		return fmt.Errorf("--reader: %w", err)
	}
	opts.Reader, opts.ReaderOptions.Concurrency = client, server.Concurrency
	return nil
}
