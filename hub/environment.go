package hub

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// environment holds the settings of huggingface_hub's constants.py that we share.
type environment struct {
	cache                  string // empty when there is no home
	endpoint               string
	token                  string
	offline, withholdToken bool
	patience               time.Duration
}

func readEnvironment() environment {
	userHome, _ := os.UserHomeDir()
	path := func(variable string) string {
		value := os.ExpandEnv(os.Getenv(variable))
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			return under(userHome, rest)
		}
		return value
	}
	home := cmp.Or(path("HF_HOME"), under(path("XDG_CACHE_HOME"), "huggingface"), under(userHome, ".cache/huggingface"))
	savedToken, _ := os.ReadFile(cmp.Or(path("HF_TOKEN_PATH"), under(home, "token")))
	offline := cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE"))
	patience, _ := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s")
	return environment{
		cache:         cmp.Or(path("HF_HUB_CACHE"), path("HUGGINGFACE_HUB_CACHE"), under(home, "hub")),
		endpoint:      cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"),
		token:         strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"), string(savedToken))),
		offline:       isOn(offline),
		withholdToken: isOn(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
		patience:      cmp.Or(max(patience, 0), 30*time.Second),
	}
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

// under joins a path to a folder, unless there is no such folder.
func under(folder, path string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, path)
}
