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

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

//go:embed report.html.tmpl
var reportText string

var reportTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"reading":  func(value measure.Reading) string { return reading("%.4g", value) },
	"decibels": func(value measure.Reading) string { return reading("%.2f", value) },
	"percent":  func(value measure.Reading) string { return reading("%.2f%%", 100*value) },
	"colour": func(run train.Run) template.CSS {
		return template.CSS(fmt.Sprintf("#%06x", uint32(render.Light.Runs[run.Colour-1])))
	},
	"describe": config.Describe,
	"compact":  compact,
	"plural":   plural.Of,
	"address": func(file []byte) template.URL {
		return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file))
	},
	"prose":  prose,
	"chosen": chosen,
}).Parse(reportText))

// report is what the template shows.
type report struct {
	measure.Scorer
	Lessons   []Answered
	Results   []measure.Report
	Baselines []measure.BaselineReport
	HasLabels bool
	Figures   []Picture
	Settings  []settingRow
}

// settingRow has one value if the runs agree, and else one for each.
type settingRow struct {
	Label  string
	Values []string
}

func (s Subject) writeReport(w io.Writer) error {
	defer s.drawAhead("png")()
	snapshot := measure.Scorer{Snapshot: s.Snapshot}
	r := report{
		Scorer: snapshot, Results: snapshot.Reports(snapshot.Runs, 0), Settings: settingRows(s.Snapshot),
		HasLabels: slices.ContainsFunc(snapshot.Runs, func(run train.Run) bool { return run.Model.Classifies() }),
	}
	if s.Lessons != nil {
		r.Lessons = s.Lessons()
	}
	if s.Baselines {
		r.Baselines = snapshot.BaselineReports()
	}
	for _, p := range s.shared {
		picture, err := p.picture(s.Snapshot)
		if err != nil {
			return err
		}
		r.Figures = append(r.Figures, picture)
	}
	return reportTemplate.Execute(w, r)
}

// settingRows lists the settings that made the weights, without those that the data has no use for.
func settingRows(snapshot *train.Snapshot) (rows []settingRow) {
	leftOut := append(config.Irrelevant(snapshot.Source()), "dataset", "name", "colour")
	for _, setting := range config.Declared {
		if slices.Contains(leftOut, setting.Name) {
			continue
		}
		row := settingRow{Label: setting.Label}
		for _, run := range snapshot.Runs {
			row.Values = append(row.Values, setting.InWords(run.Value(setting.Name)))
		}
		if slices.Min(row.Values) == slices.Max(row.Values) {
			row.Values = row.Values[:1]
		}
		rows = append(rows, row)
	}
	return rows
}

func reading(format string, value measure.Reading) string {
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
