// Package quietstart keeps bubbletea from querying the terminal while packages
// initialise, which stalls for five seconds if the terminal never answers.
//
// The query is skipped when TERM is "dumb". Go initialises packages in order of
// import path as soon as their imports are ready, so this package, which must
// import nothing but syscall, runs before os and so before bubbletea.
package quietstart

import "syscall"

var term, hadTerm = syscall.Getenv("TERM")

func init() { _ = syscall.Setenv("TERM", "dumb") }

// Done gives TERM its real value back. Call it first in main.
func Done() {
	if hadTerm {
		_ = syscall.Setenv("TERM", term)
	} else {
		_ = syscall.Unsetenv("TERM")
	}
}
