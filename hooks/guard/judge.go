// Package guard stops destructive commands before they run, and warns about secrets once they are written.
// It is a net for accidents, not a sandbox.
package guard

import (
	"fmt"
	"slices"
	"strings"

	"telltale/hooks/event"
	"telltale/internal/secrets"
	"telltale/internal/shell"
	"telltale/internal/textutil"
)

// judge keeps the gravest rule that a command line breaks.
type judge struct {
	Scene
	worst *Rule
	// subject is the path or the fault that the rule was broken by, if it has one.
	subject string
	// excused are the rules that the command in hand cannot break.
	excused []*Rule
}

// Judge decides on a command line without running it.
func (s Scene) Judge(line string) event.Answer {
	j := judge{Scene: s}
	j.judgeLine(shell.Parse(line, s.env))
	return j.answer()
}

// judgeLine takes what the parser made of a line.
func (j *judge) judgeLine(commands []shell.Command, err error) {
	for _, c := range commands {
		j.judgeCommand(c)
	}
	if err != nil {
		j.hit(&unreadable, err.Error())
	}
}

func (j *judge) judgeCommand(c shell.Command) {
	// With no argument to count down, nothing ends the recursion.
	if c.Recursive && len(c.Args) == 0 && (c.Piped || c.Background) {
		j.hit(&forkBomb, "")
	}
	// To the rm of macOS, an option after a path is one more path.
	if c.Name != "rm" && isRehearsal(c.Args) {
		// Its redirections are real all the same.
		c.Name, c.Args = "", nil
	}
	if !slices.ContainsFunc(c.Via, startsContainer) {
		j.judgeFiles(c)
	}
	j.judgeProgram(c)
	if tool, ok := launched(c); ok {
		j.judgeProgram(tool)
	}
}

// startsContainer recognises a container made for one command, whose files go with it.
func startsContainer(wrapper string) bool {
	program, ok := strings.CutSuffix(wrapper, " run")
	return ok && shell.Listed("docker docker-compose podman nerdctl", program)
}

func (j *judge) judgeProgram(c shell.Command) {
	j.excused = j.excuses(c)
	j.judgeTool(c)
	j.judgeDatabase(c)
	switch c.Name {
	case "git":
		j.judgeGitPaths(c)
	case "kill":
		// As the first argument, -1 is a signal; later it is every process.
		if len(c.Args) > 1 && c.Args[len(c.Args)-1] == "-1" && c.Args[0] != "-0" {
			j.hit(&machine, "")
		}
	}
}

// excuses lists the rules that do not apply, because what the command works on is made to be thrown away.
func (s Scene) excuses(c shell.Command) []*Rule {
	switch {
	case c.Name == "git":
		// Branches and stashes are not excused: a work tree in a temp folder shares them with its repository.
		// Nor is anything, when the agent's own work is in one.
		if s.isScratch(c.Dir) && !s.isTemporary(s.target(s.env.Dir+"/*")) {
			return []*Rule{&gitReset, &gitDiscard, &gitClean}
		}
	case s.usesScratchDatabase(c):
		return []*Rule{&databaseDrop, &databaseRows}
	}
	return nil
}

func (j *judge) hit(rule *Rule, subject string) {
	if rule == nil || slices.Contains(j.excused, rule) || slices.Contains(j.allowed, rule.ID) {
		return
	}
	// Any other rule says more than that a path is outside the project.
	if j.worst == nil || j.worst == &deleteOutside && rule != j.worst || rule.Decision > j.worst.Decision {
		j.worst, j.subject = rule, subject
	}
}

func (j *judge) answer() event.Answer {
	rule := j.worst
	if rule == nil {
		return event.Answer{}
	}
	loss, advice := rule.Loses, "If it is needed, ask the user to run it."
	if j.subject != "" {
		loss += " (" + printable(j.subject) + ")"
	}
	if rule.instead != "" {
		advice = "Instead, " + rule.instead + ". Otherwise ask the user to run it."
	}
	return event.Answer{
		Decision: rule.Decision,
		Rule:     rule.ID,
		Reason:   fmt.Sprintf("Telltale guard, rule %s: this would %s. %s", rule.ID, loss, advice),
	}
}

// printable makes a path from a command fit to quote.
func printable(text string) string {
	text = strings.ReplaceAll(text, shell.Unset, "$…")
	return textutil.OneLine(secrets.Mask(strings.ReplaceAll(text, shell.Unknown, "…")))
}
