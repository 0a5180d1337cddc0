package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"runtime/debug"
	"strconv"
	"time"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/server"
	"autoencoder-playground/internal/session"
)

func serve(ctx context.Context, args []string, c console) error {
	flags := flag.NewFlagSet("playground", flag.ContinueOnError)
	addr := flags.String("addr", "127.0.0.1:8080", "the `address` to listen on; 0.0.0.0:8080 opens it to other devices")
	flags.String("data", "", "the `folder` for what the server saves; sessions live in memory, so it stays untouched")
	folder := flags.String("lessons", "", "a `folder` of lessons to offer before the built-in ones")
	if others, err := parseFlags(flags, args, c); err != nil {
		return err
	} else if len(others) > 0 {
		return fmt.Errorf("there is no command %q; see playground --help", others[0])
	}

	library, err := builtInLessons()
	if err == nil && *folder != "" {
		var own lesson.Library
		own, err = readLessons(*folder)
		library = append(own, library...)
	}
	if err != nil {
		return err
	}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", *addr)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot listen on %s (%w); choose another address, such as --addr 127.0.0.1:8081", *addr, failure.Err)
	} else if err != nil {
		return err
	}
	debug.SetGCPercent(40) // the heap is mostly numbers, which cost the collector nothing
	sessions := session.NewManager(session.DefaultLimits, library)
	defer sessions.Close() // which also closes their WebSockets
	web := server.New(sessions)
	fmt.Fprintf(c.out, "Autoencoder Playground is at http://%s\n", browsable(listener.Addr().(*net.TCPAddr)))
	go experiment.LoadData(experiment.Default().SettingsAt(0)[0]) // while the browser is on its way

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = web.Shutdown(grace) // whoever is left after that is cut off
		return web.Close()
	}
}

// browsable turns "every address" into one that a browser can open.
func browsable(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return net.JoinHostPort("localhost", strconv.Itoa(addr.Port))
	}
	return addr.String()
}
