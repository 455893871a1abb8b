package remote

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/internal/textutil"
	"telltale/sessions"
)

const (
	// maxListed bounds a session's caveats and limits.
	maxListed = 6
	// maxAge is the furthest from now that a time is believed.
	maxAge = 10 * 365 * 24 * time.Hour
)

// holdsTooMany reports whether a line has more sessions than a board may, without decoding them.
// It matches keys as the decoder does: in any case, and each time that they occur.
func holdsTooMany(line []byte) bool {
	count := 0
	eachValue := func(object gjson.Result, name string, visit func(gjson.Result)) {
		object.ForEach(func(key, value gjson.Result) bool {
			if strings.EqualFold(key.Str, name) {
				visit(value)
			}
			return true
		})
	}
	eachValue(gjson.ParseBytes(line), "board", func(board gjson.Result) {
		eachValue(board, "sessions", func(all gjson.Result) { count += int(all.Get("#").Int()) })
	})
	return count > maxSessions
}

// intake makes what a machine says fit to show here.
type intake struct {
	machine  string
	profiles []sessions.Profile
	behind   time.Duration
	now      time.Time
}

// board returns the sessions that can be shown, and what the user should know of the rest.
func (in intake) board(b board) (taken []sessions.Session, caution *Fault) {
	known := make(map[sessions.ID]bool, len(b.Sessions))
	for i := range b.Sessions {
		if session, ok := in.session(&b.Sessions[i]); ok && !known[session.ID] {
			known[session.ID] = true
			taken = append(taken, session)
		}
	}
	switch unknown := len(b.Sessions) - len(taken); {
	case unknown > 0:
		caution = &Fault{
			Cause: fmt.Sprintf("%d of its sessions are of a kind that this Telltale does not know", unknown),
			Cure:  "Upgrade Telltale on this machine.",
		}
	case b.Omitted > 0:
		caution = &Fault{Cause: fmt.Sprintf("only its %d most urgent sessions are shown", maxSessions), Cure: "Close some there."}
	case b.Troubled:
		caution = &Fault{Cause: "something is not working there", Cure: "Run 'telltale doctor' there."}
	}
	return taken, caution
}

// session copies only what is listed here, so that a new field stays out until it is checked.
// The guard's refusal stays out for good: its card offers to change the guard on this machine.
func (in intake) session(s *sessions.Session) (sessions.Session, bool) {
	profile, surface, known := in.rowOf(s)
	if !known || !isFitID(s.ID) || !slices.Contains(sessions.States(), s.State) {
		return sessions.Session{}, false
	}
	checks := []sessions.Check{sessions.Tests, sessions.Build, sessions.Lint, sessions.Typecheck}
	taken := sessions.Session{
		ID:       s.ID.On(in.machine),
		Agent:    profile.ID,
		Surface:  surface.ID,
		Machine:  in.machine,
		State:    s.State,
		Since:    in.time(s.Since),
		Proof:    textutil.OneLine(s.Proof),
		Name:     textutil.OneLine(s.Name),
		Folder:   textutil.OneLine(s.Folder),
		Host:     textutil.OneLine(s.Host),
		Detail:   refiltered(s.Detail),
		Reason:   quoted(s.Reason),
		Verdict:  oneOf(s.Verdict, sessions.Verdicts()),
		Claim:    oneOf(s.Claim, checks),
		Tests:    oneOf(s.Tests, []sessions.TestResult{sessions.TestsPassed, sessions.TestsFailed}),
		Branch:   textutil.OneLine(s.Branch),
		Model:    textutil.OneLine(s.Model),
		Context:  sessions.Context{Tokens: max(s.Context.Tokens, 0), Window: max(s.Context.Window, 0)},
		Limits:   in.limits(s.Limits),
		Headless: s.Headless,
		Extras:   in.extras(s),
	}
	taken.AgentTitle, taken.RowTitle, taken.NeverRed = profile.Title, surface.Title, profile.NeverRed
	if s.State == sessions.Done {
		taken.Warning = oneOf(s.Warning, sessions.Warnings())
	}
	if s.State == sessions.Failed && profile.NeverRed {
		taken.State = sessions.Stopped
	}
	return taken, true
}

