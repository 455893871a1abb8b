package runner

func clang() toolchain {
	return toolchain{
		language:   C,
		extensions: []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"},
		manifests:  []string{"CMakeLists.txt", "meson.build"},
		tools: []tool{
			{
				names: []string{"ctest"}, kind: tests,
				valued:  []string{"-j", "-C", "--test-dir", "--preset", "--timeout"},
				filters: []string{"-R=", "-E=", "-L=", "--rerun-failed"}, inert: []string{"-N"},
			},
			{
				names: []string{"cmake"}, verbs: []string{"--build"}, kind: build, also: typecheck,
				traits: verbAnywhere | namesAsOperands,
				valued: []string{"-j", "--config", "--preset", "--parallel"}, filters: []string{"--target=", "-t="},
				whole: []string{"build", ".", "out", "build-debug", "build-release"},
			},
			{
				names: []string{"meson", "ninja"}, verbs: []string{"test"}, kind: tests, valued: []string{"-C"},
				traits: namesAsOperands | verbAnywhere,
			},
			{
				names: []string{"meson"}, verbs: []string{"compile"}, kind: build, valued: []string{"-C", "-j"},
				traits: namesAsOperands,
			},
			{
				names: []string{"ninja"}, kind: build, valued: []string{"-C", "-j"}, inert: []string{"-n", "-t"},
				whole: []string{"all"}, traits: namesAsOperands,
			},
			{
				names: []string{"gcc", "g++", "cc", "c++", "clang", "clang++"}, kind: build,
				valued: []string{"-o", "-I", "-L"}, inert: []string{"-E", "-v"}, traits: onlyComplains,
			},
		},
		output: []*pattern{
			line(runFailed, tests, " tests failed out of", `[1-9]\d* tests failed`),
			line(runFailed, tests, "Errors while running CTest", `^Errors`),
			line(runPassed, tests, "100% tests passed", `^100% tests passed(, 0 tests failed)? out of [1-9]`).
				orElse("50% tests passed, 1 tests failed out of 2"),
			line(nothingFound, tests, "No tests were found", `^No tests`),
			line(runFailed, tests, "[  FAILED  ] ", `^\[  FAILED  \] (\w+\.(?P<test>\w+))?`),
			line(partPassed, tests, "[  PASSED  ] ", `^\[  PASSED  \] \d+ tests?`).counted(),
			line(runPassed, tests, "All tests passed (", `^All tests passed \(\d+ assertion`),
			line(runFailed, build|typecheck, "error: ", `^(?P<place>\S+\.(c|h|cc|cpp|cxx|hpp)):\d+:\d+: (fatal )?error: `),
			line(runFailed, build, "ninja: build stopped", `^ninja`),
			line(partPassed, build, "[100%] Built target", `^\[100%\]`),
		},
	}
}
