package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"autoencoder-playground/bench/rig"
)

// line is what a contender says of a turn.
type line struct{ Images, Seconds float64 }

// forPeers lets them keep the memory that they free in each step. Asking the system for it again is slow.
var forPeers = []string{"MALLOC_MMAP_THRESHOLD_=1000000000", "MALLOC_TRIM_THRESHOLD_=2000000000"}

// holdToAVX2 hides AVX-512 from the contenders that start from now on.
func holdToAVX2(folder string) {
	library := filepath.Join(folder, "hide_avx512.so")
	output(nil, "cc", "-shared", "-fPIC", "-o", library, "bench/hide_avx512.c")
	forPeers = append(forPeers, "LD_PRELOAD="+library)
	rig.Must(0, os.Setenv("GODEBUG", "cpu.avx512f=off"))
}

// peer starts PyTorch or JAX, and returns once it has compiled and warmed up.
func peer(program, cores, path string) (turn func() line, stop func()) {
	command := exec.Command("taskset", "-c", cores, *python, "bench/throughput.py", program, path)
	command.Stderr, command.Env = os.Stderr, append(os.Environ(), forPeers...)
	orders, answers := rig.Must(command.StdinPipe()), json.NewDecoder(rig.Must(command.StdoutPipe()))
	rig.Must(0, command.Start())
	train := func(seconds float64) (done line) {
		rig.Must(fmt.Fprintln(orders, seconds))
		rig.Must(0, answers.Decode(&done))
		return done
	}
	train(0.1)
	return func() line { return train(*seconds) }, func() {
		rig.Must(0, orders.Close())
		rig.Must(0, command.Wait())
	}
}

// ours trains from the start in each turn, on enough images to fill the time.
func ours(binary, cores, path string) (turn func() line) {
	const mostInEpoch = 50_000
	var experiment map[string]any
	rig.Must(0, json.Unmarshal(rig.Must(os.ReadFile(path)), &experiment))
	images := 1000
	return func() (done line) {
		for done.Seconds < *seconds/2 {
			experiment["epochs"], experiment["train_size"] = 1+(images-1)/mostInEpoch, min(images, mostInEpoch)
			printed := output(rig.Must(json.Marshal(experiment)), "taskset", "-c", cores, binary, "train", "-", "--json")
			lines := bytes.Split(bytes.TrimSpace(printed), []byte("\n"))
			rig.Must(0, json.Unmarshal(lines[len(lines)-1], &done))
			images = int(done.Images**seconds/done.Seconds) + 1
		}
		return done
	}
}

func output(input []byte, program string, args ...string) []byte {
	var messages bytes.Buffer
	command := exec.Command(program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &messages
	out, err := command.Output()
	if err != nil {
		log.Panicf("%s: %v\n%s", command, err, &messages)
	}
	return out
}
