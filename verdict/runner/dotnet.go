package runner

func dotnet() toolchain {
	return toolchain{
		language:   DotNet,
		extensions: []string{".cs", ".fs"},
		tools: []tool{
			{
				names: []string{"dotnet"}, verbs: []string{"test"}, kind: tests, also: build | typecheck,
				valued: []string{
					"-c", "--configuration", "-v", "--verbosity", "-l", "--logger", "--results-directory",
					"--collect", "-f", "--framework",
				},
				filters: []string{"--filter="}, inert: []string{"--list-tests", "-t"},
				onlyResults: []string{"--no-build", "--no-restore", "-v", "--verbosity"},
			},
			{
				names: []string{"dotnet"}, verbs: []string{"build"}, kind: build, also: typecheck,
				valued: []string{"-c", "--configuration", "-v", "--verbosity", "-f", "--framework"},
			},
		},
		output: []*pattern{
			line(runFailed, tests, "Failed!", `^Failed! +- Failed:`).counted(),
			line(runFailed, tests, "Failed",
				`^(Test run summary: Failed!|Test Run Failed\.|Failed \S*?(?P<test>\w+) \[[\d <]+ m?s\])`),
			line(runFailed, tests, "Test summary: ", `^Test summary: total: \d+, failed: [1-9]`).counted(),
			line(runFailed, tests, "Test Run Aborted", `^Test`),
			line(runFailed, tests, "The active test run was aborted", `^The`),
			line(testsRan, tests, "Skipped!", `^Skipped! +- Failed: +0, `).counted(),
			line(partPassed, tests, "Passed!", `^Passed! +- Failed: +0, `).
				counted().orElse("Failed!  - Failed:     1, Passed:     1"),
			line(partPassed, tests, "Test ", `^(Test run summary: Passed!|Test Run Successful\.)`),
			line(partPassed, tests, "Test summary: ", `^Test summary: total: \d+, failed: 0, `).counted(),
			line(nothingFound, tests, "No test ", `^No test (is available|matches)`),
			// With no test project it restores, says no more, and exits 0.
			line(nothingFound, tests, "Determining projects to restore", `^Determining`),
			line(runFailed, tests|build|typecheck, "error ", `\berror (CS|FS|MSB|NU|NETSDK)\d+: `),
			// MSBuild's errors from 1001 to 1099 are about its command line.
			line(notStarted, tests|build|typecheck, "error MSB10", `^MSBUILD : error MSB10\d\d: `),
			line(runFailed, build|typecheck, "Build ", `^Build (FAILED\.|failed with )`),
			line(runPassed, build|typecheck, "Build succeeded", `^Build succeeded(\.| in | with )`).orElse("Build FAILED."),
			line(runFailed, build|typecheck, " Error(s)", `^[1-9]\d* Error\(s\)$`),
			line(runPassed, build|typecheck, "0 Error(s)", `^0 Error\(s\)$`).orElse("    1 Error(s)"),
		},
	}
}
