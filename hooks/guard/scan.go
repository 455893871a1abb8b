package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/internal/secrets"
	"telltale/internal/shell"
	"telltale/sessions"
)

const (
	maxReported = 10
	// maxFile is the largest file that is read to find a line number.
	maxFile = 16 << 20
	// replyTime is kept back from git, so that a slow repository cannot cost the warning.
	replyTime = 200 * time.Millisecond
)

// ScanSecrets warns the agent about secrets in the text that it writes.
func ScanSecrets(call event.Call) event.Answer {
	if !call.Settings.SecretScan || call.Earlier.Decision != event.Pass {
		return event.Answer{}
	}
	var places []string
	ignored := map[string]bool{}
	for _, edit := range editsToScan(call) {
		if len(places) > maxReported {
			break
		}
		found := edit.newSecrets(call.Cwd)
		if len(found) == 0 || ignored[edit.Path] {
			continue
		}
		ignored[edit.Path] = isIgnored(edit.Path, call.Deadline)
		if !ignored[edit.Path] {
			places = append(places, edit.describe(found, call.Cwd)...)
		}
	}
	if len(places) == 0 {
		return event.Answer{}
	}
	if len(places) > maxReported {
		places = append(places[:maxReported], "and more")
	}
	const (
		warning = "Telltale secret scan: this write puts a secret in a file that git does not ignore."
		advice  = "Read it from an environment variable or a git-ignored file instead, do not commit it, " +
			"and tell the user, who may need to rotate it."
	)
	return event.Answer{Context: warning + "\n- " + strings.Join(places, "\n- ") + "\n" + advice}
}

// edit is a write that may hold a secret.
type edit sessions.Write

func editsToScan(call event.Call) []edit {
	var edits []edit
	if call.Name == event.PostToolUse {
		for _, write := range call.Writes() {
			edits = append(edits, edit(write))
		}
	}
	// A shell command that fails may have written its file first.
	finished := call.Name == event.PostToolUse || call.Name == event.PostToolUseFailure
	if !finished && !call.EditsSilently() {
		return edits
	}
	commands, _ := call.Commands()
	for _, c := range commands {
		for _, write := range c.Writes() {
			if !c.Remote {
				edits = append(edits, edit{Write: write})
			}
		}
	}
	return edits
}

// newSecrets leaves out the lines that an edit only carries over.
func (e edit) newSecrets(cwd string) []secrets.Finding {
	found := secrets.Find(strings.TrimPrefix(e.Path, cwd+"/"), e.Text)
	if len(found) == 0 || e.Replaced == "" {
		return found
	}
	old := map[string]bool{}
	for line := range strings.Lines(e.Replaced) {
		old[strings.TrimSpace(line)] = true
	}
	lines := strings.Split(e.Text, "\n")
	return slices.DeleteFunc(found, func(f secrets.Finding) bool { return old[strings.TrimSpace(lines[f.Line-1])] })
}

func isIgnored(file string, deadline time.Time) bool {
	repo, ok := git.Find(file)
	if !ok {
		return false
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(-replyTime))
	defer cancel()
	ignored, _ := repo.Ignored(ctx, file) // In doubt, warn.
	return ignored
}

func (e edit) describe(found []secrets.Finding, cwd string) []string {
	name := printable(strings.TrimPrefix(e.Path, cwd+"/"))
	format, offset := "%s in %s, line %d of the cell", 0
	if !e.Cell {
		format, offset = "%s in %s, line %d", e.linesBefore()
	}
	var places []string
	for _, f := range found[:min(len(found), maxReported+1)] {
		places = append(places, fmt.Sprintf(format, f.Kind, name, offset+f.Line))
	}
	return places
}

// linesBefore counts the file's lines above the new text, whether or not that has been written yet.
func (e edit) linesBefore() int {
	file := contents(e.Path)
	at := strings.Index(file, e.Text)
	switch {
	case e.Kind == shell.Append && at >= 0:
		at = strings.LastIndex(file, e.Text)
	case e.Kind == shell.Append:
		at = len(file)
	case at < 0 && e.After != "":
		at = strings.Index(file, e.After+"\n")
		if at >= 0 {
			at += len(e.After) + 1
		}
	}
	return strings.Count(file[:max(at, 0)], "\n")
}

// contents is a regular file's text with Unix line ends, or nothing.
func contents(file string) string {
	text, _ := fsutil.ReadText(file, maxFile)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
