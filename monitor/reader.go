package monitor

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"telltale/agents"
	"telltale/detect"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/monitor/remote"
	"telltale/sessions"
)

// Reader is one look at the board. It also has Act, Locate and Health, as in api.Monitor.
type Reader struct {
	backend
	view api.View
	// Unknown counts the answers of which a scan cannot tell whether the user has read them, since no monitor saw them come.
	Unknown int
}

// Open asks the running monitor. If none answers it scans for itself, and stores no marks.
func Open(ctx context.Context, dir home.Dir, all agents.List) (*Reader, error) {
	client := api.NewClient(dir)
	if view, err := client.View(ctx); err == nil {
		return &Reader{backend: client, view: view}, nil
	}
	settings, settingsErr := dir.Settings(all.Keys()...)
	_ = dir.RememberPrivate(settings.Private) // The board is worth showing from a home that cannot be written.
	memory, stateErr := stateFile(dir).Load()
	board := sessions.NewBoard(all.Profiles(), memory, time.Now())
	facts := detect.Scan(ctx, all.ForDetection(), all.DetectionConfig(settings), slog.New(slog.DiscardHandler))
	board.Apply(time.Now(), append(facts, settingsTopic.trouble(settingsErr), stateTopic.trouble(stateErr))...)
	unknown := board.UnknownEndings()
	for _, ended := range append(board.Unjudged(), unknown...) {
		board.Apply(time.Now(), all.Judge(ctx, ended))
	}
	view := viewOf(board, sessions.SurfacesOf(all.Profiles()), nil, settings)
	return &Reader{backend: scan{dir, board}, view: view, Unknown: len(unknown)}, ctx.Err()
}

// View is the board as it was when the reader was opened.
func (r *Reader) View() api.View { return r.view }

// scan answers from a board that no monitor keeps.
type scan struct {
	dir   home.Dir
	board *sessions.Board
}

// Act is the monitor for as long as it takes to store the action.
func (s scan) Act(_ context.Context, action sessions.Action) error {
	if err := s.board.Act(action, time.Now()); err != nil {
		return err
	}
	s.board.Apply(time.Now())
	if err := s.dir.Create(); err != nil {
		return err
	}
	lock, err := lockHome(s.dir)
	if err != nil {
		return err
	}
	return errors.Join(saveState(s.dir, s.board.Memory(time.Now())), lock.Close())
}

func (s scan) Locate(_ context.Context, id sessions.ID) (sessions.Place, error) {
	return s.board.Place(id)
}

func (s scan) Health(context.Context) (api.Health, error) {
	machines, err := remote.StoredStatuses(s.dir)
	s.board.Apply(time.Now(), machinesTopic.trouble(err))
	return api.Health{Signalled: s.board.Signalled(), Troubles: s.board.Troubles(), Machines: machines}, nil
}

func (s scan) Relay(context.Context, api.Request) (api.Answer, error) {
	return api.Answer{}, errNoLinks
}
