package sessions

// Verdict is what the log says about a claim in an agent's answer.
type Verdict string

// The six verdicts.
const (
	Verified      Verdict = "verified"
	Stale         Verdict = "stale"
	Contradicted  Verdict = "contradicted"
	Partial       Verdict = "partial"
	NoMatchingRun Verdict = "no_matching_run"
	CantTell      Verdict = "cant_tell"
)

// Verdicts lists the verdicts, worst first.
func Verdicts() []Verdict {
	return []Verdict{Contradicted, NoMatchingRun, Stale, Partial, CantTell, Verified}
}

// Check is the kind of thing that an answer claims to have passed.
type Check string

// The checks that claims are about.
const (
	Tests     Check = "tests"
	Build     Check = "build"
	Lint      Check = "lint"
	Typecheck Check = "typecheck"
)

// Doubtful reports whether the log casts doubt on the claim.
func (v Verdict) Doubtful() bool { return v != "" && v != Verified && v != CantTell }

// checkWords are the ways to speak of one check: as a claim, as a proven fact, and as a failure that follows "but".
type checkWords struct{ claimed, passed, failed string }

func (c Check) words() checkWords {
	switch c {
	case Build:
		return checkWords{"Says it builds", "Build succeeded", "the build failed"}
	case Lint:
		return checkWords{"Says lint is clean", "Lint passed", "it failed"}
	case Typecheck:
		return checkWords{"Says types check", "Type check passed", "the check failed"}
	default:
		return checkWords{"Says tests pass", "Tests passed", "they failed"}
	}
}

// Sentence gives the verdict on a claim in Telltale's own words.
func (v Verdict) Sentence(about Check) string {
	words := about.words()
	switch v {
	case Verified:
		return words.passed
	case Contradicted:
		return words.claimed + ", but " + words.failed
	case Stale:
		return words.claimed + ", edited since"
	case Partial:
		return words.claimed + ", only part was run"
	case NoMatchingRun:
		return words.claimed + ", no run found"
	default:
		return words.claimed + ", log can't tell"
	}
}

// Meaning is the verdict's line in a legend.
func (v Verdict) Meaning() string {
	switch v {
	case Verified:
		return "The log has a passing run, and no code changed after it"
	case Contradicted:
		return "The last such run in the log failed"
	case Stale:
		return "The run passed, and code was edited afterwards"
	case Partial:
		return "What passed was less than what is claimed"
	case NoMatchingRun:
		return "Nothing in the log could have been that check"
	default:
		return "The log does not show how the check went"
	}
}
