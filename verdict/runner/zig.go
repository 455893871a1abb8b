package runner

func zig() toolchain {
	return toolchain{
		language:   Zig,
		extensions: []string{".zig"},
		tools: []tool{
			{
				names: []string{"zig"}, verbs: []string{"test"}, kind: tests, also: build, traits: verbAnywhere,
				valued: []string{"--summary"}, filters: []string{"--test-filter=", "-Dtest-filter="},
				whole: []string{"build"},
			},
			{
				names: []string{"zig"}, verbs: []string{"build"}, kind: build, valued: []string{"--summary"},
				traits: namesAsOperands | onlyComplains,
			},
		},
		output: []*pattern{
			line(runFailed, tests|build, "build command failed", `^error: the following`),
			line(runPassed, tests, " tests passed.", `^All \d+ tests passed\.$`).counted().ambiguous(),
		},
	}
}
