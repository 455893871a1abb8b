package report

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/evidence"
	"telltale/sessions/transcript"
)

// How long before the hook's deadline each stage must be over, and how much of a log can be read in that time.
const (
	waitMargin = 350 * time.Millisecond
	readMargin = 250 * time.Millisecond
	diffMargin = 170 * time.Millisecond
	hookTail   = 16 << 20
)

// Check writes the session's report when a turn stops, and tells Claude Code's user of it. It never blocks.
func Check(call event.Call) event.Answer {
	if call.Name != event.Stop && call.Name != event.Notify || !call.Settings.Reports {
		return event.Answer{}
	}
	// The agent has been sent back to work, so this answer is not its last.
	if call.Earlier.Decision == event.Deny && !call.StopHookActive {
		return event.Answer{}
	}
	repo, ok := git.Find(call.Cwd)
	if !ok {
		return event.Answer{}
	}
	notice, err := atStop(call, repo)
	if err != nil {
		call.Log.Warn("no report was written", "agent", call.Agent, "cause", err)
		// Only a notice of success has a path in it.
		summary, _, _ := strings.Cut(err.Error(), ":")
		notice = "No report, because " + summary + ". The cause is in Telltale's log."
	}
	if notice == "" || call.Agent != sessions.Claude || call.Settings.ReportNotice == home.NoticeNever {
		return event.Answer{}
	}
	return event.Answer{Notice: "Telltale: " + notice}
}

// atStop returns what there is to tell the user, if anything.
func atStop(call event.Call, repo git.Repo) (string, error) {
	shown, err := ownEvidence(call, repo)
	if err != nil || shown == nil || !shown.Active() {
		return "", err
	}
	r := New(call.ID(), shown)
	ctx, cancel := context.WithDeadline(context.Background(), call.Deadline.Add(-diffMargin))
	defer cancel()
	if err := r.Compare(ctx, repo, ""); err != nil {
		return "", err
	}
	news := r.newFindings(repo)
	page, err := r.Save(repo)
	if err != nil {
		return "", fmt.Errorf("it could not be written to the git folder: %w", err)
	}
	if len(r.Claims) == 0 && news == 0 && call.Settings.ReportNotice != home.NoticeAlways {
		return "", nil
	}
	notice := r.Headline() + "."
	if news > 0 {
		notice += fmt.Sprintf(" %s in the diff.", counted(news, "new finding"))
	}
	if len(shown.Unread) > 0 || ctx.Err() != nil {
		notice += " Not everything could be read."
	}
	return notice + " Report: " + strings.Map(printable, page), nil
}

// ownEvidence reads the calling session's log. It gives nil if that is a subagent's, or another repository's.
func ownEvidence(call event.Call, repo git.Repo) (*evidence.Evidence, error) {
	if !transcript.PlainID(call.Session) {
		return nil, errUnfitID
	}
	log := logOf(call)
	if log == "" {
		return nil, nil
	}
	source := sourceAt(call.Agent, log)
	source.Tail, source.Answer, source.Turn, source.WaitUntil = hookTail, call.LastMessage, call.Turn, call.Deadline.Add(-waitMargin)
	ctx, cancel := context.WithDeadline(context.Background(), call.Deadline.Add(-readMargin))
	defer cancel()
	shown, err := evidence.Load(ctx, source)
	if err != nil {
		return nil, fmt.Errorf("the session's log could not be opened: %w", err)
	}
	header, err := Identify(log)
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

// logOf is "" for a thread that keeps no log, such as the one in which Codex thinks of a title.
func logOf(call event.Call) string {
	if call.Name == event.Stop {
		return call.Transcript
	}
	for _, dir := range call.Settings.CodexDirs() {
		if names := transcript.Find(os.DirFS(dir), call.Agent, call.Session); len(names) > 0 {
			return filepath.Join(dir, names[0])
		}
	}
	return ""
}
