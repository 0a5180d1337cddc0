package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
)

// line is what a contender says of a turn.
type line struct{ Images, Seconds float64 }

func check[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// peer starts PyTorch or JAX, and returns once it has compiled and warmed up.
func peer(program, cores, path string) (turn func() line, stop func()) {
	command := exec.Command("taskset", "-c", cores, *python, "bench/throughput.py", program, path)
	command.Stderr = os.Stderr
	orders, answers := check(command.StdinPipe()), json.NewDecoder(check(command.StdoutPipe()))
	check(0, command.Start())
	train := func(seconds float64) (done line) {
		check(fmt.Fprintln(orders, seconds))
		check(0, answers.Decode(&done))
		return done
	}
	train(0.1)
	return func() line { return train(*seconds) }, func() {
		check(0, orders.Close())
		check(0, command.Wait())
	}
}

// ours trains from the start in each turn, for enough whole epochs to fill the time.
func ours(binary, cores, path string) (turn func() line) {
	var experiment map[string]any
	check(0, json.Unmarshal(check(os.ReadFile(path)), &experiment))
	epochs := 1
	return func() (done line) {
		for done.Seconds < *seconds/2 {
			experiment["epochs"] = epochs
			printed := output(check(json.Marshal(experiment)), "taskset", "-c", cores, binary, "train", "-", "--json")
			lines := bytes.Split(bytes.TrimSpace(printed), []byte("\n"))
			check(0, json.Unmarshal(lines[len(lines)-1], &done))
			epochs = int(float64(epochs)**seconds/done.Seconds) + 1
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
