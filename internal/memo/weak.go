package memo

import (
	"runtime"
	"sync"
	"weak"
)

// Weak shares each result for as long as anyone holds it, and no longer. Its zero value is ready for use.
type Weak[K comparable, V any] struct{ entries sync.Map }

type weakEntry[V any] struct {
	sync.Mutex
	result weak.Pointer[V]
}

// Get returns the result for a key, computing it if nobody holds one. A nil result is not remembered.
func (w *Weak[K, V]) Get(key K, compute func() *V) *V {
	stored, _ := w.entries.LoadOrStore(key, &weakEntry[V]{})
	entry := stored.(*weakEntry[V])
	entry.Lock()
	defer entry.Unlock()
	if result := entry.result.Value(); result != nil {
		return result
	}
	result, forget := compute(), func(key K) { w.entries.CompareAndDelete(key, entry) }
	if result == nil {
		forget(key)
		return nil
	}
	entry.result = weak.Make(result)
	runtime.AddCleanup(result, forget, key)
	return result
}
