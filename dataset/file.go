package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gattina/internal/text"
)

// lookAhead is how many rows may be read to learn a file's columns, since JSON rows can leave some out.
const lookAhead = 1000

// A file turns the records of one file into rows.
type file struct {
	opts        Options
	name, model string
	alone       bool // no other file is read with it

	layout *layout       // of the latest record
	known  map[Role]bool // the roles that have a column in the first rows
	titled bool          // some row has a title column, so "headline" is the candidate
	count  int           // rows so far, bad ones too
}

func (f *file) read(src source, emit func(Row) error) error {
	in, err := open(src, f.opts)
	if errors.Is(err, errOtherFile) {
		f.opts.leaveOut(otherFile)
		return nil
	} else if err != nil {
		return f.at(0, err)
	}
	defer in.close()

	f.known = map[Role]bool{}
	var first []Record
	size, settled := 0, false
	settle := func() error {
		settled = true
		if err := f.checkColumns(first); err != nil {
			return err
		}
		for _, record := range first {
			if err := f.emit(record, emit); err != nil {
				return err
			}
		}
		return nil
	}
	for record, err := range in.records {
		switch record = fromREST(record, f.opts.Columns); {
		case record.leftOut != "":
			f.opts.leaveOut(record.leftOut)
			in.stories = true
		case err != nil:
			if !settled {
				if err := settle(); err != nil {
					return err
				}
			}
			return f.at(record.Line, err)
		case settled:
			err = f.emit(record, emit)
		case record.Bad != nil && (len(first) == 0 || f.opts.Skip == nil):
			if len(first) > 0 {
				first = append(first, record)
				return settle()
			}
			err = f.emit(record, emit)
		default:
			first, size = append(first, record), size+record.Fields.Size()
			if record.Bad == nil {
				err = f.learn(record)
			}
			// A pipe may be waiting for our answer before it sends more.
			enough := in.live || record.story || len(first) == lookAhead || size > MaxRow || f.known[Text] && f.known[Title] && f.known[Candidate]
			if err == nil && enough {
				err = settle()
			}
		}
		if err != nil {
			return err
		}
	}
	switch {
	case f.count+len(first) == 0 && !in.stories:
		return f.at(0, errNoRows)
	case !settled:
		return settle()
	}
	return nil
}

func (f *file) at(line int, err error) error { return fmt.Errorf("%s: %w", where(f.name, line), err) }

// learn notes which roles a record has.
func (f *file) learn(record Record) error {
	if err := f.layOut(record); err != nil {
		return err
	}
	for role := range f.layout.places {
		f.known[role] = true
	}
	return nil
}

// layOut makes f.layout that of record.
func (f *file) layOut(record Record) error {
	version := record.Fields.version()
	if version > Version {
		return f.at(record.Line, fmt.Errorf("the row has format %d, and this gattina reads up to format %d; upgrade it", version, Version))
	}
	if f.layout.fits(record.Fields, version > 0) {
		return nil
	}
	l, err := newLayout(record.Fields, f.opts.Columns, version > 0, f.titled)
	if err != nil {
		return f.at(record.Line, err)
	}
	f.layout = l
	f.titled = f.titled || l.has(Title) && fold(l.names[l.places[Title].column]) != "headline"
	return nil
}

// checkColumns refuses a file whose first records lack a column that is needed or was asked for.
func (f *file) checkColumns(first []Record) error {
	if len(first) == 0 {
		return nil
	}
	line, names := first[0].Line, first[0].Fields.names()
	for _, role := range slices.Sorted(maps.Keys(f.opts.Columns)) {
		name := f.opts.Columns[role]
		if !slices.Contains(roles, role) && !slices.Contains(extraRoles, role) {
			return unknownRole(string(role))
		}
		present := slices.ContainsFunc(first, func(r Record) bool {
			return locateAll(foldAll(r.Fields.names()), role, name) != nil
		})
		// Among several files, the option is meant for those that are not ours.
		if name != "" && !present && (f.alone || !f.layout.ours) {
			return f.at(line, fmt.Errorf("no column %q for --column %s (%s)", name, role, found(names)))
		}
	}
	for _, role := range f.opts.Need {
		if !f.known[role] {
			noun := strings.Replace(string(role), string(Text), "article", 1)
			return f.at(line, fmt.Errorf("no %s column (%s); name it with --column %s=NAME", noun, found(names), role))
		}
	}
	if f.opts.Need == nil && !f.known[Title] && !f.hasCandidates() {
		return f.at(line, fmt.Errorf("no headline column (%s); name it with --column candidate=NAME or --column title=NAME", found(names)))
	}
	if f.opts.NeedText && !f.known[Text] {
		return f.at(line, fmt.Errorf("no article column (of unused columns, %s); name it with --column text=NAME, or give --style-only", found(f.layout.unused)))
	}
	return nil
}

func foldAll(names []string) []string {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = fold(name)
	}
	return folded
}

func (f *file) hasCandidates() bool { return f.known[Candidate] || f.known[Error] }

