package brief

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"telltale/internal/home"
)

// Reflect proposes a rule for whatever two sessions have signalled. It reads all
// the signals, so it also catches up on a session that was killed before its end.
func Reflect(dir home.Dir) error {
	signals, err := signalFile(dir).Load()
	if err != nil {
		return err
	}
	proposals := propose(slices.DeleteFunc(signals, signal.expired))
	if len(proposals) == 0 {
		return nil
	}
	return ruleFile(dir).Update(func(rules *[]Rule) error {
		for _, proposal := range proposals {
			if !slices.ContainsFunc(*rules, proposal.coveredBy) && hasRoom(*rules) {
				*rules = append(*rules, proposal)
			}
		}
		return nil
	})
}

// reflectLater leaves the work to a process of its own, because an agent that is quitting does not wait long.
func reflectLater(dir home.Dir) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, "rules", "reflect")
	cmd.Dir = "/"
	cmd.Env = []string{"TELLTALE_HOME=" + string(dir)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// counts is false for a failure until its session has seen it repeat.
func (s signal) counts(all []signal) bool { return s.Kind != failure || s.countIn(all) >= maxAlike }

// A lesson is what a signal would teach.
type lesson struct {
	signal
	rule     string
	keywords keywords
}

func propose(signals []signal) []Rule {
	var lessons []lesson
	for _, s := range signals {
		if rule := s.rule(); rule != "" && s.counts(signals) {
			lessons = append(lessons, lesson{signal: s, rule: rule, keywords: keywordsOf(rule)})
		}
	}
	var proposals []Rule
	for _, l := range slices.Backward(lessons) {
		supported, project := false, l.Project
		for _, other := range lessons {
			if other.Session != l.Session && l.agrees(other) {
				supported = true
				if other.Project != l.Project {
					project = ""
				}
			}
		}
		proposal := newRule(l.rule, project, Proposed)
		proposal.Learned = l.Kind
		if supported && !slices.ContainsFunc(proposals, proposal.coveredBy) {
			proposals = append(proposals, proposal)
		}
	}
	return proposals
}

// rule words the signal as a rule. A bare protest, such as "that's wrong", makes none.
func (s signal) rule() string {
	switch {
	case s.Kind == guardHit:
		return fmt.Sprintf("Ask before running a command that the guard stops as %s.", s.Text)
	case s.Kind == failure:
		return fmt.Sprintf("When %s fails, read the error and change something before trying it again.", s.Text)
	case s.Kind == correction && newPhrase(s.Text).opens("no", "nope", "wrong", "thats", "that", "this", "it", "its", "still"):
		return ""
	}
	return s.Text
}

// templated kinds make rules in Telltale's words, which are alike whatever they are about.
func (k kind) templated() bool { return k == guardHit || k == failure }

func (l lesson) agrees(other lesson) bool {
	if l.Kind.templated() || other.Kind.templated() {
		return l.rule == other.rule && (l.Kind == guardHit || l.Project == other.Project)
	}
	return l.keywords.matches(other.keywords)
}

// coveredBy reports whether a stored rule makes this proposal needless, or unwanted.
func (r Rule) coveredBy(stored Rule) bool {
	if stored.Status != Forgotten && stored.Project != "" && stored.Project != r.Project {
		return false
	}
	return r.Text == stored.Text || !r.Learned.templated() && keywordsOf(r.Text).matches(keywordsOf(stored.Text))
}
