package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows how far training has come: as a bar that moves in a terminal, and elsewhere as a plain line
// for each tenth. A bar that cannot be drawn stops nothing, so errors are dropped.
type progress struct {
	out    io.Writer
	bar    *progressbar.ProgressBar // nil outside a terminal
	tenths int
}

func newProgress(out io.Writer, steps int) *progress {
	p := &progress{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription("training"),
			progressbar.OptionThrottle(250*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	return p
}

func (p *progress) show(taken, all int) {
	switch tenths := 10 * taken / all; {
	case p.bar == nil && tenths > p.tenths:
		p.tenths = tenths
		fmt.Fprintf(p.out, "training %3d%% |%-10s| step %d of %d\n", 100*taken/all, strings.Repeat("#", tenths), taken, all)
	case p.bar != nil && taken%16 == 0:
		if all != p.bar.GetMax() {
			p.bar.ChangeMax(all)
		}
		_ = p.bar.Set(taken)
	}
}

// clear makes way for other output.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// startBar shows a fraction of some short work, in a terminal only.
func startBar(out io.Writer, doing string) (show func(fraction float64), finish func()) {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(doing), progressbar.OptionClearOnFinish())
	return func(fraction float64) { _ = bar.Set(int(100 * fraction)) }, func() { _ = bar.Finish() }
}
