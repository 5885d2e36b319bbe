package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gattina/dataset"
	"gattina/llm"
	"gattina/prompt"
)

// llmFlags say which LLM to ask, and with what prompt.
type llmFlags struct {
	opts                    llm.Options
	extra, template, titles string
	examples                int
}

// add adds the flags for an LLM that writes headlines.
func (f *llmFlags) add(cmd *cobra.Command, temperature float64) {
	flags := cmd.Flags()
	flags.StringVar(&f.opts.Model, "model", "", "the server's `name` for the model")
	f.addServer(cmd, temperature)
	flags.Lookup("seed").Usage = "seed of the example titles and of the server"
	flags.Var(once(&f.opts.System), "system", "`text` of a system message")
	flags.Var(once(&f.template), "template", "`file` with your own prompt, holding {article} and maybe {titles}")
	flags.Var(once(&f.titles), "titles", "`file` with your own example titles, one a line")
	flags.Var(funcFlag{parse: f.setExamples}, "examples", "`number` of example titles in each prompt (default 7)")
}

// addServer adds the flags that any use of an LLM has.
func (f *llmFlags) addServer(cmd *cobra.Command, temperature float64) {
	flags := cmd.Flags()
	flags.StringVar(&f.opts.BaseURL, "base-url", "", "the server's `URL`, such as http://localhost:11434")
	choiceFlag(cmd, &f.opts.API, "api", "what the server speaks", llm.OpenAI, llm.Ollama)
	flags.StringVar(&f.opts.KeyEnv, "api-key-env", "", "the `variable` that holds the key (default GATTINA_API_KEY)")
	if flags.Lookup("seed") == nil { // A command may have a seed for its own draws.
		flags.Int64Var(&f.opts.Seed, "seed", 0, "seed of the server")
	}
	flags.Float64Var(&f.opts.Temperature, "temperature", temperature, "sampling temperature")
	flags.IntVar(&f.opts.MaxTokens, "max-tokens", llm.DefaultMaxTokens, "the longest reply, thinking included")
	flags.Var(once(&f.extra), "extra", "`JSON` to merge into each request, such as {\"think\":false}")
	flags.IntVar(&f.opts.Concurrency, "concurrency", 4, "requests in flight")
	flags.DurationVar(&f.opts.Timeout, "timeout", 5*time.Minute, "time allowed for one attempt")
	flags.IntVar(&f.opts.Attempts, "attempts", 5, "attempts at a request whose failure may pass")
}

// setExamples refuses 0, which package prompt would take for the default.
func (f *llmFlags) setExamples(value string) (err error) {
	if f.examples, err = strconv.Atoi(value); err != nil || f.examples < 1 {
		return errors.New("give 1 or more; for a prompt with no examples, give a --template without {titles}")
	}
	return nil
}

func (f *llmFlags) client(cmd *cobra.Command) (*llm.Client, error) {
	if f.opts.Model == "" || f.opts.BaseURL == "" {
		return nil, fmt.Errorf("name the LLM with --model and --base-url; see %s --help", cmd.CommandPath())
	}
	if err := checkTyped(f.opts.System, f.extra); err != nil {
		return nil, err
	}
	return llm.New(f.options(cmd))
}

func (f *llmFlags) options(cmd *cobra.Command) llm.Options {
	opts, given := f.opts, cmd.Flags().Changed
	opts.Extra = []byte(f.extra)
	opts.Chosen = map[string]bool{"temperature": given("temperature"), "seed": given("seed"), "max_tokens": given("max-tokens")}
	return opts
}

func (f *llmFlags) prompts(encoding string) (*prompt.Builder, error) {
	template, err := readPromptPart("--template", f.template, encoding)
	if err != nil {
		return nil, err
	}
	titles, err := readPromptPart("--titles", f.titles, encoding)
	if err != nil {
		return nil, err
	}
	opts := prompt.Options{Template: template, Examples: f.examples}
	for title := range strings.Lines(titles) {
		if strings.TrimSpace(title) != "" {
			opts.Titles = append(opts.Titles, title)
		}
	}
	return prompt.New(opts)
}

// readPromptPart gives the same text whatever editor saved the file, since a run resumes only under the same prompt.
func readPromptPart(flag, path, encoding string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%s takes a file: %w", flag, err)
	}
	defer file.Close()
	part, err := dataset.ReadText(file, encoding)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if part = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(part)); part == "" {
		return "", fmt.Errorf("%s: the file for %s is empty", path, flag)
	}
	return part, nil
}
