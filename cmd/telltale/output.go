package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/textutil"
)

// The exit codes.
const (
	exitUsage    = 1
	exitFailure  = 2
	exitNotFound = 5
	exitMatched  = 10
)

// errAlreadyTold is the cause of an exit whose reason is in the command's own output.
var errAlreadyTold = errors.New("see the output")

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

// printError is how every error reaches the terminal.
func printError(err error) {
	if !errors.Is(err, errAlreadyTold) {
		fmt.Fprintln(os.Stderr, "telltale:", textutil.Printable(err.Error()))
	}
}

func isPrivate() bool {
	settings, _ := readSettings() // A damaged file still gives usable settings.
	return settings.Private
}

// projectConcealer hides the present project and some others in private mode, and otherwise nothing.
func projectConcealer(projects ...string) *strings.Replacer {
	if !isPrivate() {
		return home.Concealer()
	}
	here, _ := os.Getwd()
	var folders []string
	for _, project := range append(projects, here) {
		folders = append(folders, project)
		if repo, ok := git.Find(project); ok {
			folders = append(folders, repo.WorkTree, repo.GitDir, repo.Main().WorkTree)
		}
	}
	return home.Concealer(folders...)
}

// concealedError is an error with names taken out of its text.
type concealedError struct {
	text  string
	cause error
}

func (e concealedError) Error() string { return e.text }
func (e concealedError) Unwrap() error { return e.cause }

func concealError(hide *strings.Replacer, err error) error {
	if err == nil {
		return nil
	}
	return concealedError{text: hide.Replace(err.Error()), cause: err}
}
