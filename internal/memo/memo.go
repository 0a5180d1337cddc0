// Package memo remembers the results of slow functions.
package memo

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Memo keeps the results that were last asked for, and computes each once however many ask at a time.
type Memo[K comparable, V any] struct {
	results *lru.Cache[K, func() V]
}

// New returns a memo with room for the given number of results.
func New[K comparable, V any](size int) *Memo[K, V] {
	results, _ := lru.New[K, func() V](size) // fails only on a size below 1
	return &Memo[K, V]{results}
}

// Get returns the result for a key, computing it if need be.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	if result, ok := m.results.Get(key); ok {
		return result()
	}
	result := sync.OnceValue(compute)
	if earlier, ok, _ := m.results.PeekOrAdd(key, result); ok {
		return earlier()
	}
	return result()
}
