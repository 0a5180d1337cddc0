package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/adrg/xdg"

	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/store/bolt"
)

func dataFlag(flags *flag.FlagSet, folder *string) {
	flags.StringVar(folder, "data", filepath.Join(xdg.DataHome, "autoencoder-playground"), "the `folder` that sessions and uploads are kept in")
}

// listSessions shows the host what is in the store, and deletes some of it if asked.
func listSessions(_ context.Context, args []string, c console) error {
	var folder string
	flags := flag.NewFlagSet("sessions", flag.ContinueOnError)
	dataFlag(flags, &folder)
	days := flags.Float64("older-than", -1, "only what has not changed for this many `days`")
	prune := flags.Bool("prune", false, "delete what is listed, and shrink the file")
	ids, err := parseFlags(flags, args, c)
	if err != nil {
		return err
	}
	if *prune && *days < 0 && len(ids) == 0 {
		return errors.New("--prune needs --older-than DAYS, or some ids")
	}
	if _, err := os.Stat(folder); err != nil {
		return err
	}
	open := bolt.Inspect
	if *prune {
		open = bolt.Open
	}
	file, saved, err := open(folder)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = fmt.Fprintln(c.out, "0 of 0 sessions and uploads, with 0.0 of 0.0 MB.")
		return err
	} else if err != nil {
		return err
	}
	defer file.Close()

	chosen, bytes := choose(saved.Entries(), ids, *days), 0
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, entry := range chosen {
		bytes += entry.Bytes()
		fmt.Fprintf(table, "%s\t%s\t%s\t%.1f MB\t%.60s\n", entry.ID, entry.Kind, entry.Saved.Local().Format("2006-01-02 15:04"), megabytes(entry.Bytes()), strings.Map(printable, entry.Summary))
	}
	fmt.Fprintf(table, "%d of %d sessions and uploads, with %.1f of %.1f MB.\n", len(chosen), len(saved.Entries()), megabytes(bytes), megabytes(saved.Bytes()))
	if err := table.Flush(); err != nil || !*prune {
		return err
	}
	if len(chosen) < len(ids) {
		return errors.New("nothing was deleted, since an id is unknown, too new, or of an upload that a session uses")
	}
	for _, entry := range chosen {
		if err := saved.Delete(entry.ID); err != nil {
			return err
		}
	}
	fmt.Fprintln(c.out, "Deleted:", len(chosen))
	if err := file.Shrink(); err != nil {
		return fmt.Errorf("the file could not be shrunk, but the server will use its room again: %w", err)
	}
	return nil
}

// choose spares an upload that a remaining session uses, and a damaged entry of unknown age that is not named.
func choose(all []store.Entry, ids []string, days float64) []store.Entry {
	matches := func(e store.Entry) bool {
		old := e.Kind != store.Damaged && time.Since(e.Saved).Hours() >= 24*days
		return (days < 0 || old) && (len(ids) == 0 || slices.Contains(ids, e.ID))
	}
	needed := map[string]bool{}
	for _, entry := range all {
		for _, upload := range entry.Uses {
			needed[upload] = needed[upload] || !matches(entry)
		}
	}
	return slices.DeleteFunc(all, func(e store.Entry) bool { return !matches(e) || needed[e.ID] })
}

func megabytes(bytes int) float64 { return float64(bytes) / (1 << 20) }

// printable keeps a visitor's text from steering the host's terminal.
func printable(r rune) rune {
	if !strconv.IsPrint(r) {
		return -1
	}
	return r
}
