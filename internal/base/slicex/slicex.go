// Package slicex has the one function on slices that the standard library lacks.
package slicex

// Map is the list of f at each item.
func Map[S, T any](items []S, f func(S) T) []T {
	results := make([]T, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
