package dataset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gattina/internal/text"
)

// A Role is what a column holds. Its value is the column's name in our output.
type Role string

// The roles, one for each text member of a [Row].
const (
	ID        Role = "id"
	Model     Role = "model"
	Source    Role = "source"
	Text      Role = "text"
	Title     Role = "title"
	Candidate Role = "candidate"
	Error     Role = "error"
)

// The roles of [Row.Extras] and [Row.Author]. Several columns may have one, and they keep their own names.
const (
	Kicker     Role = "kicker"
	Standfirst Role = "standfirst"
	SEOTitle   Role = "seo_title"
	Push       Role = "push"
	Author     Role = "author"
)

var (
	roles      = []Role{ID, Model, Source, Text, Title, Candidate, Error}
	extraRoles = []Role{Kicker, Standfirst, SEOTitle, Push, Author}
)

// summaryOnly is the column that keeps [Row.SummaryOnly].
const summaryOnly = "summary_only"

// ParseRole returns the role that a column of this name has, such as Text for "testo".
func ParseRole(name string) (Role, error) {
	if role := knownRole(fold(name)); role != "" {
		return role, nil
	}
	return "", unknownRole(name)
}

func unknownRole(name string) error {
	return fmt.Errorf("unknown role %q; the roles are %v", name, slices.Concat(roles, extraRoles))
}

// knownRole returns the role that a folded column name can have, or "".
func knownRole(name string) Role { return cmp.Or(usualRole(name), spareRole(name), extraRole(name)) }

// spareRole is for the names that hold the article only where no column has one of its usual names.
func spareRole(name string) Role {
	if name == "content" || name == "contenuto" || name == "corpo" {
		return Text
	}
	return ""
}

// extraRole ignores a final number, which tells repeated columns apart: "push_2", or "push.1" from pandas.
func extraRole(name string) Role {
	switch name = strings.TrimRight(name, "0123456789_. "); name {
	case "kicker", "occhiello":
		return Kicker
	case "standfirst", "sommario", "catenaccio", "sottotitolo", "subtitle", "excerpt":
		return Standfirst
	case "seo_title", "seo title":
		return SEOTitle
	case "push":
		return Push
	case "author", "autore", "firma":
		return Author
	}
	return ""
}

// usualRole returns the role of a folded column name, or "". That of "headline" depends on the file.
func usualRole(name string) Role {
	switch name {
	case "id", "model", "source", "text", "title", "candidate", "error":
		return Role(name)
	case "testo", "article", "articolo", "body":
		return Text
	case "titolo", "reference":
		return Title
	case "generated", "prediction":
		return Candidate
	case "fonte", "testata":
		return Source
	}
	return ""
}

func fold(name string) string { return strings.TrimSpace(text.Fold(name)) }

// A layout says what the columns of a row are.
type layout struct {
	names   []string // as in the file
	renamed []string // as in Row.Fields
	places  map[Role]place
	extras  []extraPlace
	unused  []string
	ours    bool // we wrote the row
}

// A place is a column and, within a nested value, the keys and indices to follow.
type place struct {
	column int
	path   []string
}

type extraPlace struct {
	place
	role   Role
	chosen bool   // by the user
	name   string // as in Row.Fields
}

func (l *layout) has(role Role) bool {
	_, ok := l.places[role]
	return ok
}

func (l *layout) fits(fields Fields, ours bool) bool {
	return l != nil && l.ours == ours &&
		slices.EqualFunc(l.names, fields, func(name string, f Field) bool { return name == f.Name })
}

// newLayout gives roles to the columns of fields. titled says that other rows of the file have a title.
func newLayout(fields Fields, chosen map[Role]string, ours, titled bool) (*layout, error) {
	l := &layout{places: map[Role]place{}, ours: ours}
	folded := make([]string, len(fields))
	for i, field := range fields {
		l.names, folded[i] = append(l.names, field.Name), fold(field.Name)
	}
	taken := map[int]bool{}
	byUser := map[Role]bool{}
	for _, role := range slices.Concat(roles, extraRoles) {
		names, ok := chosen[role]
		// In our own rows a chosen column has its role's name by now.
		byUser[role] = ok && (!ours || names == "")
		for _, p := range locateAll(folded, role, names) {
			byUser[role], taken[p.column] = true, taken[p.column] || p.path == nil
			if slices.Contains(roles, role) {
				l.places[role] = p
			} else {
				l.extras = append(l.extras, extraPlace{place: p, role: role, chosen: true})
			}
		}
	}
	headlineRole := func(name string) Role {
		switch {
		case name != "headline":
			return ""
		case titled || l.has(Title) && folded[l.places[Title].column] != name:
			return Candidate
		}
		return Title
	}
	for _, roleOf := range []func(string) Role{usualRole, headlineRole, spareRole} { // each takes the roles that are left
		byUser[Text] = byUser[Text] || l.has(Text)
		for i, name := range folded {
			role := roleOf(name)
			// In our own rows a spare name was not the article, and a chat's content is a list.
			unfit := spareRole(name) != "" && (ours || isNested(fields[i].Value))
			if role == "" || taken[i] || byUser[role] || unfit {
				continue
			}
			if l.has(role) {
				first := l.names[l.places[role].column]
				return nil, fmt.Errorf("columns %q and %q both hold the %s; choose one with --column %s=%s",
					first, l.names[i], role, role, strings.TrimSpace(first))
			}
			l.places[role] = place{column: i}
		}
	}
	for i, name := range folded {
		if role := extraRole(name); role != "" && !taken[i] && !byUser[role] {
			l.extras = append(l.extras, extraPlace{place: place{column: i}, role: role})
		}
	}
	l.rename(folded)
	return l, nil
}

