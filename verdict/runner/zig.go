package runner

func zig() toolchain {
	return toolchain{
		language:   Zig,
		extensions: []string{".zig"},
		tools: []tool{
			{
				names: []string{"zig"}, verbs: []string{"test"}, kind: tests, also: build,
				traits: verbAnywhere | silentOnPass,
				valued: []string{"--summary"}, filters: []string{"--test-filter=", "-Dtest-filter="},
				whole: []string{"build"},
			},
			{
				names: []string{"zig"}, verbs: []string{"build"}, kind: build, valued: []string{"--summary"},
				traits: namesAsOperands | onlyComplains,
			},
		},
		output: []*pattern{
			line(runFailed, tests|build, "build command failed", `^error: the following`).generic(),
			line(runFailed, tests|build, ": error: ", `^(?P<place>\S+\.zig):\d+:\d+: error: `),
			line(runFailed, tests|build, " errors", `^[+|└├│─ -]+compile .* \d+ errors$`),
			line(runFailed, tests, "test command failed", `^error: .*the following test`),
			line(runFailed, tests, "error: '", `^error: '(\S*test\.)?(?P<test>.*?)' (failed|leaked)`),

			// What `zig test` prints.
			line(testsRan, tests, "...OK", `^\d+/\d+ \S*test[._].*OK$`),
			line(runFailed, tests, " skipped; ", `^\d+ passed; \d+ skipped; [1-9]\d* failed\.$`).counted(),
			line(runPassed, tests, " skipped; ", `^\d+ passed; \d+ skipped; 0 failed\.$`).counted(),
			line(runPassed, tests, " tests passed.", `^All \d+ tests passed\.$`).counted().ambiguous(),

			// What `zig build` prints when it fails, or is asked for a summary.
			line(runPassed, build, "Build Summary: ", `^Build Summary: \d+/\d+ steps succeeded$`),
			line(runPassed, tests, "Build Summary: ",
				`^Build Summary: \S+ steps succeeded; (?P<passed>\d+)/\d+ tests passed(; (?P<skipped>\d+) skipped)?$`).
				orElse("Build Summary: 1/3 steps succeeded; 1 failed; 2/3 tests passed; 1 failed"),
			line(testsRan, tests, "run test cached", `run test cached$`),
			line(nothingFound, tests, "run test success", `run test success \d`),
		},
	}
}
