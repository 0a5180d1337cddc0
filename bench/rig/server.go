// Package rig starts a playground and visits it as the page does, for the benchmarks. It needs Linux, for /proc.
package rig

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Must ends a benchmark that has met an error.
func Must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// Server is a playground in a process of its own.
type Server struct {
	Host    string
	command *exec.Cmd
}

// Start returns once the program has printed its address.
func Start(binary, addr, data string, flags ...string) *Server {
	command := exec.Command(binary, append(flags, "--addr", addr, "--data", data)...)
	command.Stderr = os.Stderr
	printed := Must(command.StdoutPipe())
	Must(0, command.Start())
	_, host, _ := strings.Cut(strings.TrimSpace(Must(bufio.NewReader(printed).ReadString('\n'))), "http://")
	return &Server{host, command}
}

// Run returns how long a command took, and the most memory in MB that it was seen to hold.
func Run(binary string, args ...string) (took time.Duration, megabytes int) {
	command, start := exec.Command(binary, args...), time.Now()
	Must(0, command.Start())
	// The system's own count of a child's memory begins at its parent's.
	for process := (&Server{command: command}); ; time.Sleep(2 * time.Millisecond) {
		_, rest, running := strings.Cut(process.read("status"), "VmHWM:")
		if !running {
			Must(0, command.Wait())
			return time.Since(start), megabytes >> 10
		}
		Must(fmt.Sscan(rest, &megabytes))
	}
}

// Kill is kill -9.
func (s *Server) Kill() {
	_, _ = s.command.Process.Kill(), s.command.Wait() // it ends with the signal as its error
}

// ProcessorTime is what the server has used so far.
func (s *Server) ProcessorTime() time.Duration {
	var user, system time.Duration
	fields := strings.Fields(s.read("stat"))
	Must(fmt.Sscan(fields[13]+" "+fields[14], &user, &system))
	return (user + system) * 10 * time.Millisecond
}

// Memory returns a line of the process's status in MB: "VmHWM" for the most so far, "RssAnon" for now.
func (s *Server) Memory(name string) int { return s.number("status", name) >> 10 }

// Written is how many MB the server has sent to the disk.
func (s *Server) Written() int { return s.number("io", "\nwrite_bytes") >> 20 }

func (s *Server) number(file, name string) (number int) {
	_, rest, _ := strings.Cut(s.read(file), name+":")
	Must(fmt.Sscan(rest, &number))
	return number
}

func (s *Server) read(file string) string {
	return string(Must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.command.Process.Pid, file))))
}
