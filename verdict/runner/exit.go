package runner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"telltale/internal/shell"
	"telltale/sessions/transcript"
)

// exitStatus is a run's own exit status, where the line lets it be known.
type exitStatus struct {
	code  int
	known bool
}

func (e exitStatus) isZero() bool { return e.known && e.code == 0 }

// exitOf gives a run's own exit status, where the line's proves it.
func (l Line) exitOf(run *Run, all []*Run) exitStatus {
	step := l.Steps[run.Step]
	switch {
	case !l.ended():
		return exitStatus{}
	case step.Status == shell.Hidden:
		return l.echoedExit(run.Step)
	case l.Outcome.Status == transcript.Succeeded, chainWentOn(run, all):
		return exitStatus{known: true}
	}
	alone := !slices.ContainsFunc(all, func(other *Run) bool {
		return other.Step == run.Step && other.Check.Tool != run.Check.Tool
	})
	for i, other := range l.Steps {
		if i != run.Step && other.Status != shell.Hidden && !l.cannotHaveFailed(other) {
			alone = false
		}
	}
	return exitStatus{code: l.Outcome.Exit, known: alone}
}

func (l Line) ended() bool {
	return l.Outcome.Status == transcript.Succeeded || l.Outcome.Status == transcript.Failed
}

// chainWentOn reports whether a later run of `a && b` is seen to have started.
func chainWentOn(run *Run, all []*Run) bool {
	return slices.ContainsFunc(all, func(later *Run) bool {
		printed := later.Summary.ShowsFailure() || later.Summary.passes() > 0
		return later.Step > run.Step && printed && !run.printsLike(later) && !run.Summary.ShowsFailure()
	})
}

func (l Line) cannotHaveFailed(command shell.Command) bool {
	switch command.Name {
	case "echo", "printf", "true", "set", "export", "exit", "tail", "head", "tee", "sleep":
		return true
	case "cd", "source", ".":
		return !strings.Contains(strings.ToLower(l.Outcome.Output), "no such file or directory")
	default:
		return false
	}
}

// surelyRan reports whether no condition or earlier failure can have kept a step from running to its end.
func (l Line) surelyRan(step int) bool {
	command := l.Steps[step]
	if !l.ended() || command.Background || hasTimeout(command) || containsAny(l.Text, "||", " then ", "then\n", "case ", "2>&-") {
		return false
	}
	unconditional := every(l.Steps[l.lastEchoSeen(step):step], func(earlier shell.Command) bool {
		return earlier.Piped || l.cannotHaveFailed(earlier)
	})
	if unconditional || !strings.Contains(l.Text, "&&") {
		return true
	}
	// The line's success vouches for the last command of the step's pipe, and so for the step's having started.
	end := step
	for end+1 < len(l.Steps) && l.Steps[end].Piped {
		end++
	}
	return l.Outcome.Status == transcript.Succeeded && l.Steps[end].Status != shell.Hidden
}

// lastEchoSeen is the last echo before a step whose text was printed, which shows that the line got that far. It is else 0.
func (l Line) lastEchoSeen(step int) int {
	for i, earlier := range slices.Backward(l.Steps[:step]) {
		text := strings.Join(earlier.Args, " ")
		isDistinct := len(text) > 2 && strings.Count(l.Text, text) == 1
		if earlier.Name == "echo" && isDistinct && strings.Contains(l.Outcome.Output, text) {
			return i
		}
	}
	return 0
}

func hasTimeout(command shell.Command) bool {
	return slices.ContainsFunc(command.Via, func(via string) bool { return strings.HasSuffix(via, "timeout") })
}

// echoPatterns find the echoes that give a hidden exit status away.
type echoPatterns struct {
	// status is for `check; echo "exit: $?"`, and pipeStatus for `check | tail; echo ${PIPESTATUS[0]}`.
	status, pipeStatus *regexp.Regexp
	// marker is for `check && echo OK; more`.
	marker *regexp.Regexp
}

var echoes = sync.OnceValue(func() echoPatterns {
	const (
		label = `[;\n]\s*echo "?([\w :=(-]*[ :=(])?`
		end   = `[ )=-]*"?\s*(?:$|[;\n]|&&)`
	)
	return echoPatterns{
		status:     regexp.MustCompile(label + `\$\?` + end),
		pipeStatus: regexp.MustCompile(`(?:\|(?:[^|;&\n"]|"[^"]*")+)+` + label + `\$\{(?:PIPESTATUS\[0|pipestatus\[1)\]\}` + end),
		marker:     regexp.MustCompile(`&&\s*echo ["']?([^"'$;&|\n]*[^\s"'$;&|])["']?\s*(?:;|\n|\|\||&&|$)`),
	}
})

// echoedExit reads a hidden exit status from an echo.
func (l Line) echoedExit(step int) exitStatus {
	if l.Steps[step].Background || !strings.Contains(l.Text, "echo") {
		return exitStatus{}
	}
	for _, expression := range []*regexp.Regexp{echoes().status, echoes().pipeStatus} {
		for _, match := range expression.FindAllStringSubmatchIndex(l.Text, maxEchoes) {
			label := l.Text[max(0, match[2]):max(0, match[3])]
			code, printed := l.numberAfter(label, match[1] == len(l.Text))
			status := statusWithin(l.Text[:match[0]], step)
			if printed && (status == shell.Owned || status == shell.Shared && code == 0) {
				return exitStatus{code: code, known: true}
			}
		}
	}
	// A marker that the line spells twice could have come from the other place.
	for _, match := range echoes().marker.FindAllStringSubmatchIndex(l.Text, maxEchoes) {
		marker := l.Text[match[2]:match[3]]
		printed := slices.Contains(slices.Collect(linesWith(l.Outcome.Output, marker)), marker)
		if printed && l.isDistinct(marker) && statusWithin(l.Text[:match[0]], step) != shell.Hidden {
			return exitStatus{known: true}
		}
	}
	return exitStatus{}
}

const maxEchoes = 8

// isDistinct reports whether only one echo can have printed a marker. Tools print "OK" and "PASS" too,
// so those count only at the start or the end of the output.
func (l Line) isDistinct(marker string) bool {
	output := strings.TrimSpace(l.Outcome.Output)
	atAnEnd := strings.HasPrefix(output, marker) || strings.HasSuffix(output, marker)
	return strings.Count(l.Text, marker) == 1 && (atAnEnd || !isOneOf(marker, "OK", "ok", "PASS", "Done", "done"))
}

// numberAfter finds the status that an echo printed after its label. One with no label must be the last line.
func (l Line) numberAfter(label string, endsLine bool) (code int, printed bool) {
	output := strings.TrimSpace(l.Outcome.Output)
	text := output[strings.LastIndexByte(output, '\n')+1:]
	if !endsLine {
		if label == "" || strings.Count(l.Text, label) > 1 || strings.Count(output, label) != 1 {
			return 0, false
		}
		_, rest, _ := strings.Cut(output, label)
		text, _, _ = strings.Cut(label+rest, "\n")
	}
	number, labelled := strings.CutPrefix(text, label)
	code, err := strconv.Atoi(strings.TrimRight(number, " )=-\r"))
	return code, labelled && err == nil
}

// statusWithin is what the status of a line's opening part says about one of its steps.
func statusWithin(opening string, step int) shell.Status {
	steps, err := shell.Parse(opening, shell.Env{})
	if err != nil || step >= len(steps) {
		return shell.Hidden
	}
	return steps[step].Status
}
