// Package memo remembers the results of slow functions.
package memo

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Memo keeps the results that were last asked for, and computes each once however many ask at a time.
type Memo[K comparable, V any] struct {
	results *lru.Cache[K, func() (V, error)]
}

// New returns a memo with room for the given number of results.
func New[K comparable, V any](size int) *Memo[K, V] {
	results, _ := lru.New[K, func() (V, error)](size) // fails only on a size below 1
	return &Memo[K, V]{results}
}

// Try returns the result for a key, computing it if need be. A failure is not remembered.
func (m *Memo[K, V]) Try(key K, compute func() (V, error)) (V, error) {
	result, ok := m.results.Get(key)
	if !ok {
		result = sync.OnceValues(compute)
		if earlier, ok, _ := m.results.PeekOrAdd(key, result); ok {
			result = earlier
		}
	}
	value, err := result()
	if err != nil {
		m.results.Remove(key)
	}
	return value, err
}

// Mixed is a memo for results of several types, each with its own keys, that cannot fail.
type Mixed struct{ memo *Memo[any, any] }

// NewMixed returns a memo with room for the given number of results.
func NewMixed(size int) Mixed { return Mixed{New[any, any](size)} }

// Get returns the result for a key, computing it if need be.
func (m Mixed) Get[V any](key any, compute func() V) V {
	value, _ := m.memo.Try(key, func() (any, error) { return compute(), nil })
	return value.(V)
}
