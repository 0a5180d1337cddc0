package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/pkg/browser"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/server"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/store/bolt"
	"autoencoder-playground/internal/store/migrate"
)

// hosting is how the server is asked to run.
type hosting struct {
	addr, data, lessons string
	open, version       bool
	public              *url.URL
	limits              host.Limits
}

func parseHosting(args []string, c console) (h hosting, err error) {
	flags := flag.NewFlagSet("playground", flag.ContinueOnError)
	h.limits = host.DefaultLimits
	flags.StringVar(&h.addr, "addr", "127.0.0.1:8080", "the `address` to listen on; 0.0.0.0:8080 opens it to other devices")
	dataFlag(flags, &h.data)
	flags.StringVar(&h.lessons, "lessons", "", "a `folder` of lessons to offer before the built-in ones")
	flags.BoolVar(&h.open, "open", false, "open the page in the browser")
	flags.BoolVar(&h.version, "version", false, "print the version, and do nothing else")
	gigabytesFlag(flags, &h.limits.Memory, "memory", "the most memory to use")
	gigabytesFlag(flags, &h.limits.Disk, "disk", "the most that sessions and uploads may take of the disk")
	flags.Func("url", "the `address` that visitors use, if it has a name of its own or is behind a proxy", func(text string) (err error) {
		h.public, err = url.Parse(strings.TrimSuffix(text, "/") + "/")
		if err != nil || h.public.Host == "" || h.public.Scheme != "http" && h.public.Scheme != "https" {
			return errors.New("it must be like https://example.edu/playground/")
		}
		return nil
	})
	others, err := parseFlags(flags, args, c)
	if err == nil && len(others) > 0 {
		err = fmt.Errorf("there is no command %q; see playground --help", others[0])
	}
	return h, err
}

func gigabytesFlag(flags *flag.FlagSet, bytes *int, name, help string) {
	flags.Func(name, fmt.Sprintf("%s, in `GB` (default %d)", help, *bytes>>30), func(text string) error {
		gigabytes, err := strconv.ParseFloat(text, 64)
		*bytes = int(gigabytes * (1 << 30))
		if err != nil || !(gigabytes > 0 && gigabytes < 1e6) {
			return errors.New("it must be a number of gigabytes, such as 4 or 0.5")
		}
		return nil
	})
}

func serve(ctx context.Context, args []string, c console) error {
	h, err := parseHosting(args, c)
	if err != nil {
		return err
	}
	if h.version {
		_, err := fmt.Fprintln(c.out, version())
		return err
	}
	library, err := h.library()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", h.addr)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot listen on %s (%w); choose another address, such as --addr 127.0.0.1:8081", h.addr, failure.Err)
	} else if err != nil {
		return err
	}
	defer listener.Close()
	file, saved, err := bolt.Open(h.data)
	if err != nil {
		return err
	}
	defer file.Close()

	debug.SetGCPercent(40) // the heap is mostly numbers, which cost the collector nothing
	debug.SetMemoryLimit(int64(h.limits.Memory) * 85 / 100)
	if upgrade(ctx, saved, c); ctx.Err() != nil {
		return nil
	}
	sessions := host.New(saved, loader, h.limits, library)
	site := server.Site{Listening: listener.Addr().(*net.TCPAddr).AddrPort(), Public: h.public}
	web := server.New(sessions, site, file.TemporaryFile)
	go loader.Load(config.Default()) //nolint:errcheck // it only gets ahead of the browser
	h.announce(site, c)

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	err = errors.Join(err, sessions.Close()) // which saves them, and closes their WebSockets
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = web.Shutdown(grace) // whoever is left after that is cut off
	return errors.Join(err, web.Close())
}

func upgrade(ctx context.Context, saved *store.Store, c console) {
	if outdated := len(migrate.Outdated(saved)); outdated > 0 {
		fmt.Fprintf(c.err, "Upgrading the sessions and uploads that an earlier version saved, %d in all. It is safe to interrupt.\n", outdated)
	}
	if failed := migrate.All(ctx, saved); failed > 0 {
		fmt.Fprintf(c.err, "%d could not be upgraded, and have been left as they are. If the disk is full, make room and start again.\n", failed)
	}
}

func (h hosting) library() (lesson.Library, error) {
	builtIn, err := builtInLessons()
	if err != nil || h.lessons == "" {
		return builtIn, err
	}
	own, err := readLessons(h.lessons)
	return append(own, builtIn...), err
}

func (h hosting) announce(site server.Site, c console) {
	address := "http://" + site.Listening.String()
	if site.Listening.Addr().IsUnspecified() {
		// The same name as by default, since a browser keeps its cookie, and so its sessions, by the name.
		address = fmt.Sprint("http://127.0.0.1:", site.Listening.Port())
	}
	fmt.Fprintln(c.out, "Autoencoder Playground is at", address)
	if others := site.Addresses(); len(others) > 0 {
		fmt.Fprintln(c.out, "Other devices can open", strings.Join(others, " or "))
	}
	if h.open {
		go func() {
			if err := browser.OpenURL(address); err != nil {
				fmt.Fprintln(c.err, "playground: no browser could be opened, so open the address yourself")
			}
		}()
	}
}
