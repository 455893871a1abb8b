package verdict

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"telltale/internal/shell"
	"telltale/sessions/transcript"
)

var echoes = sync.OnceValue(func() (p struct{ status, pipeStatus, marker *regexp.Regexp }) {
	const label = `[;\n]\s*echo "?([A-Za-z][\w :=-]*[ :=])?`
	p.status = regexp.MustCompile(label + `\$\?"?\s*$`)
	p.pipeStatus = regexp.MustCompile(`(?:\|[^|;&\n]+)+` + label + `\$\{PIPESTATUS\[0\]\}"?\s*$`)
	p.marker = regexp.MustCompile(`&&\s*echo ["']?(\w[\w :-]*\w)["']?\s*(?:;|\n|\|\||&&|$)`)
	return p
})

// echoedExit reads a hidden exit status from an echo that gives it away:
// `check; echo "exit: $?"`, `check | tail; echo ${PIPESTATUS[0]}` or `check && echo OK; more`.
func (f finished) echoedExit(step int) (exit int, known bool) {
	if f.Status != transcript.Succeeded || f.steps[step].Background || !strings.Contains(f.line, "echo") {
		return 0, false
	}
	output := strings.TrimSpace(f.Output)
	first, _, _ := strings.Cut(output, "\n")
	last := output[strings.LastIndexByte(output, '\n')+1:]
	for _, pattern := range []*regexp.Regexp{echoes().status, echoes().pipeStatus} {
		if match := pattern.FindStringSubmatch(f.line); match != nil {
			code, labelled := strings.CutPrefix(last, match[1])
			exit, err := strconv.Atoi(code)
			status := statusAtEnd(strings.TrimSuffix(f.line, match[0]), step)
			return exit, labelled && err == nil && (status == shell.Owned || status == shell.Shared && exit == 0)
		}
	}
	// A marker in the midst of the output, or one that the line spells twice, could have come from something else.
	for _, match := range echoes().marker.FindAllStringSubmatchIndex(f.line, -1) {
		marker := f.line[match[2]:match[3]]
		if (marker == last || marker == first) && strings.Count(f.line, marker) == 1 && statusAtEnd(f.line[:match[0]], step) != shell.Hidden {
			return 0, true
		}
	}
	return 0, false
}

// statusAtEnd is what the status of a line's opening part says about a step, if that step is its last.
func statusAtEnd(opening string, step int) shell.Status {
	steps, err := shell.Parse(opening, shell.Env{})
	if err != nil || len(steps) != step+1 {
		return shell.Hidden
	}
	return steps[step].Status
}
