package focus

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"telltale/detect/proc"
	"telltale/sessions"
)

// sightLife is how long what was learnt of a process's host is kept: tabs open and close.
const sightLife = 10 * time.Second

// front is what the window system says of the user's attention.
type front struct {
	// known is false where there is no window system to ask.
	known bool
	// away is set when the screen is locked, or nobody has touched the machine for a while.
	away bool
	// pid is the process whose window has the keyboard.
	pid int
}

// sight works out which sessions are in front. Where it cannot tell, it says that they are not.
type sight struct {
	system frontWatcher
	// slots and terminals are cached by pid since a time.
	slots     map[int]hostSlot
	terminals map[int]int
	cached    time.Time

	// front and tmux belong to one look. The second holds each server's answer, by socket.
	front front
	tmux  map[string][]tmuxViewer
}

func newSight() *sight { return &sight{} }

func (s *sight) close() {
	s.system.close()
	s.slots, s.terminals, s.cached = nil, nil, time.Time{}
}

func (s *sight) inFront(ctx context.Context, all []*waiting) map[sessions.ID]bool {
	s.front, s.tmux = s.system.front(ctx), map[string][]tmuxViewer{}
	if s.front.away {
		return nil
	}
	if time.Since(s.cached) > sightLife {
		s.slots, s.terminals, s.cached = map[int]hostSlot{}, map[int]int{}, time.Now()
	}
	shown := map[sessions.ID]bool{}
	for _, w := range all {
		pid := cmp.Or(w.place.Terminal.PID, w.place.PID)
		if w.place.Terminal.PID != 0 || !w.place.Daemon {
			shown[w.id] = s.shows(ctx, pid, w.since, maxSlots)
		}
	}
	return shown
}

// shows reports whether a process's terminal is in front. Depth bounds a walk through nested tmux servers.
func (s *sight) shows(ctx context.Context, pid int, since time.Time, depth int) bool {
	slot := s.slotOf(ctx, pid)
	if slot.host.Name != proc.Tmux {
		return s.ownsFront(slot) && s.isFrontTab(ctx, slot)
	}
	if depth == 0 {
		return false
	}
	for _, viewer := range s.viewers(ctx, slot) {
		if viewer.panePID != slot.child || !viewer.focused {
			continue
		}
		if viewer.provesAttention(since, time.Now()) || s.shows(ctx, viewer.clientPID, since, depth-1) {
			return true
		}
	}
	return false
}

func (s *sight) slotOf(ctx context.Context, pid int) hostSlot {
	slot, known := s.slots[pid]
	if known {
		return slot
	}
	if process, err := proc.Lookup(pid); err == nil {
		slot = findHost(process)
	}
	if slot.host.Name == proc.Tmux {
		slot.socket = socketOf(ctx, slot.host.Process, func(string) bool { return true })
	}
	s.slots[pid] = slot
	return slot
}

// ownsFront leaves out editors, which do not say whether their terminal is on show.
func (s *sight) ownsFront(slot hostSlot) bool {
	isTerminal := slot.tty != "" && slot.host.Kind != proc.Editor && slot.host.Kind != proc.Multiplexer
	return s.front.known && isTerminal && slices.Contains(slot.owners, s.front.pid)
}

// isFrontTab is certain for a terminal program with only one tab in all its windows. Any other must say which is in front.
func (s *sight) isFrontTab(ctx context.Context, slot hostSlot) bool {
	if tty := s.system.frontTTY(ctx, slot.host.Host); tty != "" {
		return tty == slot.tty
	}
	if _, known := s.terminals[s.front.pid]; !known {
		s.terminals[s.front.pid] = terminalsBelow(s.front.pid)
	}
	return s.terminals[s.front.pid] == 1
}

// terminalsBelow counts the ttys of a process's children. It is 0 if they cannot be listed.
func terminalsBelow(pid int) int {
	var ttys []string
	for _, child := range childrenOf(pid) {
		if tty := child.TTY(); tty != "" && !slices.Contains(ttys, tty) {
			ttys = append(ttys, tty)
		}
	}
	return len(ttys)
}

// childrenOf lists a process's children, oldest first.
func childrenOf(pid int) []proc.Process {
	children := slices.DeleteFunc(allProcesses(), func(p proc.Process) bool { return p.Parent != pid })
	slices.SortStableFunc(children, func(a, b proc.Process) int { return cmp.Compare(a.Ticks, b.Ticks) })
	return children
}

// allProcesses leaves out what cannot be listed or looked at.
func allProcesses() []proc.Process {
	pids, _ := process.Pids()
	var all []proc.Process
	for _, pid := range pids {
		if found, err := proc.Lookup(int(pid)); err == nil {
			all = append(all, found)
		}
	}
	return all
}

func (s *sight) viewers(ctx context.Context, slot hostSlot) []tmuxViewer {
	viewers, asked := s.tmux[slot.socket]
	if !asked {
		viewers = parseTmuxViewers(slot.ask(ctx, Step{Command: slot.tmuxCommand("list-clients", "-F", tmuxViewerFormat)}))
		s.tmux[slot.socket] = viewers
	}
	return viewers
}

const tmuxViewerFormat = "#{client_pid} #{pane_pid} #{client_activity} #{focus-events} ,#{client_flags},"

// tmuxViewer is an attached client and its active pane.
type tmuxViewer struct {
	clientPID, panePID int
	// active is when the user last pressed a key in it.
	active time.Time
	// reportsFocus is set if its terminal tells tmux when it loses the keyboard. Without that, focused is always set.
	reportsFocus, focused bool
}

func parseTmuxViewers(answer string) []tmuxViewer {
	var viewers []tmuxViewer
	for line := range strings.Lines(answer) {
		var v tmuxViewer
		var active int64
		var flags string
		if _, err := fmt.Sscan(line, &v.clientPID, &v.panePID, &active, &v.reportsFocus, &flags); err != nil {
			continue
		}
		v.active = time.Unix(active, 0)
		v.focused = !v.reportsFocus || strings.Contains(flags, ",focused,")
		// A terminal in control mode draws its own tabs, of which tmux knows nothing.
		if !strings.Contains(flags, ",control-mode,") {
			viewers = append(viewers, v)
		}
	}
	return viewers
}

// provesAttention reports whether tmux alone shows that the user is at the pane, as it must over ssh:
// they have typed in the client since the session began to wait, or lately and it still has the keyboard.
func (v tmuxViewer) provesAttention(since, now time.Time) bool {
	lately := now.Sub(v.active) < awayAfter
	return lately && (v.reportsFocus || v.active.After(since))
}