func (in intake) extras(s *sessions.Session) sessions.Extras {
	extras := sessions.Extras{
		Where:         textutil.OneLine(s.Where) + " on " + in.machine,
		KnownFrom:     textutil.OneLine(s.KnownFrom),
		Home:          textutil.OneLine(s.Home),
		FolderName:    textutil.OneLine(s.FolderName),
		Project:       textutil.OneLine(s.Project),
		Worktree:      textutil.OneLine(s.Worktree),
		Arrived:       in.time(s.Arrived),
		CurrentLimits: in.limits(s.CurrentLimits),
		ResetsAt:      in.time(s.ResetsAt),
		ResumesAt:     in.time(s.ResumesAt),
		Finding:       oneOf(s.Finding, sessions.Warnings()),
		Basis: sessions.Basis{
			Command: refiltered(sessions.Detail{Command: s.Basis.Command}).Command,
			Counts:  quoted(s.Basis.Counts),
			Reason:  quoted(s.Basis.Reason),
			At:      in.time(s.Basis.At),
		},
		Muted:   s.Muted,
		Hidden:  s.Hidden,
		Visited: in.time(s.Visited),
		Looked:  s.Looked,
		Silent:  s.Silent,
		Seen:    s.Seen,
	}
	if isFitID(s.FirstID) {
		extras.FirstID = s.FirstID.On(in.machine)
	}
	for _, caveat := range s.Caveats[:min(len(s.Caveats), maxListed)] {
		extras.Caveats = append(extras.Caveats, quoted(caveat))
	}
	return extras
}

// rowOf finds a session's agent and surface among those known here.
func (in intake) rowOf(s *sessions.Session) (sessions.Profile, sessions.SurfaceProfile, bool) {
	for _, profile := range in.profiles {
		for _, surface := range profile.Surfaces {
			if profile.ID == s.ID.Agent() && surface.ID == s.Surface {
				return profile, surface, true
			}
		}
	}
	return sessions.Profile{}, sessions.SurfaceProfile{}, false
}

// isFitID refuses an id that names another machine, or could do harm where ids are printed.
func isFitID(id sessions.ID) bool {
	return id.Machine() == "" && id.Native() != "" && textutil.OneLine(string(id)) == string(id)
}

// oneOf returns the value if it is among those known, and else none.
func oneOf[T comparable](value T, known []T) (none T) {
	if slices.Contains(known, value) {
		return value
	}
	return none
}

func refiltered(detail sessions.Detail) sessions.Detail {
	if detail == (sessions.Detail{}) {
		return detail
	}
	for _, field := range []*string{&detail.Command, &detail.FilePath, &detail.Path, &detail.URL, &detail.Description} {
		*field = textutil.OneLine(*field) // A filtered one is no longer, and filtering megabytes takes time.
	}
	input, _ := json.Marshal(detail) // Strings always encode.
	return sessions.Filter(input)
}

func (in intake) limits(limits []sessions.Limit) []sessions.Limit {
	var taken []sessions.Limit
	for _, limit := range limits[:min(len(limits), maxListed)] {
		limit.UsedPercent, limit.ResetsAt = min(max(limit.UsedPercent, 0), 100), in.time(limit.ResetsAt)
		taken = append(taken, limit)
	}
	return taken
}

// time moves a time from the machine's clock to this one's.
func (in intake) time(there time.Time) time.Time {
	if there.IsZero() {
		return there
	}
	here := there.Add(in.behind)
	if here.Sub(in.now).Abs() > maxAge {
		here = in.now.Truncate(time.Second)
	}
	return here.UTC()
}
