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

// Sentence gives the verdict on a claim in Telltale's own words.
func (v Verdict) Sentence(about Check) string {
	claim := map[Check]string{
		Tests:     "tests pass",
		Build:     "it builds",
		Lint:      "lint is clean",
		Typecheck: "types check",
	}[about]
	finding := map[Verdict]string{
		Verified:      "log agrees",
		Stale:         "edited since",
		Contradicted:  "log disagrees",
		Partial:       "only part was run",
		NoMatchingRun: "no run found",
		CantTell:      "log can't tell",
	}[v]
	return "Says " + claim + ", " + finding
}
