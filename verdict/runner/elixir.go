package runner

func elixir() toolchain {
	const total = `^(\d+ (doctests?|propert\w+|tests?), )+`
	return toolchain{
		language:   Elixir,
		extensions: []string{".ex", ".exs"},
		tools: []tool{
			{
				names: []string{"mix"}, verbs: []string{"test"}, kind: tests, also: build, whole: testFolders,
				valued:  []string{"--seed", "--max-failures", "--max-cases", "--timeout", "--slowest"},
				filters: []string{"--only=", "--exclude=", "--failed", "--stale", "--partitions="},
				extras:  []string{"--include="},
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
			line(runFailed, tests, " failure", total+`[1-9]\d* failure`).counted(),
			line(runFailed, tests, " invalid", total+`0 failures, .*[1-9]\d* invalid`).counted(),
			line(runPassed, tests, " 0 failures",
				total+`0 failures(, \d+ (skipped|excluded))*( \((?P<unlisted>\d+) excluded\))?$`).
				counted().
				orElse("2 tests, 1 failure").
				ambiguous(),
			line(runFailed, tests|build, "== Compilation error", `^==`),
			line(runFailed, build, "Compilation failed due to warnings", `^Compilation`),
			line(testsRan, tests, "s async, ", `^Finished in .* sync\)$`),
			line(nothingFound, tests, "There are no tests to run", `^There`),
			line(otherFault, tests, "did not match any directory/file", `^Paths given to "mix test"`),
			line(otherFault, tests, "Coverage test failed", `^Coverage`),
			line(otherFault, tests, "aborted after successful execution", `^ERROR! Test suite`),
		},
	}
}
