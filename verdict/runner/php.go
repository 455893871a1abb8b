package runner

func php() toolchain {
	filters := []string{
		"--filter=", "--testsuite=", "--group=", "--exclude-group=", "--exclude-filter=", "--dirty",
	}
	return toolchain{
		language:   PHP,
		extensions: []string{".php"},
		manifests:  []string{"composer.json", "composer.lock"},
		tools: []tool{
			{
				names: []string{"phpunit", "pest", "paratest"}, kind: tests, filters: filters, whole: testFolders,
				valued: []string{"-c", "--configuration", "--log-junit"},
				inert:  []string{"--list-tests", "--list-suites", "--list-groups"},
			},
			{
				names: []string{"artisan", "sail"}, verbs: []string{"test"}, kind: tests, filters: filters,
				inert: []string{"--list-tests"}, whole: testFolders,
			},
			{
				names: []string{"phpstan", "psalm"}, kind: typecheck, also: lint,
				valued: []string{"-c", "--configuration", "-l", "--level", "--memory-limit"},
				whole:  append([]string{"analyse", "analyze"}, sourceFolders...),
			},
			{names: []string{"phpcs"}, kind: lint, whole: sourceFolders},
			{
				names: []string{"pint"}, verbs: []string{"--test"}, kind: lint, filters: []string{"--dirty"},
				traits: verbAnywhere,
			},
		},
		taskRunners: []tool{
			{
				names: []string{"composer"}, dirs: []string{"-d", "--working-dir"}, filters: filters,
				whole: []string{"run", "run-script"}, traits: oneTask,
			},
		},
		output: []*pattern{
			line(runFailed, tests, "S!", `^(FAILURES|ERRORS)!$`),
			line(testsRan, tests, "::", `^\d+\) \S+::(?P<test>\w+)`).ambiguous(),
			line(runFailed, tests, " assertions)", `^Tests: +[1-9]\d* failed`).counted(),
			line(runPassed, tests, "OK (", `^OK \(\d+ tests?, `).counted().orElse("FAILURES!").last(),
			line(runPassed, tests, "OK, but ", `^OK, but`).ambiguous(),
			line(testsRan, tests, ", Assertions: ", `^Tests: \d+, Assertions`).counted(),
			line(runPassed, tests, " passed (", `^Tests: +(\d+ (skipped|risky|todos?|deprecated), )*\d+ passed \(`).counted().
				orElse("Tests: 1 failed, 1 passed (2 assertions)"),
			line(nothingFound, tests, "No tests ", `No tests (executed|found)`).ambiguous(),
			line(runFailed, lint|typecheck, "[ERROR] Found", `Found \d+ error`),
			line(runPassed, lint|typecheck, "[OK] No errors", `No errors`),
			line(taskFailed, anyKind, "returned with error code", `^Script .* handling the (?P<task>\S+) event`),
		},
	}
}
