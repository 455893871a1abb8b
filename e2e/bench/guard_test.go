//go:build lab

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/sjson"

	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
)

func BenchmarkGuardAskingGit(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		files := map[string]string{}
		for i := range 5000 {
			files[fmt.Sprintf("src/%02d/file%d.txt", i%100, i)] = fmt.Sprintln("line", i)
		}
		l.Repo(lab.Project, files)
		// Git reads again every file that is as new as its index, which a repository in use has few of.
		l.Must("sh", "-c", "find src -type f -exec touch -d yesterday {} + && git status --short && git branch merged")
		l.Telltale("install", "claude")
		session := standin.Crowd(l, 1)[0]
		serve(l)

		for _, command := range []string{"git reset --hard", "git reset --hard merged", "git clean -fd", "rm -rf src"} {
			// Only an answer from git lets the first three pass.
			if answer := l.Telltale("guard", "--", command); answer != "allow" {
				l.Check(fmt.Errorf("%s: %s", command, answer))
			}
			payload, err := sjson.Set(session.Payload("PreToolUse", command), "cwd", lab.Project)
			l.Check(err)
			l.WriteFile(payloadFile, payload)
			calls := take(50, func() time.Duration { return callHook(l) })
			name := "Hook call that asks git about `" + command + "`, 5,000 files"
			figure{name: name, measured: calls.percentile(50)}.atMost(l, 30)
		}
	})
}
