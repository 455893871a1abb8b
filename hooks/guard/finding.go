package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"telltale/hooks/event"
	"telltale/internal/secrets"
	"telltale/internal/shell"
	"telltale/internal/textutil"
)

// finding is a rule that a call breaks.
type finding struct {
	rule *Rule
	// subject is the path or the fault that the rule was broken by, if it has one.
	subject string
	// command broke the rule, and index is its place in the line.
	command shell.Command
	index   int
	// cwd is the folder in which the agent would follow any advice.
	cwd string
	// repository is the one in which the user could allow the rule.
	repository string

	// search is set for a command that is nearly always harmless. The finding counts only once it has found a loss.
	search func(context.Context) loss
	// loss is empty unless git has said what would be lost.
	loss loss
}

func (f finding) counts() bool { return f.search == nil || !f.loss.isEmpty() }

// findings is a list that can be read while a judge that ran out of time still adds to it.
type findings struct {
	// allowed are the ids of the rules that the user has allowed everywhere.
	allowed []string

	mu  sync.Mutex
	all []finding
}

func (f *findings) add(found finding) {
	if slices.Contains(f.allowed, found.rule.ID) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if last := len(f.all) - 1; last >= 0 && repeats(f.all[last], found) {
		return
	}
	f.all = append(f.all, found)
}

func repeats(earlier, later finding) bool {
	return earlier.rule == later.rule && earlier.index == later.index && earlier.search == nil
}

func (f *findings) list() []finding {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.all)
}

func (f *findings) replace(all []finding) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.all = slices.Clone(all)
}

// worstOf gives the first of the gravest findings.
func worstOf(all []finding) (worst finding, found bool) {
	for _, f := range all {
		if !f.counts() {
			continue
		}
		// Any other rule says more than that a path is outside the project.
		saysMore := worst.rule == &deleteOutside && f.rule != worst.rule
		if !found || saysMore || f.rule.Decision > worst.rule.Decision {
			worst, found = f, true
		}
	}
	return worst, found
}

// effect completes "this would …".
func (f finding) effect() string {
	effect := f.rule.Loses
	switch {
	case f.loss.isEmpty():
	case f.rule == &gitReset, f.rule == &gitDiscard:
		effect = "discard " + f.loss.String()
	default:
		effect = "delete " + f.loss.String()
	}
	if f.subject != "" {
		effect += " (" + printable(f.subject) + ")"
	}
	return effect
}

// answer tells the person what is at stake, and the model also what to do.
func (f finding) answer() event.Answer {
	question := fmt.Sprintf("Telltale guard, rule %s: this would %s.", f.rule.ID, f.effect())
	next := "If it is needed, ask the user to run it, or to allow it in Telltale."
	if advice := f.advice(); advice != "" {
		next = "Instead, " + advice + ". Otherwise ask the user to run it, or to allow it in Telltale."
	}
	return event.Answer{Decision: f.rule.Decision, Rule: f.rule.ID, Question: question, Reason: question + " " + next}
}

// printable makes a path from a command fit to quote.
func printable(text string) string {
	const maxMasked = 16 << 10
	text = text[:min(len(text), maxMasked)]
	standIns := strings.NewReplacer(shell.Unset, "$…", shell.Uncommitted, "…", shell.Untracked, "…", shell.Unknown, "…")
	text = standIns.Replace(text)
	return textutil.OneLine(secrets.Mask(text))
}
