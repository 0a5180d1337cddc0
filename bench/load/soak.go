package main

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"autoencoder-playground/bench/rig"
)

// soak has a visitor come about every four seconds and stay for up to 40. Half of them leave a session to keep.
func soak(data string, minutes int) {
	server := rig.Start(*binary, "127.0.0.1:0", data)
	defer server.Kill()
	var visitors, failures atomic.Int32
	go func() {
		for ; ; time.Sleep(rand.N(8 * time.Second)) {
			go func() {
				if err := attend(server.Host, visitors.Add(1)%2 == 0, time.Now(), time.Now().Add(rand.N(40*time.Second))).err; err != nil {
					failures.Add(1)
				}
			}()
		}
	}()
	observer := rig.NewVisitor(server.Host)
	for minute := 1; minute <= minutes; minute++ {
		time.Sleep(time.Minute)
		health := rig.Must(observer.Ask("/healthz", ""))
		fmt.Printf("minute %d: %d visitors, %d errors; %d sessions in memory, %d goroutines, %d MB, and %d MB of mapped files\n",
			minute, visitors.Load(), failures.Load(), health.Sessions, health.Goroutines, server.Memory("RssAnon"), server.Memory("RssFile"))
	}
}
