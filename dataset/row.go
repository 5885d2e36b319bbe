// Package dataset reads and writes files of articles and headlines.
//
// [Read] streams JSON, tables, feeds, WordPress exports and replies, saved pages
// and folders of them. It finds the columns by name, and carries those that it
// does not know, so that a [Writer] can give each row back with more beside it.
// The packages parquet and xlsx, below this one, add those formats for the
// programs that want them.
package dataset

import (
	"fmt"
	"strconv"

	"gattina/internal/text"
)

// Version is the value of the format column in the files that we write. Read refuses a higher one.
const Version = 1

// stampColumns mark a row as one that we wrote. What follows them is not the user's input.
var stampColumns = []string{"format", "article_key"}

// Stamped reports whether the fields are those of a row that we wrote.
func (f Fields) Stamped() bool { return f.version() > 0 }

// version returns the format of a row that we wrote, or 0: users have columns called "format" too.
func (f Fields) version() int {
	if !f.Has("article_key") {
		return 0
	}
	version, _ := strconv.ParseFloat(f.Text("format"), 32) // pandas may have made it 1.0
	return int(version)
}

// HumanModel is the model name under which a file's own titles are judged.
const HumanModel = "human"

// A Row is one row of a file.
type Row struct {
	// ID defaults to the row's number in its file, and Model to the file's name.
	ID, Model, Source string
	// Text is the article, Title its human headline and Candidate the headline under test, all as given.
	Text, Title, Candidate string
	// Error is not empty in a failed row, which has no headline to judge.
	Error string
	// Human is set in the rows of a file with no candidates, whose titles are judged instead.
	Human bool
	// Author is who wrote the story, if the file says.
	Author string
	// Extras are the texts that are published beside the headline, in the order of their columns. None is blank.
	Extras []Extra
	// SummaryOnly says that Text is a feed's summary, and not the whole story.
	SummaryOnly bool

	// Fields holds every column in order, those with a role under the role's name.
	Fields Fields
	// Unused names the columns that have no role, but for url, which an audit links to. Rows share it.
	Unused []string
	// File and Line say where the row starts.
	File string
	Line int
}

// An Extra is a kicker, a standfirst, an SEO title or the text of a push notification.
type Extra struct {
	Role Role
	// Column is its name in the row's Fields.
	Column string
	Text   string
}

// Headline returns the headline under test.
func (r Row) Headline() string {
	if r.Human {
		return r.Title
	}
	return r.Candidate
}

// Reference returns the headline to compare with. A title is never its own reference.
func (r Row) Reference() string {
	if r.Human {
		return ""
	}
	return r.Title
}

// Failed reports whether the row records a failure to generate a headline.
func (r Row) Failed() bool { return r.Error != "" }

// Key identifies the row's article, whatever its id, file or candidate. Keys are stored in files.
func (r Row) Key() string { return text.ArticleKey(r.Text, r.Title) }

// PairKey is like Key, but also the same for an article that was retyped with other quotes, dashes or spaces.
func (r Row) PairKey() string { return text.PairKey(r.Text, r.Title) }

// Where returns the row's place as "file:line", for messages.
func (r Row) Where() string { return where(r.File, r.Line) }

func where(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// Input returns Fields with the changes made to the Row's other members, such as a new Candidate.
func (r Row) Input() Fields {
	var changed Fields
	for _, role := range roles {
		if value := *r.member(role); value != r.Fields.Text(string(role)) {
			changed = append(changed, Field{string(role), value})
		}
	}
	judged := string(Candidate)
	if r.Human {
		judged = string(Title)
	}
	if !r.Failed() && r.Headline() == "" && !r.Fields.Has(judged) { // so that the row reads back alone
		changed = append(changed, Field{judged, ""})
	}
	return r.Fields.With(changed...)
}

func (r *Row) member(role Role) *string {
	switch role {
	case ID:
		return &r.ID
	case Model:
		return &r.Model
	case Source:
		return &r.Source
	case Text:
		return &r.Text
	case Title:
		return &r.Title
	case Candidate:
		return &r.Candidate
	default:
		return &r.Error
	}
}
