package runner

func ruby() toolchain {
	return toolchain{
		language:   Ruby,
		extensions: []string{".rb"},
		manifests:  []string{"Gemfile", "Gemfile.lock"},
		tools: []tool{
			{
				names: []string{"rspec", "parallel_rspec"}, kind: tests, whole: testFolders,
				valued: []string{"-f", "--format", "--seed", "--order", "-r", "--require", "-I"},
				filters: []string{
					"-e=", "--example=", "-t=", "--tag=", "--only-failures", "-n", "--next-failure", "-P=",
					"--pattern=", "--exclude-pattern=",
				},
				inert: []string{"--dry-run", "--init"},
			},
			{
				names: []string{"rails"}, verbs: []string{"test", "test:all"}, kind: tests,
				filters: []string{"-n=", "--name=", "-e=", "--exclude="}, whole: testFolders,
			},
			{names: []string{"rails"}, verbs: []string{"test:system"}, kind: tests, suite: "system"},
			{
				names: []string{"rubocop", "standardrb"}, kind: lint,
				valued: []string{"-f", "--format", "-c", "--config"}, filters: []string{"--only=", "--except="},
				whole: sourceFolders,
			},
			{names: []string{"srb", "steep"}, verbs: []string{"tc", "check"}, kind: typecheck},
		},
		taskRunners: []tool{
			{names: []string{"rake"}, inert: []string{"-n", "--dry-run", "-T"}, traits: alwaysPrints},
		},
		output: []*pattern{
			line(runFailed, tests, "rspec ./", `^rspec \./(?P<place>[^:\[]+)\S*( # (?P<test>.*))?`),
			line(runFailed, tests, " failure", `^\d+ (examples?|runs?), .*\b[1-9]\d* (failure|error)`).counted(),
			line(runPassed, tests, " 0 failures", `^\d+ examples?, 0 failures(, \d+ pending)?$`).
				counted().orElse("2 examples, 1 failure").
				last(),
			line(runPassed, tests, " 0 failures", `^\d+ runs?, \d+ assertions?, 0 failures, 0 errors, \d+ skips?`).counted().
				orElse("2 runs, 2 assertions, 1 failures, 0 errors, 0 skips").last(),
			line(runFailed, lint, " offense", `inspected, [1-9]\d* offenses? detected(, \d+ offenses? autocorrectable)?$`),
			line(runPassed, lint, "no offenses detected", `inspected`).orElse("2 files inspected, 1 offense detected").last(),
			line(nothingFound, lint, "0 files inspected", `^0 files`),
			line(taskFailed, anyKind, "rake aborted!", `^rake`),
			line(notStarted, anyKind, "bundler: command not found", `^bundler`),
			line(notStarted, anyKind, "Bundler::", `Bundler::(GemNotFound|RubyVersionMismatch)`),
		},
	}
}
