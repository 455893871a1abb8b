package sessions

import (
	"cmp"
	"time"

	"telltale/internal/textutil"
)

// This file turns an entry's status into the Session that is shown.

func (e *entry) describe(status Status, limits []Limit, now time.Time) Session {
	place, log, turn := e.found.Place, e.found.Log, status.Turn
	s := Session{
		ID:       place.ID,
		Agent:    place.ID.Agent(),
		Surface:  place.Surface,
		State:    status.State,
		Since:    e.since(status, now),
		Proof:    status.Proof,
		Detail:   status.Detail,
		Reason:   status.Reason,
		Name:     textutil.OneLine(cmp.Or(e.mark.Name, place.Name)),
		Folder:   place.Folder,
		Host:     textutil.OneLine(place.Host),
		Headless: place.Headless,
		Branch:   textutil.OneLine(log.Branch),
		Model:    textutil.OneLine(log.Model),
		Context:  log.Context,
		Limits:   log.Limits,
		Extras: Extras{
			AgentTitle:    e.profile.Title,
			RowTitle:      e.profile.surface(place.Surface).Title,
			Where:         e.where(),
			KnownFrom:     e.profile.inPlainWords(status.Proof),
			FolderName:    folderName(cmp.Or(place.Project, place.Folder)),
			Project:       place.Project,
			Worktree:      textutil.OneLine(place.Worktree),
			Home:          place.AgentHome,
			FirstID:       e.position.firstID,
			Arrived:       e.position.began,
			NeverRed:      e.profile.NeverRed,
			Caveats:       e.caveats(status),
			Refusal:       e.refusal,
			CurrentLimits: limits,
			Muted:         e.mark.Muted,
			Hidden:        e.mark.Hidden != "",
			Visited:       e.mark.Visited,
			Looked:        e.looked,
			Silent:        e.mark.Muted || e.looked || place.Headless || status.Proof == byUnverified,
			Seen:          status.atRest() && turn.LeftSomething() && turn.Ended.Equal(e.mark.SeenTurn),
		},
	}
	if status.State == Failed || status.State == Stopped {
		s.ResetsAt, s.ResumesAt = resetOf(turn.Fault, limits), log.ResumesAt
	}
	if status.atRest() {
		e.addJudgement(&s)
	}
	return s
}

func (e *entry) addJudgement(s *Session) {
	judgement := e.judgement()
	s.Verdict, s.Claim, s.Tests = judgement.Verdict, judgement.Claim, judgement.Tests
	s.Finding, s.Basis = judgement.Warning, judgement.Basis
	if s.State == Done {
		s.Warning = judgement.Warning
	}
}

// judgement is what is known against the ending on show: from its log, and else from the guard.
func (e *entry) judgement() Judgement {
	var judgement Judgement
	turn, refused := e.status.Turn, e.mark.Refused
	if e.judged.Turn.Equal(turn.Ended) {
		judgement = e.judged.Judgement
	}
	refusedInTurn := !refused.IsZero() && !refused.Before(turn.Began) && turn.Ending == Answered
	if judgement.Warning == "" && refusedInTurn && !turn.Ended.Equal(e.dismissed) {
		judgement.Warning = CommandRefused
	}
	return judgement
}

// caveats adds to the tracker's own those that follow from the agent's profile.
func (e *entry) caveats(status Status) []string {
	var caveats []string
	version := e.found.Place.Version
	if drift := e.profile.Tested.Drift(version); drift != "" && e.profile.Tested.Newest.Known() {
		caveats = append(caveats, e.profile.Title+" "+version.String()+" is "+drift+".")
	}
	caveats = append(caveats, status.Caveats...)
	if e.profile.NeverRed {
		caveats = append(caveats, e.profile.Title+" rows never turn red: silence is not failure.")
	}
	return caveats
}

// where says in words where the session runs.
func (e *entry) where() string {
	place := e.found.Place
	surface := e.profile.surface(place.Surface)
	where := cmp.Or(surface.Where, surface.Title)
	if place.Host != "" && !surface.OwnApp {
		where += " in " + textutil.OneLine(place.Host)
	}
	if place.Headless {
		where += ", headless"
	}
	return where
}

// since dates a state by its evidence, unless the board saw it begin. An ending keeps its date once it is seen.
func (e *entry) since(status Status, now time.Time) time.Time {
	dated := !status.Since.IsZero() && status.Since.Before(now)
	firstSight := e.shown.State == ""
	justSeen := e.shown.State.Unseen() && status.State == Idle
	switch {
	case dated && (firstSight || justSeen || status.State.Unseen()):
		return stamp(status.Since)
	case status.State == e.shown.State && !e.asksAnew(status):
		return e.shown.Since
	default:
		return stamp(now)
	}
}
