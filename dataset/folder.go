package dataset

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// otherFile is the kind of what a folder holds besides rows.
const otherFile = "other file"

var (
	// rowExtensions promise rows, so a fault in such a file is an error in a folder too.
	rowExtensions = []string{
		".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".xlsx",
		".rss", ".atom", ".rdf", ".wxr", ".html", ".htm", ".xhtml", ".mhtml", ".mht",
	}
	// vagueExtensions are those of files that are read only if they start as one of our formats.
	vagueExtensions = []string{"", ".xml", ".txt", ".php", ".asp", ".aspx", ".shtml"}
)

// A source is a file to read.
type source struct {
	path string
	// found says that the file is in a folder, and was not named by the user.
	found bool
}

// extensionOf returns the lower-case extension before any ".gz", and before the query that wget leaves in a name.
func extensionOf(path string) string {
	extension, _, _ := strings.Cut(filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")), "?")
	return extension
}

// expand replaces each folder among paths by the files in it, at any depth and in the order of their names.
func expand(paths []string, opts Options) (sources []source, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
			sources = append(sources, source{path: root})
			continue
		}
		// The separator makes WalkDir follow a root that is a link.
		err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil, filepath.Clean(path) == filepath.Clean(root):
				return err
			case !entry.IsDir() && mayHoldRows(path, opts.Formats):
				sources = append(sources, source{path, true})
			case !entry.IsDir():
				opts.leaveOut(otherFile)
			case isHiddenName(path) || belongsToPage(path):
				opts.leaveOut("other folder")
				return filepath.SkipDir
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func mayHoldRows(path string, formats []Format) bool {
	extension := extensionOf(path)
	known := slices.Contains(rowExtensions, extension) || slices.Contains(vagueExtensions, extension) ||
		slices.ContainsFunc(formats, func(f Format) bool { return "."+f.Name == extension })
	info, err := os.Stat(path)
	return known && !isHiddenName(path) && (err != nil || info.Mode().IsRegular())
}

// isHiddenName also knows the lock that Excel puts beside an open workbook.
func isHiddenName(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
}

// belongsToPage reports whether a browser made the folder for the images, scripts and frames of a saved page.
func belongsToPage(folder string) bool {
	for _, suffix := range []string{"_files", "_file"} { // in English and in Italian
		if page, ok := strings.CutSuffix(folder, suffix); ok {
			return slices.ContainsFunc([]string{".html", ".htm"}, func(extension string) bool {
				_, err := os.Stat(page + extension)
				return !errors.Is(err, fs.ErrNotExist)
			})
		}
	}
	return false
}
