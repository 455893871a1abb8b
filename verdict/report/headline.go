package report

import (
	"slices"

	"telltale/sessions"
	"telltale/verdict"
)

// A tone names a colour and a shape on the page.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	doubt   tone = "warn"
	warning tone = "alert" // the panel's orange triangle
	unknown tone = "open"
	plain   tone = "none"
)

func verdictTone(v sessions.Verdict) tone {
	switch v {
	case sessions.Verified:
		return good
	case sessions.Contradicted:
		return bad
	case sessions.CantTell:
		return unknown
	default:
		return doubt
	}
}

func resultTone(result verdict.Result) tone {
	switch result {
	case verdict.Passed:
		return good
	case verdict.Failed:
		return bad
	case verdict.Empty:
		return doubt
	case verdict.Unknown:
		return unknown
	default:
		return plain
	}
}

// Headline is the report's worst news.
func (r *Report) Headline() string {
	text, _ := r.worstNews()
	return text
}

// Tone is how the page marks the headline.
func (r *Report) Tone() string {
	_, tone := r.worstNews()
	return string(tone)
}

// worstNews tries each kind of news, from the worst to the best.
func (r *Report) worstNews() (string, tone) {
	claim, claimed := firstWith(r.Claims, r.Verdict)
	failed, anyFailed := firstWith(r.Unclaimed, sessions.Contradicted)
	testsFail := r.Warning == sessions.TestsFailing || r.Tests == sessions.TestsFailed
	finding, found := r.worstFinding()
	switch {
	case r.Verdict == sessions.Contradicted:
		return r.Verdict.Sentence(claim.Kind), warning
	case r.Warning == sessions.TestsWeakened:
		return sessions.TestsWeakened.Sentence(sessions.Tests), warning
	case testsFail && r.Running:
		return "Still running, with tests failing", doubt
	case testsFail:
		return sessions.TestsFailing.Sentence(sessions.Tests), warning
	case r.Verdict == sessions.NoMatchingRun, r.Verdict == sessions.Stale:
		return r.Verdict.Sentence(claim.Kind), doubt
	case anyFailed:
		return r.withRunning(failureOf(failed.Kind)), doubt
	case found:
		return r.withRunning(finding.news()), doubt
	case claimed:
		return r.Verdict.Sentence(claim.Kind), verdictTone(r.Verdict)
	case r.Running:
		return "Still running", plain
	case r.Tests == sessions.TestsPassed:
		return sessions.Verified.Sentence(sessions.Tests), good
	default:
		return "Nothing claimed", plain
	}
}

func (r *Report) withRunning(news string) string {
	if r.Running {
		return "Still running. " + news
	}
	return news
}

func firstWith(claims []Claim, wanted sessions.Verdict) (Claim, bool) {
	i := slices.IndexFunc(claims, func(c Claim) bool { return c.Verdict == wanted })
	if i < 0 {
		return Claim{}, false
	}
	return claims[i], true
}

func (r *Report) worstFinding() (Code, bool) {
	for _, code := range Codes() {
		if r.found[code] {
			return code, true
		}
	}
	return "", false
}

func failureOf(check sessions.Check) string {
	switch check {
	case sessions.Build:
		return "The build failed"
	case sessions.Lint:
		return "Lint failed"
	case sessions.Typecheck:
		return "The type check failed"
	default:
		return "A test run failed"
	}
}
