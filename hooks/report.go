package hooks

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/sessions/transcript"
	"telltale/verdict"
	"telltale/verdict/report"
)

// diffMargin is how long before the hook's deadline the diff must have been read.
const diffMargin = 170 * time.Millisecond

// writeReport writes the session's report when a turn stops, and tells the user of it. It never blocks.
func writeReport(call event.Call) event.Answer {
	stops := call.Name == event.Stop || call.Name == event.Notify
	// If the agent has been sent back to work, this answer is not its last.
	sentBack := call.Earlier.Decision == event.Deny && !call.StopHookActive
	if !stops || sentBack || !call.Settings.Reports {
		return event.Answer{}
	}
	repo, ok := git.Find(call.Cwd)
	if !ok {
		return event.Answer{}
	}
	notice, err := saveReport(call, repo)
	if err != nil {
		call.Log.Warn("no report was written", "agent", call.Agent, "cause", err)
		// Only a notice of success has a path in it.
		summary, _, _ := strings.Cut(err.Error(), ":")
		notice = "No report, because " + summary + ". The cause is in Telltale's log."
	}
	if notice == "" || !call.Traits().QuietNotices || call.Settings.ReportNotice == home.NoticeNever {
		return event.Answer{}
	}
	return event.Answer{Notice: "Telltale: " + notice}
}

// saveReport returns what there is to tell the user, if anything.
func saveReport(call event.Call, repo git.Repo) (notice string, err error) {
	shown, err := ownEvidence(call, repo)
	if err != nil || shown == nil || !shown.Active() {
		return "", err
	}
	r := report.New(call.ID(), call.Caller.Title, shown)
	r.Running = false // The hook is the end of the turn, whether or not the log says so yet.
	ctx, cancel := context.WithDeadline(context.Background(), call.Deadline.Add(-diffMargin))
	defer cancel()
	if err := r.Compare(ctx, repo, ""); err != nil {
		return "", err
	}
	news := r.NewFindings(repo)
	page, err := r.Save(repo)
	if err != nil {
		return "", fmt.Errorf("it could not be written to the git folder: %w", err)
	}
	if len(r.Claims) == 0 && news == 0 && call.Settings.ReportNotice != home.NoticeAlways {
		return "", nil
	}
	notice = r.Headline() + "."
	if news == 1 {
		notice += " 1 new finding in the diff."
	} else if news > 1 {
		notice += fmt.Sprintf(" %d new findings in the diff.", news)
	}
	if len(shown.Unread) > 0 || ctx.Err() != nil {
		notice += " Not everything could be read."
	}
	return notice + " Report: " + textutil.Printable(page), nil
}

// ownEvidence reads the calling session's log. It gives nil if that is a subagent's, or another repository's.
func ownEvidence(call event.Call, repo git.Repo) (*verdict.Evidence, error) {
	if !transcript.PlainID(call.Session) {
		return nil, report.ErrUnfitID
	}
	shown, err := call.Evidence()
	if errors.Is(err, event.ErrNoLog) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the session's log could not be opened: %w", err)
	}
	header, err := report.Identify(call.LogPath(), call.Caller.Logs)
	if err != nil {
		return shown, nil // Nothing has been written to it yet, and the report says so.
	}
	began, ok := git.Find(header.Cwd)
	switch {
	case !ok || began.CommonDir != repo.CommonDir, header.Meta != nil && header.Meta.Subagent:
		return nil, nil
	case header.ID != call.ID():
		return nil, errors.New("the log is another session's")
	}
	return shown, nil
}
