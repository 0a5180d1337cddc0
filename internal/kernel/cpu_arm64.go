//go:build !purego

package kernel

// available lists the implementations, fastest first. Every arm64 processor has NEON.
func available() []*routines {
	return []*routines{&routinesNEON, &portable}
}
