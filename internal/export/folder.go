package export

import (
	"fmt"
	"os"
	"path/filepath"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/figure"
)

// Folder writes each run's weights, and every figure that means something for the snapshot, into a folder.
func Folder(folder string, snapshot *experiment.Snapshot, baselines bool) error {
	save := func(name string, encode func() ([]byte, error)) error {
		file, err := encode()
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(folder, name), file, 0o644)
	}
	for _, run := range snapshot.Runs {
		if err := save(fmt.Sprintf("run-%d.safetensors", run.Index), func() ([]byte, error) { return Safetensors(run.Whole.Model) }); err != nil {
			return err
		}
	}
	for name, query := range figure.Files(snapshot) {
		query.Baselines = baselines
		drawn, err := figure.Draw(snapshot, query)
		if err == nil {
			err = save(name+".png", drawn.PNG)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
