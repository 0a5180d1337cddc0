package export

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strconv"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/render"
)

//go:embed report.html.tmpl
var reportText string

var reportTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"reading":  func(value experiment.Reading) string { return reading("%.4g", value) },
	"decibels": func(value experiment.Reading) string { return reading("%.2f", value) },
	"percent":  func(value experiment.Reading) string { return reading("%.2f%%", 100*value) },
	"colour":   func(run int) template.CSS { return template.CSS(fmt.Sprintf("#%06x", uint32(render.Light.Runs[run]))) },
	"describe": experiment.Describe,
	"compact":  compact,
	"prose":    prose,
	"chosen":   chosen,
}).Parse(reportText))

// report is what the template shows.
type report struct {
	*experiment.Snapshot
	Lessons   []Answered
	Results   []experiment.Report
	Baselines []experiment.BaselineReport
	HasLabels bool
	Figures   []inlineFigure
	Settings  []settingRow
}

type inlineFigure struct {
	Title, Help, Alt string
	Width            int
	PNG              template.URL
}

// settingRow has one value if the runs agree, and else one for each.
type settingRow struct {
	Label  string
	Values []string
}

func (s Subject) writeReport(w io.Writer) error {
	snapshot := s.Snapshot
	r := report{
		Snapshot: snapshot, Lessons: s.Lessons, Results: snapshot.Reports(snapshot.Runs, 0), Settings: settingRows(snapshot),
		HasLabels: slices.ContainsFunc(snapshot.Runs, func(run experiment.Run) bool { return run.Model.Classifies }),
	}
	if s.Baselines {
		r.Baselines = snapshot.BaselineReports()
	}
	for _, p := range s.plates() {
		drawn, err := p.draw()
		if err != nil {
			return err
		}
		file, err := drawn.PNG()
		if err != nil {
			return err
		}
		title := p.kind.Title
		if p.run != figure.All {
			title += ": " + snapshot.Runs[p.run].Name
		}
		address := template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file))
		r.Figures = append(r.Figures, inlineFigure{title, p.kind.Help, drawn.Alt, int(drawn.Width), address})
	}
	return reportTemplate.Execute(w, r)
}

// settingRows lists the settings as they are now, without those that the data has no use for.
func settingRows(snapshot *experiment.Snapshot) (rows []settingRow) {
	source := snapshot.Source()
	builtIn := source.Own == nil
	leftOut := map[string]bool{
		"dataset": true, "name": true, "patch": !source.Patches, "size": builtIn || source.Patches, "invert": builtIn, "transpose": builtIn,
	}
	for _, setting := range experiment.Declared {
		if leftOut[setting.Name] {
			continue
		}
		row := settingRow{Label: setting.Label}
		for _, run := range snapshot.Runs {
			row.Values = append(row.Values, inWords(setting, run.Value(setting.Name)))
		}
		if slices.Min(row.Values) == slices.Max(row.Values) {
			row.Values = row.Values[:1]
		}
		rows = append(rows, row)
	}
	return rows
}

func inWords(setting experiment.Setting, value any) string {
	switch value := value.(type) {
	case []int:
		return joined(value, " → ")
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	if value == 0 && setting.Unset != "" {
		return setting.Unset
	}
	for _, choice := range setting.Choices {
		if choice.Value == value {
			return choice.Label
		}
	}
	return fmt.Sprint(value)
}

func reading(format string, value experiment.Reading) string {
	if value.IsZero() {
		return "–"
	}
	return fmt.Sprintf(format, float64(value))
}

var markdownImage = regexp.MustCompile(`<img src="[^"]*" alt="([^"]*)"[^>]*>`)

// prose trusts a lesson's HTML, which was escaped as it was rendered. Its images lie elsewhere, so their
// text stands in for them.
func prose(text lesson.HTML) template.HTML {
	return template.HTML(markdownImage.ReplaceAllString(string(text), "$1"))
}

// chosen returns the option that a student chose, or nil.
func chosen(answer Answer) *lesson.Option {
	if i, err := strconv.Atoi(answer.Prediction); err == nil && i >= 0 && i < len(answer.Step.Options) {
		return &answer.Step.Options[i]
	}
	return nil
}
