package codex

import (
	"bytes"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	// titleID is how much of a thread's id fits in a terminal's title.
	titleID = 29
	// maxIndex is far above the list of any home's thread names.
	maxIndex = 64 << 20
)

// A titledTerminal is a terminal UI on Codex's daemon, and the title that it has given its terminal.
type titledTerminal struct {
	process proc.Process
	title   string
}

// The reasons for which a thread's terminal cannot be found.
const (
	errNoTerminal       agents.Reason = "No Codex terminal is known to show it. Resume the session in one."
	errSeveralTerminals agents.Reason = "Several Codex terminals could be showing it. Give it a name with /rename, or add thread-id to /title."
	errDaemonHosts      agents.Reason = "It runs on Codex's shared daemon, which does not say what window shows it."
)

// focus reaches the threads of the ChatGPT app and of the daemon.
type focus struct{}

func (focus) MacApp(place sessions.Place) (agents.App, bool) {
	app := agents.App{BundleID: "com.openai.codex", Link: "codex://threads/" + url.PathEscape(place.ID.Native())}
	return app, place.Surface == ChatGPTApp
}

// Terminal is asked only about a thread that detection has tied to no one terminal.
// It goes by the terminals' titles, which can be read only at a click.
func (focus) Terminal(place sessions.Place, titleOf func(proc.Process) string) (proc.Process, error) {
	if place.Surface != CLI {
		return proc.Process{}, errDaemonHosts
	}
	all, err := proc.Named(program)
	if err != nil {
		return proc.Process{}, err
	}
	var terminals []titledTerminal
	for _, running := range all {
		if p, err := inspectProcess(running, all); err == nil && p.usesDaemon() {
			terminals = append(terminals, titledTerminal{running, titleOf(running)})
		}
	}
	return chooseByTitle(terminals, place, threadName(place))
}

func chooseByTitle(terminals []titledTerminal, thread sessions.Place, name string) (proc.Process, error) {
	id := thread.ID.Native()
	hasID := func(t titledTerminal) bool { return strings.Contains(t.title, id[:min(len(id), titleID)]) }
	hasName := func(t titledTerminal) bool { return bearsName(t.title, name) }
	hasFolder := func(t titledTerminal) bool { return bearsName(t.title, filepath.Base(thread.Folder)) }

	named := only(terminals, func(t titledTerminal) bool { return hasID(t) || hasName(t) })
	named = narrow(named, hasID, hasFolder)
	switch {
	case len(named) == 1:
		return named[0].process, nil
	case len(terminals) > 1:
		return proc.Process{}, errSeveralTerminals
	default:
		return proc.Process{}, errNoTerminal
	}
}

// bearsName reads a title such as "⠋ thread name | project", in which a long name is cut short.
func bearsName(title, name string) bool {
	undecorated := func(text string) string {
		return strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	name = undecorated(name)
	return slices.ContainsFunc(strings.Split(title, " | "), func(part string) bool {
		part, cut := strings.CutSuffix(undecorated(part), "...")
		return part != "" && (part == name || cut && strings.HasPrefix(name, part))
	})
}

// threadName is only ever compared: a model may have written it from the conversation.
func threadName(thread sessions.Place) string {
	index, _ := fsutil.Read(filepath.Join(thread.AgentHome, "session_index.jsonl"), maxIndex)
	name := ""
	for line := range bytes.Lines(index) {
		if gjson.GetBytes(line, "id").Str == thread.ID.Native() {
			name = gjson.GetBytes(line, "thread_name").Str
		}
	}
	return name
}
