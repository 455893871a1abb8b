package brief

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"telltale/hooks/internal/session"
	"telltale/internal/home"
	"telltale/internal/secrets"
	"telltale/internal/textutil"
)

const (
	maxRuleLength = 400
	maxRules      = 500
)

// Rule is one line that agents are given at the start of a session, once it is Active.
type Rule struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	Text   string `json:"text"`
	// Project is the folder that the rule is for, or empty for all.
	Project string `json:"project,omitempty"`
	// Learned is the kind of signal behind the rule, or empty if the user stated it.
	Learned kind      `json:"learned,omitempty"`
	Added   time.Time `json:"added"`
}

// Status is where a rule stands with the user.
type Status string

// The statuses. A Forgotten rule is kept only so that it is not proposed again.
const (
	Proposed  Status = "proposed"
	Active    Status = "active"
	Forgotten Status = "forgotten"
)

// ErrNoRule is wrapped by the error for an id that names no rule.
var ErrNoRule = errors.New("there is no rule")

// Rules lists the active and proposed rules, oldest first. Their texts are masked, and on one line.
func Rules(dir home.Dir) ([]Rule, error) {
	rules, err := ruleFile(dir).Load()
	for i := range rules {
		rules[i].Text = textutil.Flat(rules[i].Text) // The file may have been edited.
	}
	return slices.DeleteFunc(rules, Rule.forgotten), err
}

// Accept makes a proposal a rule, from the next session on.
func Accept(dir home.Dir, id string) error { return setStatus(dir, id, Active) }

// Forget withdraws a rule or a proposal for good.
func Forget(dir home.Dir, id string) error { return setStatus(dir, id, Forgotten) }

func ruleFile(dir home.Dir) home.File[[]Rule] {
	return home.File[[]Rule]{Path: dir.Path("rules.json"), Version: 1}
}

func (r Rule) forgotten() bool { return r.Status == Forgotten }

func setStatus(dir home.Dir, id string, status Status) error {
	return ruleFile(dir).Update(func(rules *[]Rule) error {
		i := slices.IndexFunc(*rules, func(r Rule) bool { return r.ID == id && !r.forgotten() })
		if i < 0 {
			return fmt.Errorf("%w %q; 'telltale rules' lists the ids", ErrNoRule, id)
		}
		(*rules)[i].Status = status
		return nil
	})
}

// newRule gives the same id to the same words in the same scope, so that saying them twice makes one rule.
func newRule(text, project string, status Status) Rule {
	id := session.Digest(project + "\n" + strings.ToLower(strings.TrimRight(text, ".!")))[:8]
	return Rule{ID: id, Status: status, Text: text, Project: project, Added: time.Now().UTC().Truncate(time.Second)}
}

// add stores a rule that the user stated, even one that they once forgot.
func add(dir home.Dir, text, project string) (Rule, error) {
	if length := utf8.RuneCountInString(text); length > maxRuleLength {
		return Rule{}, fmt.Errorf("it has %d characters; shorten it to %d", length, maxRuleLength)
	}
	// The first masking sees line breaks, and the second what control characters had split.
	rule := newRule(secrets.Mask(textutil.Flat(secrets.Mask(text))), project, Active)
	if rule.Text == "" {
		return Rule{}, errors.New("it is empty; write it after \"remember:\"")
	}
	return rule, ruleFile(dir).Update(func(rules *[]Rule) error {
		*rules = slices.DeleteFunc(*rules, func(r Rule) bool { return r.ID == rule.ID })
		if !hasRoom(*rules) {
			return fmt.Errorf("there are %d rules already; drop some with 'telltale rules forget'", maxRules)
		}
		*rules = append(*rules, rule)
		return nil
	})
}

func hasRoom(rules []Rule) bool {
	return len(slices.DeleteFunc(slices.Clone(rules), Rule.forgotten)) < maxRules
}
