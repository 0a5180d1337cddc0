package export

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"autoencoder-playground/internal/experiment"
)

// writeCurves writes a row for each point of each run's curve.
func (s Subject) writeCurves(w io.Writer) error {
	rows := [][]string{{
		"run", "name", "phase", "step", "epoch", "test_error", "train_error", "psnr", "label_error", "train_label_error",
		"mean_activation", "dead_units", "loss", "sparsity_penalty", "decay_penalty",
	}}
	for _, run := range s.Snapshot.Runs {
		phases := run.Phases()
		for _, p := range run.Curve {
			rows = append(rows, []string{
				strconv.Itoa(run.Index), textCell(run.Name), phases[p.Phase].Name, strconv.Itoa(p.Step), numberCell(p.Epoch),
				numberCell(p.Test.Error), numberCell(p.Train.Error), numberCell(s.Snapshot.PSNR(p.Test.Error)),
				numberCell(p.Test.LabelError), numberCell(p.Train.LabelError), numberCell(p.Test.MeanActivation), strconv.Itoa(p.Test.Dead),
				numberCell(p.Cost.Loss), numberCell(p.Cost.Sparsity), numberCell(p.Cost.Decay),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// writeCodes writes a row for each clean test image.
func (s Subject) writeCodes(w io.Writer, run experiment.Run) error {
	const atOnce = 500 // a wide code of the whole test set would be hundreds of megabytes
	table, test, encoder := csv.NewWriter(w), s.Snapshot.Data.TestSet, run.Model.Encoder
	labels, row := test.Images.Labels, []string{"image"}
	if len(labels) > 0 {
		row = append(row, "label", "class")
	}
	for unit := range encoder[len(encoder)-1].Units() {
		row = append(row, fmt.Sprint("code_", unit))
	}
	if err := table.Write(row); err != nil {
		return err
	}
	for picks := range slices.Chunk(test.Picks, atOnce) {
		codes := s.Snapshot.Outputs(encoder, test.Only(picks...), experiment.Clean)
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
	if experiment.Reading(value).IsZero() {
		return ""
	}
	return strconv.FormatFloat(value, 'g', -1, 32)
}

// formulaStart also looks after semicolons, tabs and line ends, where some spreadsheets start a new cell.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ "]*[=+\-@])`)

// textCell puts an apostrophe before whatever a spreadsheet would run as a formula.
func textCell(text string) string { return formulaStart.ReplaceAllString(text, "$1'$2") }
