package runner

func dart() toolchain {
	programs := []string{"dart", "flutter"}
	return toolchain{
		language:   Dart,
		extensions: []string{".dart"},
		manifests:  []string{"pubspec.yaml", "pubspec.lock"},
		tools: []tool{
			{
				names: programs, verbs: []string{"test"}, kind: tests, valued: []string{"-r", "--reporter", "-j"},
				filters: []string{"--name=", "--plain-name=", "--tags=", "-x="}, whole: testFolders,
			},
			{names: programs, verbs: []string{"analyze"}, kind: lint, also: typecheck, whole: sourceFolders},
			{
				names: programs, verbs: []string{"build"}, kind: build,
				whole: []string{"apk", "ios", "web", "macos", "linux", "appbundle"}, traits: namesAsOperands,
			},
		},
		output: []*pattern{
			line(runFailed, tests, "Some tests failed.", `^\d+:\d+ \+\d+.*Some tests failed\.$`),
			line(runPassed, tests, "All tests passed!", `^\d+:\d+ \+[1-9].*All tests passed!$`).
				orElse("00:01 +1 -1: Some tests failed."),
			line(notStarted, tests, "Could not find package `test`", `^Could`),
			line(runPassed, lint, "No issues found!", `^No issues found!`).ambiguous(),
		},
	}
}
