package runner

// anyLanguage holds the task runners that belong to no language, and the lines that any command may print.
func anyLanguage() toolchain {
	return toolchain{
		tools: []tool{
			{
				names: []string{"bazel", "bazelisk", "buck2", "pants"}, verbs: []string{"test"}, kind: tests, also: build,
				valued: []string{"--config", "--test_output", "--test_summary", "-c", "-j", "--jobs"},
				filters: []string{
					"--test_filter=", "--test_tag_filters=", "--test_size_filters=", "--test_timeout_filters=",
					"--test_lang_filters=",
				},
				whole: []string{"//...", "//...:all", "...", "::"}, traits: namesAsOperands,
			},
			{
				names: []string{"bazel", "bazelisk", "buck2"}, verbs: []string{"build"}, kind: build,
				valued: []string{"--config"}, whole: []string{"//...", "..."}, traits: namesAsOperands,
			},
			{
				names: []string{"cabal", "stack", "dune"}, verbs: []string{"test", "runtest"}, kind: tests,
				also: build, whole: []string{"all"}, traits: namesAsOperands,
			},
			{
				names: []string{"cabal", "stack", "dune"}, verbs: []string{"build"}, kind: build, also: typecheck,
				whole: []string{"all"}, traits: namesAsOperands,
			},
		},
		taskRunners: []tool{
			{
				names: []string{"make", "gmake"}, valued: []string{"-j", "--jobs"}, dirs: []string{"-C", "--directory"},
				filters: []string{"-f=", "--file="}, inert: []string{"-n", "--dry-run", "--just-print", "-q", "-t"},
				lenient: []string{"-i", "--ignore-errors"}, whole: []string{"clean"}, traits: reportsFailure,
			},
			{
				names: []string{"just"}, dirs: []string{"-d", "--working-directory"},
				inert: []string{"-n", "--dry-run", "--list", "-l", "--show"}, traits: oneTask | reportsFailure | findsRoot,
			},
			{
				names: []string{"task", "mage"}, dirs: []string{"-d", "--dir"},
				inert: []string{"-n", "--dry", "--list", "-l", "--summary"}, traits: oneTask | reportsFailure,
			},
			{
				names:   []string{"mise"},
				valued:  []string{"-j", "--jobs", "-E", "--env", "-o", "--output"},
				dirs:    []string{"-C", "--cd"},
				filters: []string{"-run=", "-k=", "-t="},
				inert: []string{
					"-n",
					"--dry-run",
				},
				whole:  []string{"run", "r", ":::"},
				traits: oneTask | reportsFailure | findsRoot,
			},
			{names: []string{"moon"}, whole: []string{"run"}, traits: oneTask},
		},
		output: []*pattern{
			line(notStarted, anyKind, "not found", `^(\S*sh|env|timeout|\(eval\)):.*not found`),
			line(notStarted, anyKind, "o such file or directory", `^(\S*sh|env|\(eval\)|\(eval\):cd):.*o such file`),
			line(notStarted, anyKind, "No rule to make target", `No rule to make target .[^']*'\. +Stop`),
			line(notStarted, anyKind, "no task ", `^mise ERROR no task`),
			line(notStarted, anyKind, "not trusted", `^mise ERROR`),
			line(notStarted, anyKind, "does not contain recipe", `^error`),
			line(notStarted, anyKind, "does not exist", `^task: Task `),
			line(notStarted, anyKind, "unrecognized ", `error: unrecognized (subcommand|arguments|option)`),
			line(notStarted, anyKind, "nknown ", `^(\w+: |ERROR +)?[Uu]nknown (flag|option|command)`),
			line(notStarted, anyKind, "Cannot connect to the Docker daemon", `^(docker: )?Cannot`),

			line(taskFailed, anyKind, "] Error ", `^g?make(\[\d+\])?: (\*\*\* )?\[(\S+: )?(?P<task>.*)\] Error \d`),
			line(taskFailed, anyKind, "ecipe ", "^error: [Rr]ecipe `(?P<task>[^`]*)` failed"),
			line(taskFailed, anyKind, "Failed to run task", `^task: Failed to run task "(?P<task>[^"]*)"`),
			line(taskFailed, anyKind, "ERROR task failed", `^(\[(?P<task>[^\]:]*)[^\]]*\]|mise) ERROR`),
			line(nothingFound, tests|lint, "make", `^g?make: (Nothing to be done for|.* is up to date)`),

			// The Test Anything Protocol, which bats, node and Perl print.
			line(runFailed, tests, "not ok ", `^not ok \d+ (- )?(?P<test>[^#]*)$`),
			line(partPassed, tests, "ok ", `^ok \d+ [^#]*$`).orElse("not ok 1 adds"),

			line(runFailed, tests, "Executed ", `^Executed \d+ out of \d+ tests?: .*fails? `),
			line(runPassed, tests, "Executed ", `^Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.$`).
				orElse("Executed 1 out of 3 tests: 2 tests pass and 1 fails locally."),
			// Bazel also calls a test skipped if a failure in the build kept it from running.
			line(runPassed, tests, "Executed ", `^Executed \d+ out of \d+ tests?: \d+ tests? pass(es)? and \d+ \w+ skipped\.$`).
				belowFailures(),
			line(runFailed, tests, " FAILED in ", `^@*\w*//\S*:\S+ +(\(cached\) )?FAILED in `),
			line(runFailed, tests, "Build completed, ", `^INFO: Build completed, \d+ tests? FAILED`),
			line(nothingFound, tests, "Executed 0 out of ", `^Executed 0 out of \d+ tests?: \d+ \w+ skipped\.$`),
			line(nothingFound, tests, "No test targets were found", `^ERROR: `),
			line(runFailed, tests|build, "Build did NOT complete", `^(FAILED|ERROR): Build`).generic(),
			line(otherFault, tests, "All tests passed but there were other errors", `^All`),
			line(runPassed, build, "Build completed successfully", `^INFO: Build`).ambiguous(),
		},
	}
}

func shellScripts() toolchain {
	return toolchain{
		language:   Shell,
		extensions: []string{".sh", ".bash", ".bats"},
		tools: []tool{
			{
				names: []string{"bats"}, kind: tests, valued: []string{"-j", "--jobs", "-F", "--formatter"},
				filters: []string{"-f=", "--filter=", "--filter-tags="}, inert: []string{"-c", "--count"},
				whole: testFolders,
			},
			{names: []string{"shellcheck"}, kind: lint, valued: []string{"-s", "-S", "-f", "-e"}},
		},
	}
}
