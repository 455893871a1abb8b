package main

import "fmt"

// The exit codes.
const (
	exitUsage    = 1
	exitFailure  = 2
	exitNotFound = 5
	exitMatched  = 10
)

// exitError ends the program with its code. Any other error from a command is a runtime failure.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return e.cause.Error() }
func (e exitError) Unwrap() error { return e.cause }

func exitf(code int, format string, args ...any) error {
	return exitError{code, fmt.Errorf(format, args...)}
}