// emit passes on the record as a row, or reports it as bad.
func (f *file) emit(record Record, emit func(Row) error) error {
	f.count++
	bad := record.Bad
	if bad == nil {
		if err := f.layOut(record); err != nil {
			return err
		}
		var row Row
		if row, bad = f.row(record); bad == nil {
			if err := f.label(&row); err != nil {
				return f.at(record.Line, err)
			}
			return emit(f.clean(row))
		}
	}
	if f.opts.Skip == nil {
		return f.at(record.Line, bad)
	}
	f.opts.Skip(f.at(record.Line, bad))
	return nil
}

// row fills a Row's members from the columns that have a role.
func (f *file) row(record Record) (Row, error) {
	l := f.layout
	row := Row{File: f.name, Line: record.Line, Fields: slices.Clone(record.Fields), Unused: l.unused}
	if record.story { // we chose its columns, so none was overlooked
		row.Unused = nil
	}
	if row.Fields.Size() > MaxRow {
		return row, ErrRowTooLong
	}
	for i := range row.Fields {
		row.Fields[i].Name = l.renamed[i]
	}
	for _, role := range roles {
		p, ok := l.places[role]
		if !ok {
			continue
		}
		value, err := p.follow(record.Fields)
		if err != nil {
			return row, err
		}
		if isNested(value) && (role == Text || role == Title || role == Candidate) {
			if strings.HasPrefix(asText(value), `{"0":`) {
				return row, errors.New(`the JSON holds columns, not rows; in pandas, save it with orient="records"`)
			}
			name := strings.Join(append([]string{l.names[p.column]}, p.path...), ".")
			return row, fmt.Errorf("%q holds a list or an object, not text; name a part of it, as in --column %s=%s.0", name, role, name)
		}
		*row.member(role) = asText(value)
		if l.renamed[p.column] != string(role) {
			row.Fields = append(row.Fields, Field{string(role), value})
		}
	}
	if !l.has(Text) && !l.has(Title) && !l.has(Candidate) && !l.has(Error) && !l.has(ID) && f.opts.Need == nil {
		return row, fmt.Errorf("the row has no article and no headline (%s)", found(l.names))
	}
	switch strings.ToLower(strings.TrimSpace(row.Error)) {
	case "", "false", "0", "na", "null": // how other programs write that there was none
		row.Error = ""
	}
	row.SummaryOnly = strings.EqualFold(record.Fields.Text(summaryOnly), "true")
	return row, cmp.Or(l.addExtras(&row, record.Fields), text.CheckLimits(row.Candidate, row.Text, row.Title))
}

// addExtras fills in a row's Extras and Author.
func (l *layout) addExtras(row *Row, fields Fields) error {
	for _, e := range l.extras {
		value, err := e.follow(fields)
		if err != nil {
			return err
		}
		if l.renamed[e.column] != e.name {
			row.Fields = append(row.Fields, Field{e.name, value})
		}
		s := asText(value)
		switch {
		case strings.TrimSpace(s) == "", e.role != Author && isSetting(value):
		case e.role == Author:
			row.Author = cmp.Or(row.Author, strings.TrimSpace(s))
		case len(s) > text.MaxHeadline:
			return fmt.Errorf("the column %.40q has %d bytes, over the limit of 64 KiB", e.name, len(s))
		default:
			row.Extras = append(row.Extras, Extra{e.role, e.name, s})
		}
	}
	return nil
}

// isSetting reports whether a value is no text to publish, as when "push" says whether to send one.
func isSetting(value any) bool {
	s, isText := value.(string)
	return !isText || slices.Contains([]string{"true", "false", "vero", "falso", "sì", "si", "yes", "no", "0", "1", "na"}, fold(s))
}

// label decides whose headline the row holds, and fills in its id and model.
func (f *file) label(row *Row) error {
	l := f.layout
	row.Model, row.Source = strings.TrimSpace(row.Model), strings.TrimSpace(row.Source)
	if row.ID == "" {
		row.ID = strconv.Itoa(f.count)
	}
	switch {
	case l.ours && row.Model == HumanModel: // our output may join files of both kinds
		row.Human = row.Candidate == "" && !row.Failed() && (row.Fields.Text("judged") != "" || !l.has(Candidate))
	case l.has(Candidate) || l.has(Error):
		if !f.hasCandidates() && !l.ours {
			return errors.New("the row has a candidate or an error, but the first rows had no such column and were read as human titles; give every row a candidate, null if need be")
		}
	case !f.hasCandidates():
		if row.Model != "" && !strings.EqualFold(row.Model, HumanModel) && f.opts.Need == nil {
			return fmt.Errorf("the model is %.40q, but there is no candidate column (%s); name it with --column candidate=NAME", row.Model, found(l.names))
		}
		row.Human, row.Model = true, HumanModel
	}
	if row.Model == "" {
		row.Model = f.model
	}
	return nil
}

func (f *file) clean(row Row) Row {
	if f.opts.Clean == nil || row.Candidate == "" || row.Failed() {
		return row
	}
	cleaned, err := f.opts.Clean(row.Candidate)
	if err != nil {
		row.Error = err.Error()
	}
	if cleaned != row.Candidate {
		row.Fields = row.Fields.With(Field{"raw_candidate", row.Candidate})
		row.Candidate = cleaned
	}
	return row
}
