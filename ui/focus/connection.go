package focus

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"telltale/detect/proc"
	"telltale/monitor/api"
)

// This file finds the terminal here that holds a connection to another machine. Ports cannot tell:
// a shared connection has none of its own, a jump host hides them, and tmux outlives them.

const (
	// loginLag is the most by which a client is taken to be older than its login there,
	// and clearLead how much further off every other client must be.
	loginLag  = 3 * time.Second
	clearLead = 5 * time.Second
)

// client is a program in a terminal that may hold the connection.
type client struct {
	process proc.Process
	// named is set if its command line names the machine.
	named bool
}

func (f farSession) raiseTerminal(ctx context.Context) error {
	clients := f.clients()
	named := slices.DeleteFunc(slices.Clone(clients), func(c client) bool { return !c.named })
	if len(clients) == 0 {
		return errNoConnection
	}
	// Even a lone client is marked, since the terminal that shows the session may be on a third machine.
	raise, err := f.findMarked(ctx, clients)
	if err != nil {
		return err
	}
	if raise != nil {
		return raise(ctx)
	}
	if len(named) == 0 {
		return errNoConnection
	}
	chosen, ok := byAge(named, f.spot.LoginAge, time.Now())
	if !ok {
		return errSeveralConnections
	}
	return raiseClient(ctx, chosen)
}

// clients lists the programs of the link's kind that have a terminal.
func (f farSession) clients() []client {
	programs := []string{f.program()}
	if f.program() == "ssh" {
		programs = append(programs, "mosh-client")
	}
	var clients []client
	for _, process := range allProcesses() {
		if !slices.Contains(programs, process.Name) || process.TTY() == "" {
			continue
		}
		args, err := process.Args()
		// The ssh that carries another to a jump host shares its terminal.
		if err != nil || slices.Contains(args, "-W") {
			continue
		}
		names := func(arg string) bool { return slices.Contains(f.names(), withoutUser(arg)) }
		clients = append(clients, client{process, slices.ContainsFunc(strings.Fields(strings.Join(args, " ")), names)})
	}
	return clients
}

// byAge is for terminals whose titles cannot be read. Of several clients, it takes only a clear winner.
func byAge(clients []client, loginAge time.Duration, now time.Time) (client, bool) {
	lag := func(c client) time.Duration { return (now.Sub(c.process.Started) - loginAge).Abs() }
	ranked := slices.SortedFunc(slices.Values(clients), func(a, b client) int { return cmp.Compare(lag(a), lag(b)) })
	if len(ranked) == 1 {
		return ranked[0], true
	}
	return ranked[0], lag(ranked[0]) <= loginLag && lag(ranked[1])-lag(ranked[0]) >= clearLead
}

// findMarked has the machine give its terminal a title that no other has, and looks for it here.
// It returns how to raise that terminal, or nil if the mark was not seen.
func (f farSession) findMarked(ctx context.Context, clients []client) (raise func(context.Context) error, err error) {
	before := readTitles(ctx, clients)
	if len(before) == 0 {
		return nil, nil
	}
	mark := newMark()
	var found title
	defer func() {
		_ = f.ask(ctx, api.RestoreTitle, "") // A title that stays marked does no harm.
		found.restoreFrom(before)
	}()
	request := api.MarkTitle
	for range markAttempts {
		// Again each time, since a working agent animates its title.
		if err := f.ask(ctx, request, mark); err != nil {
			return nil, err
		}
		request = api.RenewMark
		time.Sleep(markInterval)
		after := readTitles(ctx, clients)
		if i := slices.IndexFunc(after, func(t title) bool { return strings.Contains(t.window.title, mark) }); i >= 0 {
			found = after[i]
			return found.raise, nil
		}
	}
	// A pane always shows its terminal's title, so if all are panes, none of them holds the connection.
	if len(before) == len(clients) && !slices.ContainsFunc(before, func(t title) bool { return t.lister != nil }) {
		return nil, errNoConnection
	}
	return nil, nil
}

// title is the title of a client's pane or, with a lister, of one of its app's windows.
type title struct {
	client client
	window window
	lister windowLister
}

// readTitles lists each app's windows once, however many clients it holds.
func readTitles(ctx context.Context, clients []client) []title {
	var titles []title
	listed := map[int]bool{}
	for _, c := range clients {
		slot := slotOf(ctx, c.process)
		if slot.tmux.pane.id != "" || slot.wezterm.pane != nil {
			titles = append(titles, title{client: c, window: window{id: slot.tty, title: slot.paneTitle(), tty: slot.tty}})
			continue
		}
		if len(slot.owners) == 0 || slot.host.Kind == proc.Multiplexer || listed[slot.owners[len(slot.owners)-1]] {
			continue
		}
		listed[slot.owners[len(slot.owners)-1]] = true
		lister := thisSystem().target(slot).windowLister()
		all, _ := lister.list(ctx) // Raising meets the same fault, and reports it.
		for _, w := range all.windows {
			if slot.host.Kind == proc.Terminal && terminalsBelow(slot.host.Process.PID) == 1 {
				w.tty = slot.tty
			}
			titles = append(titles, title{c, w, lister})
		}
	}
	return titles
}

func (t title) raise(ctx context.Context) error {
	if t.lister != nil {
		return t.lister.raise(ctx, t.window)
	}
	return raiseClient(ctx, t.client)
}

// restoreFrom writes the old title back, since not every terminal can save one. It is never sent to the machine.
func (t title) restoreFrom(before []title) {
	i := slices.IndexFunc(before, func(old title) bool { return old.window.id == t.window.id })
	if i >= 0 && t.window.tty != "" {
		_ = writeToTerminal(t.window.tty, setTitle(before[i].window.title)) // A wrong title does no harm.
	}
}

// raiseClient takes the route of a session that runs in the client's terminal.
func raiseClient(ctx context.Context, c client) error {
	s := thisSystem()
	s.place.Folder, _ = c.process.Dir() // Only an editor's terminal needs it.
	outcome := s.around(ctx, c.process).plan().carryOut(ctx, Step.run)
	if outcome.Reach == Exact {
		return nil
	}
	return shortfall{outcome}
}

// shortfall is the error of a step that carried out a plan of its own, and says what came of that.
type shortfall struct{ outcome Outcome }

func (s shortfall) Error() string { return s.outcome.Reason }

func outcomeOf(err error) Outcome {
	if short, ok := errors.AsType[shortfall](err); ok {
		return short.outcome
	}
	return failure(err)
}
