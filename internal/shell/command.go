// Package shell reads a command line and lists the commands that it would run.
// It runs nothing and opens no file.
package shell

import (
	"path"
	"strings"
)

// Stand-ins for the parts of a word that only running the line would reveal.
const (
	// Unknown is text such as a program's output.
	Unknown = "\uFFFD"
	// Unset is a variable that the line never sets, and that may well be empty. It contains Unknown.
	Unset = Unknown + "∅"
	// Untracked is all the files in a folder that git does not track, as git lists them. It contains Unknown.
	Untracked = Unknown + "∗"
	// Uncommitted is all the changed files that git status lists, and perhaps the untracked. It ends in Untracked.
	Uncommitted = Unknown + "±" + Untracked
)

// Known reports whether all of text could be worked out.
func Known(text string) bool { return !strings.Contains(text, Unknown) }

// Command is one program that a line runs, with its wrappers removed.
type Command struct {
	// Name is the base name of Program. Both are empty for a bare redirection.
	Name    string
	Program string
	// Args have quotes removed, and ~, braces and variables expanded. Globs stay as written.
	// What find selects is written root/** for everything, else root/**/name.
	// Git's global options are removed, so that its subcommand comes first.
	Args Args
	// Env holds the NAME=value assignments made for this command alone.
	Env []string
	// Via names the wrappers around it, outermost first: "sudo", "bash", "docker exec".
	Via []string
	// Dir is the working directory, after any cd.
	Dir string
	// Input is the text on standard input: a heredoc, or what the pipe before it is known to carry.
	Input     string
	Redirects []Redirect
	Status    Status
	// Piped is set when a pipe or a substitution takes the output.
	Piped      bool
	Background bool
	// Remote is set in a container or on another host, where paths mean other files.
	Remote bool
	// Recursive marks a shell function's call to itself, which is not followed.
	Recursive bool
	// Uncertain is set when the list is no exact account of the line up to here. A cd or an assignment
	// may not have happened, or the command may run again, or later than its place says.
	Uncertain bool
	// CustomGit is set when options or variables may point git away from the repository around Dir.
	CustomGit bool

	output string
}

// Redirect is output sent to a file.
type Redirect struct {
	Path   string
	Append bool
	// Stdout is false when only another descriptor, such as standard error, goes there.
	Stdout bool
}

// Status is what the exit status of the whole line says about one command.
type Status int

const (
	// Hidden says nothing: a pipe, ||, ;, & or a condition stands in the way.
	Hidden Status = iota
	// Shared means that zero proves success, while a failure may be another command's, as in a && b.
	Shared
	// Owned means that the line's status is this command's.
	Owned
)

// Path resolves an argument against the command's working directory.
func (c Command) Path(arg string) string { return resolve(c.Dir, arg) }

func resolve(dir, name string) string {
	if !path.IsAbs(name) && !strings.HasPrefix(name, Unknown) {
		name = path.Join(dir, name)
	}
	clean := path.Clean(name)
	if !Known(name) && Known(clean) {
		return Unknown // ".." cancelled a part that may stand for several folders
	}
	return clean
}
