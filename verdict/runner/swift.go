package runner

func swift() toolchain {
	xcodeValued := []string{
		"-scheme", "-project", "-workspace", "-destination", "-configuration", "-sdk",
		"-derivedDataPath", "-resultBundlePath", "-target",
	}
	const compiled = tests | build | typecheck
	return toolchain{
		language:   Swift,
		extensions: []string{".swift"},
		tools: []tool{
			{
				names: []string{"swift"}, verbs: []string{"test"}, kind: tests, also: build | typecheck,
				valued: []string{"-c", "--configuration", "-j", "--jobs", "--num-workers"},
				dirs:   []string{"--package-path"}, filters: []string{"--filter=", "--skip=", "--skip-build"},
				inert: []string{"list", "-l", "--list-tests"},
			},
			{
				names: []string{"swift"}, verbs: []string{"build"}, kind: build, also: typecheck,
				valued: []string{"-c", "--configuration"},
				dirs:   []string{"--package-path"}, filters: []string{"--target=", "--product="},
				inert: []string{"--show-bin-path"},
			},
			{
				names: []string{"xcodebuild"}, verbs: []string{"test"}, kind: tests, also: build,
				traits: namesAsOperands | verbAnywhere,
				valued: xcodeValued, filters: []string{"-only-testing=", "-skip-testing=", "-testPlan="},
				whole: []string{"clean", "build"},
			},
			{
				names: []string{"xcodebuild"}, verbs: []string{"build"}, kind: build, also: typecheck,
				traits: namesAsOperands | verbAnywhere,
				valued: xcodeValued, whole: []string{"clean"},
			},
			// With no action named it builds, unless an option gives it something else to do.
			{
				names: []string{"xcodebuild"}, kind: build, traits: namesAsOperands | mayDoOtherWork,
				valued: xcodeValued,
				inert:  []string{"-list", "-version", "-showBuildSettings", "-showdestinations", "-showsdks"},
			},
			{
				names: []string{"swiftlint"}, kind: lint, valued: []string{"--config", "--reporter"},
				inert: []string{"version", "rules"}, lenient: []string{"--lenient"}, whole: []string{"lint", "Sources"},
			},
		},
		output: []*pattern{
			line(runFailed, tests, "failed",
				`^(Test Suite '.*' failed|Test [Cc]ase '.*?(?P<test>\w+)[\]()]*' failed|.{0,4}Test run with .* failed)`),
			line(runPassed, tests, "Test Suite '", `^Test Suite '(All|Selected) tests' passed`),
			line(runFailed, tests, "Executed ", `^Executed \d+ tests?, with (\d+ tests? skipped and )?[1-9]\d* failure`),
			line(testsRan, tests, "Executed ", `^Executed \d+ tests?, with `).runningTotal(),
			line(testsRan, tests, "Test run with ", `Test run with [1-9]\d* tests? .*passed`).counted(),
			line(testsRan, tests, " skipped", `^\S{1,4} +Test (?P<oneSkipped>.+?) skipped[.:]`).ambiguous(),
			line(runFailed, tests, " failed after ", `^.{0,4}Test (?P<test>\w+)\(\S*\) failed after `),
			// With --parallel, this is all that XCTest prints of a test that passes.
			line(testsRan, tests, "] Testing ", `^\[\d+/\d+\] Testing \w+\.\w+/\w+$`),
			line(nothingFound, tests, "Test run with 0 tests", `passed`),
			line(runFailed, tests, "*** Program crashed: ", `^\*`).ambiguous(),
			line(nothingFound, tests, "No matching test cases", `^warning`),
			line(runFailed, compiled, " FAILED **", `^\*\* (TEST|BUILD) FAILED`),
			line(runPassed, tests, "** TEST SUCCEEDED **", `^\*\*`).orElse("** TEST FAILED **").ambiguous(),
			line(runPassed, build|typecheck, "** BUILD SUCCEEDED **", `^\*\*`).orElse("** BUILD FAILED **"),
			line(runFailed, compiled, "error: ", `^error: (fatalError|Exited with unexpected signal|Process .* exited with)`),
			line(runFailed, compiled, ": error: ", `^(?P<place>\S+\.swift):\d+:\d+: error: `),
			line(runPassed, build|typecheck, "Build complete!", `^Build`).orElse("a.swift:1:1: error: x"),
			line(runFailed, lint, "Done linting!", `, [1-9]\d* serious`),
			line(runPassed, lint, "Done linting!", `, 0 serious`),
		},
	}
}
