package export

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/train"
)

// newTable starts a file with a byte-order mark, without which Excel misreads all that is not ASCII.
func newTable(w io.Writer, columns []string) (*csv.Writer, error) {
	table := csv.NewWriter(w)
	_, err := io.WriteString(w, "\ufeff")
	return table, cmp.Or(err, table.Write(columns))
}

// writeCurves writes a row for each point of each run's curve.
func (s Subject) writeCurves(w io.Writer) error {
	columns := []string{
		"run", "name", "phase", "step", "epoch", "test_error", "train_error", "psnr", "label_error", "train_label_error",
		"mean_activation", "dead_units", "loss", "sparsity_penalty", "decay_penalty", "fit_error",
	}
	for _, run := range s.Snapshot.Runs {
		for _, name := range train.PenaltiesOf(run.Curve) {
			if !slices.Contains(columns, name+"_penalty") {
				columns = append(columns, name+"_penalty")
			}
		}
	}
	var rows [][]string
	for _, run := range s.Snapshot.Runs {
		phases := run.Phases()
		for _, p := range run.Curve {
			cells := map[string]string{
				"run": strconv.Itoa(run.Index), "name": textCell(run.Name), "phase": phases[p.Phase].Name, "step": strconv.Itoa(p.Step),
				"epoch": numberCell(p.Epoch), "test_error": numberCell(p.Test.Error), "train_error": numberCell(p.Train.Error),
				"psnr": numberCell(s.Snapshot.PSNR(p.Test.Error)), "label_error": numberCell(p.Test.LabelError),
				"train_label_error": numberCell(p.Train.LabelError), "mean_activation": numberCell(p.Test.MeanActivation),
				"dead_units": strconv.Itoa(p.Test.Dead), "fit_error": numberCell(p.Own().Error),
			}
			row := make([]string, len(columns))
			for i, column := range columns {
				switch penalty, is := strings.CutSuffix(column, "_penalty"); {
				case p.Cost != nil && is:
					row[i] = numberCell(p.Cost.Penalties[penalty])
				case p.Cost != nil && column == "loss":
					row[i] = numberCell(p.Cost.Loss)
				default:
					row[i] = cells[column]
				}
			}
			rows = append(rows, row)
		}
	}
	table, err := newTable(w, columns)
	return cmp.Or(err, table.WriteAll(rows))
}

// writeCodes writes a row for each clean test image, or for as many as the widest dense code would fill.
func (s Subject) writeCodes(w io.Writer, run train.Run) error {
	const widest = 4096
	test, encoder := s.Snapshot.Data.TestSet, run.Model.Encode()
	atOnce := max(1, min(500, 500*widest/encoder.Outputs())) // all at once would be hundreds of megabytes
	if run.Skips {                                           // the code is then no summary of the image
		test.Picks = test.Picks[:min(len(test.Picks), exampleCount)]
	}
	if encoder.Outputs() > widest {
		test.Picks = test.Picks[:min(len(test.Picks), 10_000*widest/encoder.Outputs())]
	}
	labels, row := test.Images.Labels, []string{"image"}
	if len(labels) > 0 {
		row = append(row, "label", "class")
	}
	for unit := range encoder.Outputs() {
		row = append(row, fmt.Sprint("code_", unit))
	}
	table, err := newTable(w, row)
	if err != nil {
		return err
	}
	for picks := range slices.Chunk(test.Picks, atOnce) {
		codes := s.Snapshot.Outputs(encoder, test.Only(picks...), config.Clean)
		for i, image := range picks {
			row = append(row[:0], strconv.Itoa(image))
			if len(labels) > 0 {
				row = append(row, strconv.Itoa(int(labels[image])), textCell(run.Source().Classes[labels[image]]))
			}
			for _, value := range codes.Row(i) {
				row = append(row, numberCell(float64(value)))
			}
			if err := table.Write(row); err != nil {
				return err
			}
		}
	}
	table.Flush()
	return table.Error()
}

// numberCell has the digits that float32 supports, and is empty for a number with no meaning.
func numberCell(value float64) string {
	if !train.Finite(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'g', -1, 32)
}

// formulaStart also looks after semicolons, tabs and line ends, where some spreadsheets start a new cell.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ "]*[=+\-@])`)

// textCell puts an apostrophe before whatever a spreadsheet would run as a formula.
func textCell(text string) string { return formulaStart.ReplaceAllString(text, "$1'$2") }
