package report

import (
	"html/template"
	"strings"
	"sync"
)

// Each figure carries its column's name, which a phone shows in place of the header.
var tableLayout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("table").Parse(`<div class="scroll" tabindex="0" role="region" aria-label="{{.Title}}"><table>
<thead><tr>{{range $i, $name := .Header}}<th{{if lt $i $.Labels}} class="label"{{end}}>{{$name}}</th>{{end}}</tr></thead>
<tbody>
{{range .Rows}}{{with .Heading}}<tr class="heading"><th colspan="{{len $.Header}}">{{.}}</th></tr>{{end -}}
<tr{{if .Control}} class="control"{{end}}>
{{- range $i, $cell := .Cells}}{{if lt $i $.Labels}}<td class="label">{{else}}<td data-name="{{index $.Header $i}}">{{end}}
{{- if .Strong}}<b>{{.Text}}</b>{{else}}{{.Text}}{{end}}{{with .Margin}} <small>{{.}}</small>{{end}}</td>{{end}}</tr>
{{end}}</tbody>
</table></div>`))
})

// HTML returns the table's rows as an element for a page, without its title and caption.
func (t Table) HTML() (template.HTML, error) {
	var b strings.Builder
	err := tableLayout().Execute(&b, t)
	return template.HTML(b.String()), err
}
