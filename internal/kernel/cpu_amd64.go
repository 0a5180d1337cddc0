//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// available lists the implementations that this processor runs, fastest first.
func available() []*routines {
	var list []*routines
	if !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 { // which the sparse tiles use
		return []*routines{&portable}
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		list = append(list, &routinesAVX512)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		list = append(list, &routinesAVX2)
	}
	return append(list, &portable)
}
