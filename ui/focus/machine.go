package focus

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"telltale/detect/proc"
	"telltale/internal/shell"
	"telltale/monitor/api"
	"telltale/sessions"
)

// This file plans the click on a session that runs on another machine. What that machine says only
// chooses among this one's windows: nothing that it names is opened or run.

// farSession is a session on another machine.
type farSession struct {
	id    sessions.ID
	board api.Relayer
	spot  api.Spot
	// machine and command are the user's own words for it. With no command, machine is an ssh alias.
	machine string
	command []string
}

func planFar(ctx context.Context, board api.Relayer, id sessions.ID) Plan {
	answer, err := board.Relay(ctx, api.Request{Kind: api.Describe, ID: id})
	if errors.Is(err, sessions.ErrNoSession) {
		return Plan{Best: failure(errEnded)}
	}
	if err != nil {
		return Plan{Best: failure(errors.Join(errNoAnswer, err))}
	}
	return farSession{id, board, answer.Spot, answer.Machine, answer.Command}.plan()
}

func (f farSession) plan() Plan {
	p := Plan{Best: Outcome{Reach: Exact}, attach: f.attachCommand()}
	if f.spot.Multiplexer != "" {
		selectPane := func(ctx context.Context) error { return f.ask(ctx, api.Select, "") }
		p.Steps = append(p.Steps, Step{Does: "select its pane, on its machine", call: selectPane})
	}
	switch {
	case f.spot.Editor != "":
		p.Steps = append(p.Steps, Step{Does: "raise the editor's window for its machine and folder", call: f.raiseEditor})
	case f.spot.InTerminal:
		p.Steps = append(p.Steps, Step{Does: "raise the terminal that holds the connection", call: f.raiseTerminal})
	default:
		p.Best = failure(errNotAttached)
		p.Best.Command = p.attach
	}
	return p
}

func (f farSession) ask(ctx context.Context, kind api.RequestKind, title string) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if _, err := f.board.Relay(ctx, api.Request{Kind: kind, ID: f.id, Title: title}); err != nil {
		return errors.Join(errNoAnswer, errors.New(err.Error())) // Its timeout is not the app's.
	}
	return nil
}

// program is the name of the program that reaches the machine.
func (f farSession) program() string {
	if len(f.command) == 0 {
		return "ssh"
	}
	return filepath.Base(f.command[0])
}

// names are the words by which a command line or a title may call the machine.
func (f farSession) names() []string {
	names := []string{withoutUser(f.machine)}
	if len(f.command) > 1 {
		names = append(names, withoutUser(f.command[len(f.command)-1]))
	}
	return names
}

func withoutUser(destination string) string {
	return destination[strings.LastIndexByte(destination, '@')+1:]
}

// attachCommand opens the session in a new terminal. It is empty if nothing can.
func (f farSession) attachCommand() string {
	var attach []string
	switch f.spot.Multiplexer {
	case proc.Tmux:
		attach = tmuxAttach(f.spot)
	case zellijHost:
		attach = []string{"zellij", "attach"}
	case "screen":
		attach = []string{"screen", "-x"}
	default:
		return ""
	}
	switch {
	case len(f.command) == 0:
		return shell.Quote(slices.Concat([]string{"ssh", "-t", f.machine}, attach)...)
	case f.program() == "ssh":
		return shell.Quote(slices.Concat([]string{f.command[0], "-t"}, f.command[1:], attach)...)
	}
	command := slices.Clone(f.command)
	if i := slices.Index(command, "-i"); i >= 0 && slices.Contains(command[:i], "exec") {
		command[i] = "-it" // As docker, podman and kubectl spell it.
	}
	return shell.Quote(append(command, attach...)...)
}

// tmuxAttach leaves out a pane or a socket that any shell on the way could read as more than a word.
func tmuxAttach(spot api.Spot) []string {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	isMadeOf := func(text, allowed string) bool { return text != "" && strings.Trim(text, allowed) == "" }
	attach := []string{"tmux"}
	if filepath.IsAbs(spot.Socket) && isMadeOf(strings.ToLower(spot.Socket), digits+letters+"/._-") && len(spot.Socket) < 108 {
		attach = append(attach, "-S", spot.Socket)
	}
	attach = append(attach, "attach")
	if number, isPane := strings.CutPrefix(spot.Pane, "%"); isPane && isMadeOf(number, digits) && len(number) < 10 {
		attach = append(attach, "-t", spot.Pane)
	}
	return attach
}

// raiseEditor raises the editor's remote window for the machine and the folder.
func (f farSession) raiseEditor(ctx context.Context) error {
	var failed error
	for _, editor := range runningEditors(f.spot.Editor) {
		lister := thisSystem().target(hostSlot{host: editor, owners: []int{editor.Process.PID}}).windowLister()
		all, err := lister.list(ctx)
		var chosen window
		if err == nil {
			chosen, err = f.editorWindow(all.windows)
		}
		if err == nil {
			return lister.raise(ctx, chosen)
		}
		failed = cmp.Or(failed, err)
	}
	return cmp.Or(failed, error(errNoRemoteWindow))
}

// runningEditors lists the main process of each running copy of an editor.
func runningEditors(name string) []proc.Hosting {
	var editors []proc.Hosting
	for _, process := range allProcesses() {
		if editor, _ := process.Host(); editor.Kind == proc.Editor && editor.Name == name && editor.Process.PID == process.PID {
			editors = append(editors, editor)
		}
	}
	return editors
}

// editorWindow chooses by the tag in a remote window's title, as in "a.go — shop [SSH: devbox]", and then by folder.
func (f farSession) editorWindow(windows []window) (window, error) {
	var named, inContainers []window
	for _, w := range windows {
		title, tag := cutRemoteTag(w.title)
		w.title = title
		words := strings.FieldsFunc(tag, func(r rune) bool { return strings.ContainsRune(" :()@", r) })
		isSSH := strings.HasPrefix(tag, "ssh:")
		switch {
		case tag == "" || isSSH != (f.program() == "ssh"):
		case slices.ContainsFunc(f.names(), func(name string) bool { return slices.Contains(words[1:], strings.ToLower(name)) }):
			named = append(named, w)
		case strings.HasPrefix(tag, "dev container"):
			inContainers = append(inContainers, w)
		}
	}
	// A dev container's tag has the name in its devcontainer.json, which need not be the container's.
	if named == nil {
		named = inContainers
	}
	chosen, err := byTitle(named, projectNames(filepath.Join("/", f.spot.Folder), "", nil))
	if errors.Is(err, errNoTitle) {
		err = errNoRemoteWindow
	}
	return chosen, err
}
