package runner

func java() toolchain {
	maven := func(t tool) tool {
		t.names = []string{"mvn", "mvnw", "mvnd"}
		t.valued, t.extras, t.whole = []string{"-T", "-s"}, []string{"-P="}, []string{"clean", "compile"}
		t.filters = []string{
			"-Dtest=", "-Dit.test=", "-pl=", "--projects=", "-Dgroups=", "-DexcludedGroups=", "-rf=",
			"-f=", "-N",
		}
		t.lenient = []string{"-Dmaven.test.failure.ignore", "-fn", "--fail-never"}
		t.quiet = []string{"-q", "--quiet"}
		t.traits = namesAsOperands | verbAnywhere
		return t
	}
	gradle := func(t tool) tool {
		t.names = []string{"gradle", "gradlew"}
		t.valued, t.dirs = []string{"--console", "--warning-mode", "--max-workers"}, []string{"-p"}
		t.inert, t.quiet = []string{"-m", "--dry-run", "--test-dry-run"}, []string{"-q", "--quiet"}
		t.traits = namesAsOperands | verbAnywhere | reportsFailure
		return t
	}
	skipsTests := []string{"-DskipTests", "-Dmaven.test.skip"}
	gradleFilters := []string{"--tests=", "-x=", "--exclude-task="}
	passedOnRetry := line(testsRan, tests, ", Flakes: ", `Tests run: \d+, Failures: 0, Errors: 0, `)
	const someFailed = `Tests run: \d+, (Failures: [1-9]|Failures: 0, Errors: [1-9])`
	return toolchain{
		language:   Java,
		extensions: []string{".java", ".kt", ".scala"},
		manifests:  []string{"pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"},
		tools: []tool{
			maven(tool{verbs: []string{"test"}, kind: tests, also: build | typecheck, skipsTests: skipsTests}),
			maven(tool{
				verbs: []string{"verify", "package", "install"}, kind: build, also: tests | typecheck,
				skipsTests: skipsTests,
			}),
			maven(tool{verbs: []string{"compile", "test-compile"}, kind: build, also: typecheck}),
			maven(tool{verbs: []string{"checkstyle:check", "spotless:check", "pmd:check", "spotbugs:check"}, kind: lint}),
			gradle(tool{
				verbs: []string{"build", "check"}, kind: build, also: tests | typecheck,
				filters: []string{"--tests="}, skipsTests: []string{"-x", "--exclude-task"},
				whole: []string{"clean", "test"},
			}),
			{
				names: []string{"sbt", "mill", "lein"}, verbs: []string{"test"}, kind: tests, also: build,
				whole: []string{"clean", "compile"}, traits: namesAsOperands | verbAnywhere,
			},
			{
				names: []string{"sbt", "mill"}, verbs: []string{"compile"}, kind: build, also: typecheck,
				whole: []string{"clean"}, traits: namesAsOperands | verbAnywhere,
			},
		},
		taskRunners: []tool{
			gradle(tool{filters: gradleFilters, whole: []string{"clean"}}),
		},
		output: []*pattern{
			line(runFailed, anyKind, "BUILD FAIL", `^(\[\w+\] )?BUILD FAIL`).generic(),
			line(runFailed, anyKind, "Failed to execute goal ", `^\[ERROR\]`).generic(),
			line(runFailed, anyKind, "[ERROR] ", `^\[ERROR\] (COMPILATION ERROR|Failed to execute .*: Compilation failure)`),
			line(runFailed, anyKind, ":compile", `^(> Task \S*:compile\w+ FAILED|Execution failed for task '\S*:compile)`),
			line(runFailed, tests, "There are test failures", `^\[ERROR\]`),
			line(runFailed, tests, "There were failing tests", `^(> )?There`),
			line(runPassed, anyKind, "BUILD SUCCESS", `^(\[\w+\] )?BUILD SUCCESS`).orElse("BUILD FAILED"),
			line(runFailed, tests, "Tests run: ", someFailed+`.*Time elapsed`).unlessRetried(passedOnRetry),
			line(runFailed, tests, "Tests run: ", someFailed+`[\w:, ]*$`),
			line(testsRan, tests, "Tests run: ",
				`^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?$`).
				counted(),
			line(runFailed, tests, "<<< ",
				`^(\[ERROR\] )?(\S+\.)?(?P<test>\w+)(\(\S+\))? +(-- )?Time elapsed.*<<< (FAILURE|ERROR)`).
				unlessRetried(passedOnRetry),
			line(runFailed, tests, " FAILED", `^\S+ > (?P<test>.+?)(\(\))? FAILED$`),
			line(runFailed, tests, " failed", `^\d+ tests? completed, [1-9]\d* failed`).counted(),
			// Surefire may print nothing under its heading when it has no tests.
			line(nothingFound, tests, "surefire", `^\[INFO\] --- (maven-)?surefire\S*:test `),
			line(nothingFound, tests, "[INFO] ", `^\[INFO\] (No tests to run|Tests are skipped)`),
			line(nothingFound, tests, ":test", `^> Task \S*:test(\w+Test)? (NO-SOURCE|SKIPPED)$`),
			line(testsRan, tests, ":test", `^> Task \S*:test(\w+Test)?( UP-TO-DATE| FROM-CACHE)?$`),
			line(testsRan, tests, "Tests: succeeded ", `^\[info\] Tests: succeeded`).counted(),
			line(runPassed, tests, "[info] All tests passed", `^\[info\]`),
			line(runFailed, tests, "FAILED ***", `\*\*\* \d+ TESTS? FAILED`),
			line(otherFault, tests, "No tests ", `^(> No tests found for given|\[ERROR\] Failed .*: No tests (were executed|matching))`),
			line(otherFault, anyKind, "could not be resolved", `^\[ERROR\] `),
			line(otherFault, anyKind, "> Could not resolve all ", `^> `),
			line(notStarted, anyKind, "there is no POM in this directory", `^\[ERROR\] `),
			line(notStarted, anyKind, "[launcher] could not retrieve", `^\[error\] `),
			line(notStarted, anyKind, "Java Runtime", `Unable to locate a Java Runtime`),
			line(notStarted, anyKind, "JAVA_HOME is ", `^ERROR: JAVA_HOME`),
			line(notStarted, anyKind, "not found in ", `^Task '.*' not found in `),
		},
	}
}
