package runner

// goFailure is how `go test` reports a package that failed.
const goFailure = "FAIL\tshop/cart\t0.1s"

func golang() toolchain {
	valued := []string{
		"-count", "-timeout", "-p", "-parallel", "-cpu", "-o", "-coverprofile", "-covermode",
		"-coverpkg", "-ldflags", "-gcflags", "-mod", "-vet", "-shuffle", "-benchtime", "-fuzztime",
		"--format", "-f", "--junitfile",
	}
	filters := []string{"-run=", "-test.run=", "-skip=", "-short"}
	extras := []string{"-tags=", "-race", "-fuzz=", "-bench="}
	return toolchain{
		language:   Go,
		extensions: []string{".go"},
		manifests:  []string{"go.mod", "go.sum", "go.work"},
		tools: []tool{
			{
				names: []string{"go"}, verbs: []string{"test"}, kind: tests, also: build | typecheck, traits: goPackages,
				valued: valued, dirs: []string{"-C"}, filters: filters, extras: extras,
				inert: []string{"-list", "-c", "-n", "-exec"},
			},
			{
				names: []string{"gotestsum"}, kind: tests, also: build | typecheck, traits: goPackages,
				valued: valued, filters: filters, extras: extras, whole: []string{"..."},
			},
			{
				names: []string{"go"}, verbs: []string{"build"}, kind: build, also: typecheck,
				traits: goPackages | onlyComplains,
				valued: valued, dirs: []string{"-C"}, extras: extras, inert: []string{"-n"},
			},
			{
				names: []string{"go"}, verbs: []string{"vet"}, kind: lint, also: build | typecheck,
				traits: goPackages | onlyComplains,
				dirs:   []string{"-C"}, extras: extras, inert: []string{"-n"},
			},
			{
				names: []string{"golangci-lint"}, verbs: []string{"run"}, kind: lint, traits: goPackages,
				whole: []string{"..."},
				valued: []string{
					"-c", "--config", "--timeout", "-j", "--build-tags", "--max-same-issues",
					"--max-issues-per-linter",
				},
				filters: []string{
					"-n", "--new", "--new-from-rev=", "--new-from-merge-base=", "--enable-only=", "--disable=",
					"-D=", "--disable-all", "--fast-only", "--no-config",
				},
				lenient: []string{"--issues-exit-code"},
			},
			{
				names: []string{"staticcheck"}, kind: lint, filters: []string{"-checks="},
				traits: goPackages | onlyComplains,
			},
		},
		output: []*pattern{
			line(runFailed, tests, "FAIL", `^FAIL\s+(?P<place>\S+)\s+([\d.]+s$|\[)`),
			line(runFailed, tests, "--- FAIL: ", `^--- FAIL: (?P<test>[^\s/]+)`),
			line(runFailed, tests, "FAIL", `^FAIL$`).ambiguous(),
			line(runFailed, tests, `"Action":"fail"`, `^\{`),
			line(runFailed, tests, "DONE ", `^DONE \d+ tests.*(failure|error)`).counted(),
			line(runPassed, tests, "DONE ", `^DONE \d+ tests(, \d+ skipped)? in `).
				counted().orElse("DONE 9 tests, 1 failure in 1s"),
			line(partPassed, tests, "ok  ", `^ok\s+(?P<place>\S+)\s+(\(cached\)|[\d.]+s)[^\[]*$`).orElse(goFailure),
			line(nothingFound, tests, "[no test", `\[no test(s to run| files)\]`),
			line(nothingFound, tests, "coverage: 0.0%", `^\S+\s+coverage: 0\.0%`),
			line(nothingFound, anyKind, "matched no packages", `^go: warning`),

			line(runFailed, build|lint|typecheck, ".go:", `^(vet: )?(?P<place>\S+\.go):\d+:\d+: `),
			line(runFailed, lint, " issues:", `^[1-9]\d* issues:$`),
			line(runPassed, lint, "0 issues.", `^0 issues\.$`).orElse("2 issues:").last(),

			line(notStarted, anyKind, "go-build",
				`go-build\S*: (operation not permitted|permission denied|read-only file system)`),
			line(notStarted, anyKind, "go: ", `^go: (go\.mod file not found|cannot find main module)`),
			line(notStarted, anyKind, ": dial tcp", `^(go|\S+\.go:\d+:\d+): .*\S@v\d\S*: .*Get "`),
			line(notStarted, anyKind, ": directory not found", `^stat `),
			line(notStarted, anyKind, "no Go files in ", `^no Go files`),
			line(notStarted, anyKind, "does not contain main module", `^pattern `),
			line(notStarted, anyKind, "flag provided but not defined", `^flag`),
			line(notStarted, lint, "golangci-lint is running", `^Error: parallel`),
			line(notStarted, lint, "can't load config", `^Error: `),
		},
	}
}
