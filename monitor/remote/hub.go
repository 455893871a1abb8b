package remote

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"time"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	// actTimeout is shorter than the time for which a display waits on the monitor.
	actTimeout     = 1500 * time.Millisecond
	requestTimeout = 45 * time.Second
)

// Hub keeps a link to each machine on the list. With none, it runs nothing.
type Hub struct {
	dir      home.Dir
	profiles []sessions.Profile
	log      *slog.Logger
	changed  func()
	timing   timing
	running  sync.WaitGroup

	mu     sync.Mutex
	links  []*link
	closed bool
}

// NewHub connects to nothing until Reload. It calls changed whenever Listings or Statuses would differ.
func NewHub(dir home.Dir, profiles []sessions.Profile, log *slog.Logger, changed func()) *Hub {
	return &Hub{dir: dir, profiles: profiles, log: log, changed: changed, timing: usualTiming()}
}

// Reload makes the links match the stored list. If that cannot be read, they stay as they are.
func (h *Hub) Reload() error {
	differs, err := h.reload()
	if differs {
		h.changed()
	}
	return err
}

func (h *Hub) reload() (differs bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	machines, err := List(h.dir)
	if err != nil || h.closed {
		return false, err
	}
	before := h.links
	h.links = nil
	for _, machine := range machines {
		if i := slices.IndexFunc(before, func(l *link) bool { return l.machine.isReachedLike(machine) }); i >= 0 {
			h.links = append(h.links, before[i])
		} else {
			h.links = append(h.links, h.startLink(machine))
		}
	}
	for _, l := range before {
		if !slices.Contains(h.links, l) {
			l.stop()
		}
	}
	return !slices.Equal(before, h.links), nil
}

func (h *Hub) startLink(machine Machine) *link {
	ctx, stop := context.WithCancel(context.Background())
	l := &link{
		machine: machine, dir: h.dir, log: h.log, timing: h.timing, profiles: h.profiles, changed: h.changed,
		stop: stop, wake: make(chan struct{}, 1), settled: make(chan struct{}), state: api.Connecting,
	}
	if machine.Stopped != nil {
		l.state, l.fault = api.Stopped, machine.Stopped
	}
	h.running.Go(func() { l.run(ctx) })
	return l
}

// Close ends every link, and waits until their commands have gone.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	for _, l := range h.links {
		l.stop()
	}
	h.mu.Unlock()
	h.running.Wait()
}

func (h *Hub) all() []*link {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.links
}

// Alias is what private mode calls the machine at an index of the list. No name starts like it.
func Alias(index int) string { return "@" + strconv.Itoa(index+1) }

func (h *Hub) find(nameOrAlias string) (*link, error) {
	for i, l := range h.all() {
		if nameOrAlias == l.machine.Name || nameOrAlias == Alias(i) {
			return l, nil
		}
	}
	return nil, ErrNoMachine
}

// Listings returns each machine's sessions, for Compose.
func (h *Hub) Listings() []sessions.Listing {
	var listings []sessions.Listing
	for i, l := range h.all() {
		listings = append(listings, l.listing(Alias(i)))
	}
	return listings
}

// Statuses says how each link stands.
func (h *Hub) Statuses() []api.MachineStatus {
	var statuses []api.MachineStatus
	for _, l := range h.all() {
		statuses = append(statuses, l.status())
	}
	return statuses
}

// Troubled reports whether a link waits for the user. A machine that is merely switched off is no trouble.
func (h *Hub) Troubled() bool {
	return slices.ContainsFunc(h.Statuses(), func(s api.MachineStatus) bool { return s.State == api.Stopped })
}

// Act applies an action on the machine that its id names.
func (h *Hub) Act(ctx context.Context, action sessions.Action) error {
	l, err := h.find(action.ID.Machine())
	if err != nil {
		return sessions.ErrNoSession
	}
	ctx, cancel := context.WithTimeout(ctx, actTimeout)
	defer cancel()
	return l.act(ctx, action)
}

// ActOnAll applies an action about the whole board on every machine that is in reach.
func (h *Hub) ActOnAll(ctx context.Context, action sessions.Action) error {
	ctx, cancel := context.WithTimeout(ctx, actTimeout)
	defer cancel()
	links := h.all()
	failures := make([]error, len(links))
	var acting sync.WaitGroup
	for i, l := range links {
		acting.Go(func() { failures[i] = l.act(ctx, action) })
	}
	acting.Wait()
	return errors.Join(slices.DeleteFunc(failures, func(err error) bool { return errors.Is(err, errOutOfReach) })...)
}

// Relay implements api.Monitor.
func (h *Hub) Relay(ctx context.Context, request api.Request) (api.Answer, error) {
	l, err := h.find(cmp.Or(request.ID.Machine(), request.Machine))
	if err != nil {
		return api.Answer{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if request.Kind == api.Connect {
		return api.Answer{}, l.connect(ctx)
	}
	return l.call(ctx, request)
}

// StoredStatuses is Statuses while no monitor runs.
func StoredStatuses(dir home.Dir) ([]api.MachineStatus, error) {
	machines, err := List(dir)
	var statuses []api.MachineStatus
	for _, machine := range machines {
		status := api.MachineStatus{Name: machine.Name, State: api.Unwatched}
		if stop := machine.Stopped; stop != nil {
			status.State, status.Cause, status.Cure = api.Stopped, stop.Cause, stop.Cure
		}
		statuses = append(statuses, status)
	}
	return statuses, err
}

// Overlay gives each stored machine the status that a running monitor has for it, if it has one.
func Overlay(stored, live []api.MachineStatus) []api.MachineStatus {
	statuses := slices.Clone(stored)
	for _, status := range live {
		if i := slices.IndexFunc(statuses, func(s api.MachineStatus) bool { return s.Name == status.Name }); i >= 0 {
			statuses[i] = status
		}
	}
	return statuses
}
