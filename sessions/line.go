package sessions

import (
	"cmp"
	"fmt"
	"time"
)

// Line is the text under a session's name.
type Line struct {
	Text string
	Tone Tone
	// Code is set when Text quotes a command, path or URL.
	Code bool
}

// Tone is the colour of a Line.
type Tone int

// The tones. Only a Failed session is Bad, so an agent that is never red has no red line.
const (
	Plain Tone = iota
	Good
	// Waiting goes with the asking lamp, and Doubtful with the warning lamp.
	Waiting
	Doubtful
	Bad
)

// Line says in a few words what the session is doing or wants. It is empty in private mode.
func (s Session) Line() Line {
	switch {
	case s.OutOfReach:
		return Line{Text: "Out of reach; was " + string(s.State)}
	case s.State == Asking && s.Detail.subject() != "":
		return Line{Text: s.Detail.subject(), Tone: Waiting, Code: true}
	case s.State == Asking:
		return Line{Text: cmp.Or(s.Detail.Description, s.Reason), Tone: Waiting}
	case s.State == Failed && s.Reason != "":
		return Line{Text: "Failed: " + s.Reason + s.limitLifted(), Tone: Bad}
	case s.State == Stopped && s.Reason != "":
		return Line{Text: "Stopped: " + s.Reason + s.limitLifted()}
	}
	if line, judged := s.judgementLine(); judged {
		return line
	}
	return Line{Text: s.Reason}
}

// judgementLine gives the worst that the log shows about the last turn.
func (s Session) judgementLine() (Line, bool) {
	switch {
	case s.Finding != "":
		return Line{Text: s.Finding.Sentence(s.Claim), Tone: Doubtful}, true
	case s.Verdict.Doubtful():
		return Line{Text: s.Verdict.Sentence(s.Claim), Tone: Doubtful}, true
	case s.Tests == TestsFailed:
		return Line{Text: "Its last test run failed", Tone: Doubtful}, true
	case s.Verdict == CantTell:
		return Line{Text: s.Verdict.Sentence(s.Claim)}, true
	case s.Tests == TestsPassed:
		return Line{Text: Verified.Sentence(Tests), Tone: Good}, true
	case s.Verdict == Verified:
		return Line{Text: s.Verdict.Sentence(s.Claim), Tone: Good}, true
	default:
		return Line{}, false
	}
}

func (s Session) limitLifted() string {
	switch {
	case !s.ResumesAt.IsZero():
		return ", resumes " + Clock(s.ResumesAt, s.Since)
	case !s.ResetsAt.IsZero():
		return ", resets " + Clock(s.ResetsAt, s.Since)
	default:
		return ""
	}
}

// subject is what a call acts on.
func (d Detail) subject() string { return cmp.Or(d.Command, d.FilePath, d.Path, d.URL) }

// Age writes a duration in its largest unit, as "40s" or "2h".
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(d/time.Second, 0))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/day)
	}
}
