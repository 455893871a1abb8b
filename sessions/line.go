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

// The tones. Only a failed Claude session is Bad, so no Codex line is ever red.
const (
	Plain Tone = iota
	Good
	Doubtful
	Bad
)

// Line says in a few words what the session is doing or wants. It is empty in private mode.
func (s Session) Line() Line {
	switch {
	case s.State == Asking:
		if code := s.Detail.subject(); code != "" {
			return Line{Text: code, Tone: Doubtful, Code: true}
		}
		return Line{Text: cmp.Or(s.Detail.Description, s.Reason), Tone: Doubtful}
	case s.State == Failed && s.Reason != "":
		return Line{Text: "Failed: " + s.Reason, Tone: Bad}
	case s.State == Stopped && s.Reason != "":
		return Line{Text: "Stopped: " + s.Reason}
	case s.Verdict == Verified:
		return Line{Text: s.Verdict.Sentence(s.Claim), Tone: Good}
	case s.Verdict == CantTell:
		return Line{Text: s.Verdict.Sentence(s.Claim)}
	case s.Verdict != "":
		return Line{Text: s.Verdict.Sentence(s.Claim), Tone: Doubtful}
	default:
		return Line{Text: s.Reason}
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
