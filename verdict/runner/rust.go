package runner

func rust() toolchain {
	cargo := func(t tool) tool {
		t.names = []string{"cargo"}
		t.valued = []string{
			"-j", "--jobs", "--target", "--target-dir", "--profile", "--color", "--message-format",
			"--test-threads", "-D", "-W", "-A",
			"--retries", "--max-fail", "--no-tests", "--status-level", "--final-status-level",
			"--failure-output", "--success-output", "--cargo-profile",
		}
		t.filters = []string{
			"-p=", "--package=", "--lib", "--bin=", "--bins", "--test=", "--doc", "--example=",
			"--exclude=", "--skip=", "--ignored", "--manifest-path=", "-E=", "--filterset=", "--partition=",
		}
		t.extras = []string{"--features=", "-F=", "--all-features", "--ignored", "--include-ignored"}
		return t
	}
	passedOnRetry := line(testsRan, tests, " flaky", `^Summary .* run: \d+ passed \(.*\d+ flaky`)
	return toolchain{
		language:   Rust,
		extensions: []string{".rs"},
		manifests:  []string{"Cargo.toml", "Cargo.lock"},
		tools: []tool{
			cargo(tool{
				verbs: []string{"test", "t", "nextest"}, kind: tests, also: build | typecheck,
				inert: []string{"--no-run", "--list", "list", "archive", "show-config"},
				whole: []string{"run"}, traits: namesAsOperands,
			}),
			cargo(tool{verbs: []string{"build", "b"}, kind: build, also: typecheck}),
			cargo(tool{verbs: []string{"check", "c"}, kind: typecheck, also: build}),
			cargo(tool{verbs: []string{"clippy"}, kind: lint, also: build | typecheck}),
		},
		taskRunners: []tool{
			{names: []string{"cargo"}, verbs: []string{"make", "xtask"}, traits: oneTask},
		},
		output: []*pattern{
			line(runFailed, tests, "test result: FAILED", `^test`).counted().unlessRetried(passedOnRetry),
			line(runFailed, tests, "... FAILED", `^test (?P<test>\S+)`).unlessRetried(passedOnRetry),
			line(partPassed, tests, "test result: ok", `^test result: ok\. \d+ passed`).counted().
				orElse("test result: FAILED. 1 passed; 1 failed; 0 ignored"),
			// Nextest repeats what each failing test printed, the lines above included.
			line(runFailed, tests, " run: ", `^Summary .* [1-9]\d* (failed|timed out)`).runningTotal(),
			line(runFailed, tests, "error: test run failed", `^error`),
			line(runPassed, tests, " run: ", `^Summary .* \d+ tests? run: \d+ passed( \([^)]*\))?, \d+ skipped$`).counted().
				orElse("Summary [ 0.1s] 2 tests run: 1 passed, 1 failed, 0 skipped"),
			line(runFailed, anyKind, "error: could not compile", `^error`),
			line(runFailed, anyKind, "error[E", `^error\[E\d+\]`),
			line(runFailed, tests, " failed", `^error: ((doc)?test failed|\d+ targets? failed)`),
			line(runPassed, build|lint|typecheck, "Finished ", `^Finished .* target\(s\) in `).
				orElse("error: could not compile `shop`"),
			line(notStarted, anyKind, "error: ",
				"^error: (failed to (download|get)|could not find `Cargo.toml`|no such command|rustc .* is not supported)"),
		},
	}
}
