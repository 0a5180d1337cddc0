// Command neon estimates, with llvm-mca's models of Arm cores, what share of their peak multiply-adds the inner
// loops of the NEON products reach. It assumes that every load finds its data in the first-level cache.
package main

import (
	"debug/elf"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"autoencoder-playground/bench/rig"
)

var (
	mca   = flag.String("mca", "llvm-mca", "the program, of LLVM 19 or later")
	cores = []string{"apple-m1", "neoverse-n1", "neoverse-n2", "neoverse-v1", "neoverse-v2"}
	tiles = []string{"combine6x4", "dots6x4", "gather6x4", "gather9x3", "gather9x2", "gather9x1", "sparse16"}
)

func main() {
	flag.Parse()
	folder := rig.Must(os.MkdirTemp("", "neon"))
	defer os.RemoveAll(folder)
	build := exec.Command("go", "build", "-o", folder, "./cmd/playground")
	build.Env, build.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=arm64"), os.Stderr
	rig.Must(0, build.Run())
	program := rig.Must(elf.Open(filepath.Join(folder, "playground")))
	defer program.Close()

	fmt.Printf("| Tile | %s |\n|---%s|\n", strings.Join(cores, " | "), strings.Repeat("|---", len(cores)))
	for _, tile := range tiles {
		fmt.Printf("| `%s` |", tile)
		loop := innerLoop(program, tile)
		for _, core := range cores {
			fmt.Printf(" %.0f%% |", 100*perCycle(loop, core)/perCycle(bare(loop), core))
		}
		fmt.Println()
	}
}

// innerLoop disassembles a tile as far as its first jump back, and returns what that repeats.
func innerLoop(program *elf.File, tile string) (lines []string) {
	symbols, text := rig.Must(program.Symbols()), program.Section(".text")
	found := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return strings.HasSuffix(s.Name, "kernel."+tile+"NEON.abi0") })
	for code := rig.Must(text.Data())[symbols[found].Value-text.Addr:]; ; code = code[4:] {
		instruction := rig.Must(arm64asm.Decode(code))
		lines = append(lines, arm64asm.GNUSyntax(instruction))
		if jump, ok := instruction.Args[1].(arm64asm.PCRel); ok && jump < 0 {
			lines[len(lines)-1] = fmt.Sprint(instruction.Op, " ", instruction.Args[0], ", .")
			return lines[len(lines)-1+int(jump)/4:]
		}
	}
}

// bare is nothing but a loop's kind of multiply-add. The Apple model has another peak for each kind.
func bare(loop []string) (lines []string) {
	factor := "v31.4s"
	if strings.Contains(strings.Join(loop, ""), ".s[0]") {
		factor = "v31.s[0]"
	}
	for sum := range 28 {
		lines = append(lines, fmt.Sprintf("fmla v%d.4s, v30.4s, %s", sum, factor))
	}
	return lines
}

var totalCycles = regexp.MustCompile(`Total Cycles: +(\d+)`)

// perCycle returns how many vector multiply-adds a loop does in a cycle.
func perCycle(loop []string, core string) float64 {
	const turns = 1000
	source := strings.Join(loop, "\n")
	command := exec.Command(*mca, "-mtriple=aarch64", "-mcpu="+core, fmt.Sprint("-iterations=", turns))
	command.Stdin, command.Stderr = strings.NewReader(source), os.Stderr
	cycles := rig.Must(strconv.Atoi(string(totalCycles.FindSubmatch(rig.Must(command.Output()))[1])))
	return float64(turns*strings.Count(source, "fmla")) / float64(cycles)
}
