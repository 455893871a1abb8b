package codex

import (
	"bytes"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	// firstThreadWithin is how soon after it starts a terminal UI opens its first thread.
	firstThreadWithin = 10 * time.Second
	// titleID is how much of a thread's id fits in a terminal's title.
	titleID = 29
	// maxIndex is far above the list of any home's thread names.
	maxIndex = 64 << 20
)

// A candidate is a terminal UI in the folder of a thread on Codex's daemon. Nothing records which one shows the thread.
type candidate struct {
	process proc.Process
	args    []string
	title   string
}

// The reasons for which a thread's terminal cannot be found.
const (
	errNoTerminal       agents.Reason = "No Codex terminal is open in its folder. Resume the session in one."
	errSeveralTerminals agents.Reason = "Several Codex terminals could be showing it. Give it a name with /rename, or add thread-id to /title."
	errDaemonHosts      agents.Reason = "It runs on Codex's shared daemon, which does not say what window shows it."
)

// focus reaches the threads of the ChatGPT app and of the daemon.
type focus struct{}

func (focus) MacApp(place sessions.Place) (agents.App, bool) {
	app := agents.App{BundleID: "com.openai.codex", Link: "codex://threads/" + url.PathEscape(place.ID.Native())}
	return app, place.Surface == ChatGPTApp
}

func (focus) Terminal(place sessions.Place, titleOf func(proc.Process) string) (proc.Process, error) {
	if place.Surface != CLI {
		return proc.Process{}, errDaemonHosts
	}
	uis, err := terminals()
	if err != nil {
		return proc.Process{}, err
	}
	var candidates []candidate
	for _, ui := range uis {
		if args, _ := ui.Args(); strings.EqualFold(ui.folder, place.Folder) && !slices.Contains(args, "--no-daemon") {
			candidates = append(candidates, candidate{process: ui.Process, args: args})
		}
	}
	name := ""
	if len(candidates) > 1 {
		name = threadName(place)
		for i := range candidates {
			candidates[i].title = titleOf(candidates[i].process)
		}
	}
	return chooseTerminal(candidates, place, name)
}

// chooseTerminal narrows the candidates by one clue after another, the surest first. A clue that fits none is ignored.
func chooseTerminal(candidates []candidate, thread sessions.Place, name string) (proc.Process, error) {
	id := thread.ID.Native()
	age := func(s candidate) time.Duration { return thread.Began.Sub(s.process.Started) }
	for _, fits := range []func(candidate) bool{
		func(s candidate) bool { return strings.Contains(s.title, id[:min(len(id), titleID)]) },
		func(s candidate) bool { return bearsName(s.title, name) },
		func(s candidate) bool { return slices.Contains(s.args, id) },
		func(s candidate) bool { return age(s) >= 0 || slices.Contains(s.args, "resume") },
		func(s candidate) bool { return age(s) >= 0 && age(s) <= firstThreadWithin },
	} {
		if left := slices.DeleteFunc(slices.Clone(candidates), func(s candidate) bool { return !fits(s) }); len(left) > 0 {
			candidates = left
		}
	}
	switch len(candidates) {
	case 0:
		return proc.Process{}, errNoTerminal
	case 1:
		return candidates[0].process, nil
	default:
		return proc.Process{}, errSeveralTerminals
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
