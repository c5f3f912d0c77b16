package transcript

import (
	"regexp"
	"sync"
)

// expression is a regular expression that is compiled when it is first used. This
// package has over a hundred. Compiled at once, they would slow the start of every
// command, and stay in the memory of a server that never reads a transcript.
type expression struct{ compiled func() *regexp.Regexp }

func lazyRegexp(source string) *expression {
	return &expression{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
}

// These are the methods of regexp.Regexp that the readers use.

func (e *expression) MatchString(s string) bool      { return e.compiled().MatchString(s) }
func (e *expression) FindString(s string) string     { return e.compiled().FindString(s) }
func (e *expression) FindStringIndex(s string) []int { return e.compiled().FindStringIndex(s) }

func (e *expression) FindStringSubmatch(s string) []string {
	return e.compiled().FindStringSubmatch(s)
}

func (e *expression) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return e.compiled().FindAllStringSubmatchIndex(s, n)
}

func (e *expression) ReplaceAllString(s, with string) string {
	return e.compiled().ReplaceAllString(s, with)
}

func (e *expression) ReplaceAllStringFunc(s string, with func(string) string) string {
	return e.compiled().ReplaceAllStringFunc(s, with)
}
