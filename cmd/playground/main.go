// Command playground serves the Autoencoder Playground, or trains an experiment without it.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

const usage = `Usage:
  playground [--addr HOST:PORT] [--data FOLDER] [--open] [...]
        Serve the page, and print its address.
  playground train FILE [--json] [--out DIR] [--baselines] [--dataset PATH]
        Train the experiment in FILE, or on standard input if FILE is -.
        FILE may also be saved weights, which are trained for whatever is left.
  playground denoise WEIGHTS PICTURE... --out FILE-OR-FOLDER
        Clean pictures, folders of them or .npy arrays at their own size, with saved weights.
  playground dataset PATH [--size N] [--invert] [--transpose] [--patch N] [--out FILE.npy]
        Say what images are in a file or folder, and write them as the network will see them.
  playground sessions [ID ...] [--data FOLDER] [--older-than DAYS] [--prune]
        List the sessions and uploads that a stopped server has kept, or delete them.
  playground check [FILE or FOLDER ...] [--seeds N] [--quick]
        Train lessons, or else the built-in ones, and test what they claim.

Options:
`

var commands = map[string]func(context.Context, []string, console) error{
	"train": trainFile, "denoise": denoiseFiles, "dataset": describeDataset, "sessions": listSessions, "check": checkLessons,
}

var loader = train.NewLoader(data.Files)

// console is where a command reads and writes.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends it at once
	os.Exit(run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

// run carries out a command line, and returns its exit status.
func run(ctx context.Context, args []string, c console) int {
	command := serve
	if len(args) > 0 && commands[args[0]] != nil {
		command, args = commands[args[0]], args[1:]
	}
	if err := command(ctx, args, c); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(c.err, "playground:", err)
		return 1
	}
	return 0
}

// version is what the Go toolchain recorded of the module and its commit.
func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = cmp.Or(info.Main.Version, module)
	}
	return fmt.Sprintf("playground %s %s %s/%s, %s kernels", module, runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Name())
}

// parseFlags takes flags before and after the other arguments, which it returns.
func parseFlags(flags *flag.FlagSet, args []string, c console) (others []string, err error) {
	flags.SetOutput(io.Discard)
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		others = append(others, flags.Arg(0))
	}
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(c.out, usage)
		flags.SetOutput(c.out)
		flags.PrintDefaults()
	} else if err != nil {
		err = fmt.Errorf("%w; see playground --help", err)
	}
	return others, err
}
