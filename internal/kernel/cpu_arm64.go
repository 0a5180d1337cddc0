//go:build !purego

package kernel

// available lists the implementations, fastest first. Every arm64 processor has NEON, which does the products.
func available() []*routines {
	neon := portable
	neon.name, neon.combine, neon.dots = "NEON", tilesNEON.combine, tilesNEON.dots
	return []*routines{&neon, &portable}
}
