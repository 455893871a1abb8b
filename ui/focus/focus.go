// Package focus brings a session's window, tab or pane to the front.
//
// A click looks at the processes around the session, turns what it saw into a Plan by
// a pure function, and carries the plan out. Everything here may wait on another
// program, so keep it off the UI thread.
package focus

import (
	"context"
	"errors"
	"runtime"

	"telltale/agents"
	"telltale/monitor/api"
	"telltale/sessions"
)

// Reach is how near to a session a click gets.
type Reach string

// The three results of a click.
const (
	Exact   Reach = "exact"
	AppOnly Reach = "app-only"
	Failed  Reach = "failed"
)

// Outcome is what came of a click.
type Outcome struct {
	Reach Reach `json:"result"`
	// Reason says why the result is not exact. It is always Telltale's own words,
	// with no name or folder in it, so private mode may show it.
	Reason string `json:"reason,omitempty"`
	// Missing is the permission that would have helped.
	Missing Permission `json:"missing_permission,omitempty"`
	// Detail is what the program that failed had to say. It may name anything.
	Detail string `json:"detail,omitempty"`
	// Command attaches a new terminal to a session that none shows. It is for the user to copy, and names a machine.
	Command string `json:"command,omitempty"`
}

// Board is the part of the monitor that a click needs.
type Board interface {
	Locate(ctx context.Context, id sessions.ID) (sessions.Place, error)
	Act(ctx context.Context, action sessions.Action) error
	api.Relayer
}

// Session raises a session and, unless that fails, marks it seen. It first tries to reach a machine that was lost.
func Session(ctx context.Context, all agents.List, board Board, id sessions.ID) Outcome {
	if id.Machine() != "" {
		if _, err := board.Relay(ctx, api.Request{Kind: api.Connect, ID: id}); err != nil {
			return failure(errors.Join(errOutOfReach, errors.New(err.Error()))) // Its timeout is not the app's.
		}
	}
	outcome := PlanOf(ctx, all, board, id).carryOut(ctx, Step.run)
	if outcome.Reach != Failed {
		if err := board.Act(ctx, sessions.Action{Verb: sessions.MarkSeen, ID: id}); err != nil {
			outcome.Detail = "it could not be marked seen: " + err.Error()
		}
	}
	return outcome
}

// Next is Session for the one that sessions.Next picked. The round moves on even if it cannot be raised.
func Next(ctx context.Context, all agents.List, board Board, id sessions.ID) Outcome {
	_ = board.Act(ctx, sessions.Action{Verb: sessions.Visit, ID: id}) // Session meets the same fault, and reports it.
	return Session(ctx, all, board, id)
}

// PlanOf works out how to reach a session, and changes nothing.
func PlanOf(ctx context.Context, all agents.List, board Board, id sessions.ID) Plan {
	if id.Machine() != "" {
		return planFar(ctx, board, id)
	}
	place, err := board.Locate(ctx, id)
	if errors.Is(err, sessions.ErrNoSession) {
		return Plan{Best: failure(errEnded)}
	}
	if err != nil {
		return Plan{Best: failure(errors.Join(errNoMonitor, err))}
	}
	return planAt(ctx, all, place)
}

func planAt(ctx context.Context, all agents.List, place sessions.Place) Plan {
	agent, _ := all.Find(place.ID.Agent())
	s, err := look(ctx, runtime.GOOS, agent, place)
	if err != nil {
		return Plan{Best: failure(err)}
	}
	return s.plan()
}

// carryOut stops at the first step that fails, and only then settles for the app.
func (p Plan) carryOut(ctx context.Context, run func(Step, context.Context) error) Outcome {
	for _, step := range p.Steps {
		if err := run(step, ctx); err != nil {
			outcome := outcomeOf(err)
			if errors.Is(err, errNoConnection) {
				outcome.Command = p.attach
			}
			if p.Fallback != nil && run(*p.Fallback, ctx) == nil {
				outcome.Reach = AppOnly
			}
			return outcome
		}
	}
	return p.Best
}
