package verdict

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"telltale/internal/shell"
	"telltale/sessions"
)

// compiled holds each sign's pattern from its first use: a hook that compiled them all would be slower than one that read the log.
var compiled [len(signs)]struct {
	once    sync.Once
	pattern *regexp.Regexp
}

func patternOf(i int) *regexp.Regexp {
	compiled[i].once.Do(func() { compiled[i].pattern = regexp.MustCompile(signs[i].pattern) })
	return compiled[i].pattern
}

// printed is what a command's output says about one of its runs.
type printed struct {
	// seen counts the lines of each meaning.
	seen [neverStarts + 1]int
	// counted is set if the output numbers its tests.
	counted         bool
	passed, skipped int
	// failures are the lines that name what failed, in lower case.
	failures []string
	// speaker is the family of the runner that a task turned out to run.
	speaker family
}

const maxFailures = 20

func (p *printed) failed() bool { return p.seen[fails]+p.seen[names] > 0 }

// readSigns reads output for the lines that a check's runner prints.
func readSigns(output string, c check) (p printed) {
	for i, s := range signs {
		// What a task runs is not known, so any runner's lines may be its own.
		if !c.task && s.family != "" && s.family != c.family || !shell.Listed(s.kinds, string(c.kinds[0])) {
			continue
		}
		for line := range linesWith(output, s.needle) {
			if match := patternOf(i).FindStringSubmatch(line); match != nil {
				p.note(s, line, patternOf(i).SubexpNames(), match)
				if s.saysAllAtOnce() {
					break
				}
			}
		}
	}
	if c.family == golang && c.kinds[0] == sessions.Tests && strings.Contains(output, "--- SKIP: ") {
		p.passed, p.skipped = strings.Count(output, "--- PASS: "), strings.Count(output, "--- SKIP: ")
		p.counted = p.passed == 0
	}
	return p
}

func (p *printed) note(s sign, line string, groups, match []string) {
	p.seen[s.meaning]++
	if s.family != "" {
		p.speaker = s.family
	}
	if s.meaning == names && len(p.failures) <= maxFailures {
		p.failures = append(p.failures, strings.Clone(strings.ToLower(line[:min(len(line), 200)])))
	}
	isTotal := slices.Contains(groups, "total") || strings.HasPrefix(line, "OK (skipped")
	for i, group := range groups {
		n := 0
		if group != "" && match[i] != "" {
			n, _ = strconv.Atoi(match[i])
		}
		switch group {
		case "passed", "total":
			p.counted, p.passed = true, p.passed+n
		case "skipped":
			if p.skipped += n; isTotal {
				p.passed -= n
			}
		}
	}
}

// linesWith yields each line that holds needle.
func linesWith(text, needle string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; ; {
			before, _, found := strings.Cut(rest, needle)
			if !found {
				return
			}
			var line string
			line, rest, _ = strings.Cut(rest[strings.LastIndexByte(before, '\n')+1:], "\n")
			if !yield(strings.TrimRight(line, " \r")) {
				return
			}
		}
	}
}
