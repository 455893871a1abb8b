package focus

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/sessions"
)

const (
	// firstThreadWithin is how soon after it starts a terminal UI opens its first thread.
	firstThreadWithin = 10 * time.Second
	// titleID is how much of a thread's id fits in a terminal's title.
	titleID = 29
)

// A suspect is a terminal UI in the folder of a thread on Codex's daemon. Nothing records which one shows the thread.
type suspect struct {
	process proc.Process
	args    []string
	title   string
}

func (s scene) codexUI(ctx context.Context) (proc.Process, error) {
	uis, err := detect.CodexUIs()
	if err != nil {
		return proc.Process{}, err
	}
	var suspects []suspect
	for _, ui := range uis {
		if args, _ := ui.Args(); strings.EqualFold(ui.Folder, s.place.Folder) && !slices.Contains(args, "--no-daemon") {
			suspects = append(suspects, suspect{process: ui.Process, args: args})
		}
	}
	name := ""
	if len(suspects) > 1 {
		name = threadName(s.place)
		for i := range suspects {
			suspects[i].title = s.terminalTitle(ctx, suspects[i].process)
		}
	}
	return chooseUI(suspects, s.place, name)
}

// chooseUI narrows the suspects by one clue after another, the surest first. A clue that fits none is ignored.
func chooseUI(suspects []suspect, thread sessions.Place, name string) (proc.Process, error) {
	id := thread.ID.Native()
	age := func(s suspect) time.Duration { return thread.Began.Sub(s.process.Started) }
	for _, fits := range []func(suspect) bool{
		func(s suspect) bool { return strings.Contains(s.title, id[:min(len(id), titleID)]) },
		func(s suspect) bool { return bearsName(s.title, name) },
		func(s suspect) bool { return slices.Contains(s.args, id) },
		func(s suspect) bool { return age(s) >= 0 || slices.Contains(s.args, "resume") },
		func(s suspect) bool { return age(s) >= 0 && age(s) <= firstThreadWithin },
	} {
		if left := slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool { return !fits(s) }); len(left) > 0 {
			suspects = left
		}
	}
	switch len(suspects) {
	case 0:
		return proc.Process{}, errNoUI
	case 1:
		return suspects[0].process, nil
	default:
		return proc.Process{}, errSeveralUIs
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
	index, _ := os.ReadFile(filepath.Join(thread.AgentHome, "session_index.jsonl"))
	name := ""
	for line := range bytes.Lines(index) {
		if gjson.GetBytes(line, "id").Str == thread.ID.Native() {
			name = gjson.GetBytes(line, "thread_name").Str
		}
	}
	return name
}

// terminalTitle is empty where the host will not tell.
func (s scene) terminalTitle(ctx context.Context, process proc.Process) string {
	seat := seatOf(ctx, process)
	if title := seat.paneTitle(); title != "" || seat.host.Kind != proc.Terminal {
		return title
	}
	target := s.target(seat)
	if target.Via == viaAccessibility {
		return ""
	}
	all, _ := target.desk().list(ctx)
	w, _ := target.choose(all)
	return w.title
}