// rename names the columns for our output. One that would be taken for a role
// or our stamp there gets the prefix "input_", and a repeated one a number.
func (l *layout) rename(folded []string) {
	l.renamed = make([]string, len(l.names))
	used := map[int]bool{}
	seen := map[string]int{}
	unique := func(name string) string {
		if seen[name]++; seen[name] > 1 {
			return fmt.Sprintf("%s_%d", name, seen[name])
		}
		return name
	}
	for _, role := range roles {
		if p, ok := l.places[role]; ok {
			used[p.column] = true
			if p.path == nil {
				l.renamed[p.column] = string(role)
			}
		}
	}
	for i := range l.extras {
		e := &l.extras[i]
		if used[e.column], e.name = true, l.names[e.column]; e.chosen {
			e.name = string(e.role)
		}
		if e.name = unique(e.name); e.path == nil && l.renamed[e.column] == "" {
			l.renamed[e.column] = e.name
		}
	}
	added := false // by us, from this column on
	for i, name := range l.names {
		if l.renamed[i] != "" {
			continue
		}
		stamp := slices.Contains(stampColumns, folded[i])
		if added = added || stamp && l.ours; !used[i] && !added && name != "" && name != summaryOnly && name != "url" {
			l.unused = append(l.unused, name)
		}
		switch {
		case stamp && l.ours:
			name = folded[i]
		case stamp || folded[i] == "headline" || usualRole(folded[i]) != "" || extraRole(folded[i]) != "":
			name = "input_" + folded[i]
		}
		l.renamed[i] = unique(name)
	}
}

// locateAll finds the columns that the user chose for a role: none unless all
// are there. The roles of Extras may have several, with commas between.
func locateAll(folded []string, role Role, names string) (places []place) {
	if p, ok := locate(folded, names); ok {
		return []place{p}
	}
	if slices.Contains(extraRoles, role) {
		for name := range strings.SplitSeq(names, ",") {
			p, ok := locate(folded, name)
			if !ok {
				return nil
			}
			places = append(places, p)
		}
	}
	return places
}

// locate finds a column by its name, or by a path such as "filtered_resps.0".
func locate(folded []string, name string) (place, bool) {
	parts := strings.Split(name, ".")
	for n := len(parts); n > 0 && name != ""; n-- {
		if i := slices.Index(folded, fold(strings.Join(parts[:n], "."))); i >= 0 {
			return place{i, append([]string(nil), parts[n:]...)}, true
		}
	}
	return place{}, false
}

// follow returns the value at p. A table's cell may hold the JSON to look into.
func (p place) follow(fields Fields) (any, error) {
	name, value := fields[p.column].Name, fields[p.column].Value
	for _, step := range p.path {
		if value == nil {
			break
		}
		data := []byte(asText(value))
		var list []json.RawMessage
		if json.Unmarshal(data, &list) == nil {
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(list) {
				return nil, fmt.Errorf("%q has no item %q: it is a list of %d, counted from 0", name, step, len(list))
			}
			value = jsonValue(gjson.ParseBytes(list[i]))
		} else {
			object, _ := parseObject(data)
			i := slices.IndexFunc(object, func(f Field) bool { return fold(f.Name) == fold(step) })
			if i < 0 {
				return nil, fmt.Errorf("%q has no field %q (%s)", name, step, found(object.names()))
			}
			value = object[i].Value
		}
		name += "." + step
	}
	return value, nil
}

func (f Fields) names() []string {
	names := make([]string, len(f))
	for i, field := range f {
		names[i] = field.Name
	}
	return names
}

// found lists column names for a message.
func found(names []string) string {
	if len(names) == 0 {
		return "found none"
	}
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, "...")
	}
	return "found " + strings.Join(quoted, ", ")
}
