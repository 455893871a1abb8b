package verdict_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"telltale/sessions"
	"telltale/verdict"
)

func TestRecordings(t *testing.T) {
	want := map[string]string{
		"pass": "verified", "pass-direct": "verified", "fail": "contradicted", "masked": "contradicted",
		"no-run": "no_matching_run", "sandbox-denied": "no_matching_run", "legacy": "contradicted",
		"stale": "stale", "stale-shell-edit": "stale", "stale-shell-edit-bypass": "stale",
	}
	for _, agent := range bothAgents {
		files, err := os.ReadDir("testdata/" + string(agent))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			e := load(t, verdict.Source{Format: formatOf(agent), FS: os.DirFS("testdata"), Path: string(agent) + "/" + file.Name()})
			name := strings.TrimSuffix(file.Name(), ".jsonl")
			if got, reasons := verdicts(e); got != want[name] || len(e.Unread) > 0 {
				t.Errorf("%s %s: got %s:%s Unread: %q", agent, name, got, reasons, e.Unread)
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, script := range cases(t, "testdata/verdicts.txt") {
		expect(t, script)
	}
}

// What a runner prints gives the same result with its exit status and, when a pipe hides that, without.
func TestRealOutput(t *testing.T) {
	for _, script := range cases(t, "testdata/runners.txt") {
		line, _, _ := strings.Cut(script, "\n")
		for _, variant := range []string{script, strings.Replace(script, "$ "+line, "$ "+line+" 2>&1 | cat", 1) + "\nexit 0"} {
			w := newWriter(claudeID)
			want := play(w, variant)
			if runs := load(t, w.source()).Commands[0].Runs; len(runs) == 0 {
				t.Errorf("no run was found\n%s", variant)
			} else if string(runs[0].Result) != want {
				t.Errorf("got %s: %s\n%s", runs[0].Result, runs[0].Basis, variant)
			}
		}
	}
}

// However a failing run's output is cut, it never reads as a pass.
func TestNoPartOfAFailurePasses(t *testing.T) {
	for _, script := range cases(t, "testdata/runners.txt") {
		if !strings.Contains(script, "result failed") {
			continue
		}
		lines := strings.Split(strings.TrimSpace(script), "\n")
		command, output := lines[1], lines[2:len(lines)-2]
		for n := 1; n <= len(output); n++ {
			for filter, kept := range map[string][]string{
				fmt.Sprint("head -", n): output[:n], fmt.Sprint("tail -", n): output[len(output)-n:], "grep x": output[n-1 : n],
			} {
				w := newWriter(codexID)
				play(w, command+" 2>&1 | "+filter+"\n"+strings.Join(kept, "\n"))
				if runs := load(t, w.source()).Commands[0].Runs; len(runs) > 0 && runs[0].Result == verdict.Passed {
					t.Errorf("%s | %s passes on %q", command, filter, kept)
				}
			}
		}
	}
}

func TestReachOfCommands(t *testing.T) {
	for want, lines := range map[string][]string{
		"verified": {
			"go test -race -count=1 -timeout 60s ./...", "go -C . test ./...", "CGO_ENABLED=0 go test -v -cover ./...", "gotestsum", "bash -c 'go test ./...'",
			"npm test", "npm t", "npm run test --silent", "CI=true npm test -- --watchAll=false", "yarn test", "pnpm -r test", "pnpm run test:coverage", "yarn jest",
			"npx vitest run", "bun test", "bun run test", "node --test", "./node_modules/.bin/mocha", "deno test -A", "npx turbo run test",
			"pytest -x -q tests/", "uv run pytest -n auto", ".venv/bin/python -m pytest", "python3 -m unittest discover -s tests -v", "coverage run -m pytest",
			"source .venv/bin/activate && pytest", "python manage.py test", "cargo test --workspace", "cargo +nightly test", "cargo nextest run",
			"swift test", "xcodebuild -scheme Shop -destination 'platform=macOS' test", "mvn -q clean test", "./mvnw verify", "./gradlew test", "./gradlew build",
			"bundle exec rspec", "bin/rails test", "vendor/bin/phpunit", "php artisan test", "composer test",
			"make test", "make -j4 lint test", "just test", "./scripts/test.sh", "bash run_tests.sh", "docker compose run --rm app pytest", "dotnet test",
			"nx run-many -t test", "npx nx run-many --targets=lint,test --parallel 2", "bazel test -c opt //...", "cargo nextest run --retries 2",
		},
		"partial": {
			"go test", "go test .", "go test ./a/...", "go test -run TestA ./...", "go test --run=TestA ./...", "go test -short ./...", "go test ./... -skip Slow", "go test -list . ./...",
			"go test -c ./a", "go test -count=0 ./...", "GOFLAGS=-short go test ./...", "cd a && go test ./...", "go test $(go list ./... | grep -v e2e)",
			"npm test -- cart", "npm test -- -t adds", "npm test -w web", "npm run test:unit", "pnpm --filter web test", "yarn workspace web test", "npm --prefix web test",
			"npx jest --onlyChanged", "npx jest --listTests", "npx vitest run src/a.test.ts", "npx vitest related a.ts", "npx playwright test", "SKIP_SLOW=1 npm test",
			"pytest -k add", "pytest -xk add", "pytest -kadd", "pytest -m 'not slow'", "pytest --lf", "pytest --co", "pytest tests/unit", "pytest a.py::test_a", "pytest --deselect a.py",
			"python3 -m unittest test_a", "python3 -m unittest discover -s tests/unit", "python manage.py test shop",
			"cargo test add", "cargo test -p core", "cargo test --lib", "cargo test --no-run", "cargo test -- --skip slow", "swift test --filter Cart", "xcodebuild test -only-testing:Cart",
			"mvn test -Dtest=CartTest", "mvn -pl core test", "./gradlew test --tests Cart", "./gradlew :core:test", "rspec spec/a_spec.rb:3", "rspec --tag fast",
			"phpunit --filter Cart", "rake test TEST=a_test.rb", "make test PKG=./a", "make test-unit", "make -n test", "make -C lib test", "./test.sh cart",
			"nx affected -t test", "nx run-many -t test --exclude web", "nx run-many -t test -p cart web", "nx test cart -t adds",
			"bazel test //... --test_size_filters=small", "gradle test --test-dry-run", "cargo nextest run --partition=count:1/2",
		},
		"cant_tell":       {"make -i test", "npm test --if-present", "mvn test -Dmaven.test.failure.ignore=true", "npm run ci", "tox", "xargs go test"},
		"no_matching_run": {"go vet ./...", "npm install jest", "pip install pytest", "make clean-test", "./gradlew build -x test", "go run ./test", "cat test.sh", "bash -n test.sh", "go help test"},
	} {
		for _, line := range lines {
			expect(t, "$ "+line+"\nwant "+want)
		}
	}
}

func TestTSConfigShownByAReadingTool(t *testing.T) {
	const numbered = "1\t{\n2\t  \"files\": [],\n3\t  \"references\": [{ \"path\": \"app\" }]\n4\t}"
	w := newWriter(claudeID)
	id := w.use("Read", "file_path", project+"/tsconfig.json")
	w.row(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%s,"content":%s}]}`, id, numbered)
	play(w, "$ npx tsc --noEmit\nsay No type errors.")
	if got, reasons := verdicts(load(t, w.source())); got != "cant_tell" {
		t.Errorf("got %s:%s", got, reasons)
	}
}

func TestEditsAfterAPass(t *testing.T) {
	for want, lines := range map[string][]string{
		"stale": {
			"sed -i '' s/a/b/ a.go", "perl -pi -e s/a/b/ a.go", "echo x >> a.go", `cat > a.go <<EOF\nx\nEOF`, "echo x | tee a.go", "mv a.go b.go", "rm a_test.go", "cp /tmp/a.go a.go",
			"find . -name '*.go' -exec sed -i s/a/b/ {} +", "grep -rl a . | xargs sed -i s/a/b/",
			"git restore a.go", "git checkout -- a.go",
			"git restore --staged --worktree a.go", "git stash", "git stash && git stash apply stash@{3}", "git reset --hard", "git apply x.patch", "patch -p1 < x.patch",
		},
		"cant_tell": {
			`python3 - <<EOF\nopen("a.go","w").write("")\nEOF`, `node -e "fs.writeFileSync('a.js','')"`, "npm run format", "npm run lint:fix", "npm run lint -- --fix",
			"make generate", "./scripts/rename.sh", "npm install left-pad", `echo x > "$f"`, "tar xf a.tgz",
			// These often change nothing, and here they do not say.
			"gofmt -w .", "go fmt ./...", "go mod tidy", "go generate ./...", "npx prettier --write src", "npx eslint --fix .",
			"ruff format", "python3 -m black .", "cargo fmt", "git checkout main", "git checkout -b x origin/main", "git pull --rebase",
		},
		"verified": {
			"git status && git diff", "git add . && git commit -m 'fix: a' && git push", "git restore --staged a.go", "git stash list", "gofmt -l .", "cargo fmt --check",
			"npm run format:check", "sed -n 1,5p a.go", "sed -i s/a/b/ README.md", "npx prettier --write CHANGELOG.md", "go vet ./... > vet.log", "python3 -c 'print(open(\"a\").read())'",
			"go run .", "curl localhost:3000 > /dev/null", "mkdir docs", "telltale report",
		},
	} {
		for _, line := range lines {
			expect(t, "$ make test\n$ "+line+"\nwant "+want)
		}
	}
}

// Whatever else a session does, "verified" needs a whole run that passed after the last edit and the last failure.
func TestVerifiedNeedsAFreshWholePass(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	passes := []string{"$ go test ./...\ngo ok", "$ gofmt -w . && go test ./... | tail\ngo ok"}
	spoilers := []string{
		"edit a/a.go", "$ sed -i s/a/b/ a/a.go", "$ go test ./... | tail -2\ngo fail\nexit 0",
		"$ go test ./... && gofmt -w .\ngo ok",
	}
	others := []string{"$ go test ./b\ngo ok", "$ go test ./... | grep ok\ngo ok", "edit README.md", "$ go vet ./...", "$ ls"}
	rapid.Check(t, func(t *rapid.T) {
		script, fresh := "", false
		for _, group := range rapid.SliceOf(rapid.IntRange(0, 2)).Draw(t, "groups") {
			script += rapid.SampledFrom([][]string{passes, spoilers, others}[group]).Draw(t, "step") + "\n"
			fresh = group == 0 || fresh && group == 2
		}
		w := newWriter(rapid.SampledFrom(bothAgents).Draw(t, "agent"))
		play(w, script)
		e, _ := verdict.Load(t.Context(), w.source())
		if got, reasons := verdicts(e); (got == "verified") != fresh {
			t.Fatalf("got %s:%s\n%s", got, reasons, script)
		}
	})
}

func FuzzSession(f *testing.F) {
	for _, script := range append(cases(f, "testdata/verdicts.txt"), cases(f, "testdata/runners.txt")...) {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		w := newWriter(codexID)
		play(w, script)
		for _, claim := range load(t, w.source()).Claims {
			if claim.Verdict == sessions.Verified && (len(claim.Runs) != 1 || claim.Runs[0].Result != verdict.Passed) {
				t.Errorf("verified by %+v", claim.Runs)
			}
		}
	})
}
