package runner

func elixir() toolchain {
	return toolchain{
		language:   Elixir,
		extensions: []string{".ex", ".exs"},
		tools: []tool{
			{
				names: []string{"mix"}, verbs: []string{"test"}, kind: tests, also: build, whole: testFolders,
				valued:  []string{"--seed", "--max-failures"},
				filters: []string{"--only=", "--exclude=", "--failed", "--stale"},
			},
			{names: []string{"mix"}, verbs: []string{"compile"}, kind: build},
			{names: []string{"mix"}, verbs: []string{"credo"}, kind: lint},
			{names: []string{"mix"}, verbs: []string{"dialyzer"}, kind: typecheck},
		},
		taskRunners: []tool{
			{names: []string{"mix"}, traits: oneTask, whole: []string{"run"}},
		},
		output: []*pattern{
			// Bats prints the same summary.
			line(runFailed, tests, " failure", `^(\d+ (doctests?|propert\w+), )*\d+ tests?, [1-9]\d* failure`).counted(),
			line(runPassed, tests, " 0 failures",
				`^(\d+ (doctests?|propert\w+), )*\d+ tests?, 0 failures(,? \(?\d+ (skipped|excluded)\)?)*$`).
				counted().
				orElse("2 tests, 1 failure").
				ambiguous(),
			line(runFailed, tests|build, "== Compilation error", `^==`),
		},
	}
}
