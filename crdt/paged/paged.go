// Package paged has a list for the indexes that grow with a document's history. A
// slice of that kind is a fifth empty, and leaves four times its size in garbage as it grows.
package paged

const pageLength = 32

// List is a list, with indexes of type I, that grows a page at a time, and never moves its items. The zero
// value is empty. A copy of a List keeps its length, and may be read while the
// original is appended to.
type List[I ~uint32 | ~int, T any] struct {
	pages  []*[pageLength]T
	length int
}

// Len is the number of items.
func (l *List[I, T]) Len() int { return l.length }

// At returns the item at an index, which must be below Len.
func (l *List[I, T]) At(i I) *T { return &l.pages[uint(i)/pageLength][uint(i)%pageLength] }

// Append adds an item at the end.
func (l *List[I, T]) Append(item T) {
	if l.length == len(l.pages)*pageLength {
		l.pages = append(l.pages, new([pageLength]T))
	}
	*l.At(I(l.length)) = item
	l.length++
}

// Truncate keeps the first n items, and gives back the pages of the rest.
func (l *List[I, T]) Truncate(n int) {
	kept := (n + pageLength - 1) / pageLength
	clear(l.pages[kept:])
	l.pages, l.length = l.pages[:kept], n
}
