package guard

import (
	"context"
	"slices"
	"strings"
	"sync"

	"telltale/hooks/event"
	"telltale/hooks/guard/allow"
	"telltale/internal/git"
	"telltale/internal/shell"
)

// judge applies the rules to the commands of one call.
type judge struct {
	environment
	call  event.Call
	found *findings

	commands []shell.Command
	// index is the place of the command in hand, and excused are the rules that it cannot break.
	index   int
	excused []*Rule

	// dirInDoubt is set when the call may run in another folder than its commands say.
	dirInDoubt bool
	// These are worked out only when needed.
	sessionStart func() sessionStart
	madeByLine   func() madeByLine
	// sqlRules has the rules that each script breaks, since many commands can share one heredoc.
	sqlRules map[string][]*Rule
}

func newJudge(call event.Call, found *findings) *judge {
	j := &judge{environment: newEnvironment(call), call: call, found: found, sqlRules: map[string][]*Rule{}}
	j.sessionStart = sync.OnceValue(func() sessionStart { return findSessionStart(call) })
	j.madeByLine = sync.OnceValue(j.findMadeByLine)
	return j
}

func (j *judge) judgeCall(ctx context.Context, call event.Call) {
	commands, err := call.Commands()
	j.commands = commands
	for i, c := range commands {
		if ctx.Err() != nil {
			return
		}
		j.index, j.excused = i, nil
		// A panic on one command must not hide a worse one after it.
		if failure := recovered(func() { j.judgeCommand(c) }); failure != "" {
			j.hit(&unreadable, failure)
		}
	}
	j.index, j.excused = len(commands), nil
	if err != nil {
		j.hit(&unreadable, err.Error())
	}
	for _, write := range call.Writes() {
		if j.isOwn(write.Write) {
			j.hit(&ownSettings, write.Path)
		}
	}
}

func (j *judge) judgeCommand(c shell.Command) {
	// With no argument to count down, nothing ends the recursion.
	if c.Recursive && len(c.Args) == 0 && (c.Piped || c.Background) {
		j.hit(&forkBomb, "")
	}
	if isRehearsal(c) {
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
	return ok && isOneOf(program, "docker", "docker-compose", "podman", "nerdctl")
}

func (j *judge) judgeProgram(c shell.Command) {
	j.excused = j.excuses(c)
	j.judgeTool(c)
	j.judgeDatabase(c)
	j.judgeScaffolder(c)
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

// hit notes that the command in hand breaks a rule, if there is one.
func (j *judge) hit(rule *Rule, subject string) { j.suspect(rule, subject, nil) }

// suspect notes that the command in hand breaks a rule if a search finds something that it would lose.
func (j *judge) suspect(rule *Rule, subject string, search func(context.Context) loss) {
	if rule == nil || slices.Contains(j.excused, rule) {
		return
	}
	found := finding{rule: rule, subject: subject, index: j.index, cwd: j.call.Cwd, search: search}
	if j.index < len(j.commands) {
		found.command = j.commands[j.index]
	}
	j.found.add(found)
}

// withoutAllowedInRepository also notes, in each finding that is left, the repository that it is in.
func (j *judge) withoutAllowedInRepository(all []finding) []finding {
	repositories := map[string]string{}
	allowed := map[string][]string{}
	var remaining []finding
	for _, f := range all {
		dir := j.workplace(f)
		if _, seen := repositories[dir]; !seen {
			repositories[dir] = ""
			if repo, ok := git.Find(dir); ok {
				repositories[dir] = repo.Main().WorkTree
				// A store that cannot be read allows nothing.
				allowed[dir], _ = allow.RulesIn(j.call.Home, repositories[dir])
			}
		}
		if !slices.Contains(allowed[dir], f.rule.ID) {
			f.repository = repositories[dir]
			remaining = append(remaining, f)
		}
	}
	return remaining
}

// workplace is the folder whose repository a finding belongs to, or nothing if that is in doubt.
// What is allowed in one repository must not let git loose on another.
func (j *judge) workplace(f finding) string {
	switch c := f.command; {
	case c.Name != "git":
		return j.call.Cwd
	case isLocal(c) && !j.dirInDoubt:
		return c.Dir
	}
	return ""
}

// isLocal reports whether a command works in a known folder of this machine, and on the repository around it.
func isLocal(c shell.Command) bool {
	return !c.Remote && !c.CustomGit && shell.Known(c.Dir) && strings.HasPrefix(c.Dir, "/")
}
