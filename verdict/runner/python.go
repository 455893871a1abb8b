package runner

import (
	"slices"
	"strings"

	"telltale/internal/shell"
)

func python() toolchain {
	return toolchain{
		language:   Python,
		extensions: []string{".py", ".pyi"},
		manifests: []string{
			"pyproject.toml", "setup.cfg", "requirements.txt", "uv.lock", "poetry.lock", "pytest.ini",
			"tox.ini",
		},
		tools: []tool{
			{
				names: []string{"pytest", "py.test"}, kind: tests, whole: testFolders,
				valued: []string{
					"-n", "-p", "-W", "-r", "--tb", "--maxfail", "--cov", "--cov-report", "--cov-fail-under",
					"--junitxml", "--timeout", "--durations", "--rootdir", "--color", "--log-level",
					"--basetemp", "--dist", "--import-mode",
				},
				filters: []string{
					"-k=", "-m=", "--lf", "--last-failed", "--deselect=", "--ignore=", "--ignore-glob=", "--sw",
					"--stepwise", "--testmon", "--picked", "-c=", "-o=",
				},
				inert: []string{
					"--collect-only", "--co", "--collectonly", "--fixtures", "--markers", "--setup-only",
					"--setup-plan",
				},
			},
			{
				names: []string{"unittest", "nose2"}, kind: tests, valued: []string{"-t", "--top-level-directory"},
				filters: []string{"-k=", "-p=", "--pattern="}, whole: append([]string{"discover"}, testFolders...),
			},
			{
				names: []string{"manage.py", "django-admin"}, verbs: []string{"test"}, kind: tests,
				traits:  namesAsOperands,
				valued:  []string{"-v", "--verbosity", "--parallel", "--settings"},
				filters: []string{"-k=", "--tag=", "--exclude-tag="},
			},
			{
				names: []string{"ruff"}, verbs: []string{"check"}, kind: lint, whole: sourceFolders,
				valued:  []string{"--output-format", "--config"},
				filters: []string{"--select=", "--ignore=", "--exclude="},
				lenient: []string{"--exit-zero", "-e", "--fix-only"},
			},
			{
				names: []string{"flake8", "pyflakes"}, kind: lint, whole: sourceFolders, traits: onlyComplains,
				valued: []string{"--max-line-length", "--config"}, filters: []string{"--select=", "--ignore="},
				lenient: []string{"--exit-zero"},
			},
			{
				names: []string{"pylint"}, kind: lint, whole: sourceFolders,
				valued:  []string{"--max-line-length", "--rcfile"},
				filters: []string{"--ignore=", "--disable=", "-E", "--errors-only"}, lenient: []string{"--exit-zero"},
			},
			{
				names: []string{"mypy", "pyright", "basedpyright"}, kind: typecheck, whole: sourceFolders,
				valued:  []string{"--config-file", "--python-version"},
				filters: []string{"-p=", "-m=", "-c=", "--exclude="},
			},
			{
				names: []string{"ty", "pyrefly"}, verbs: []string{"check"}, kind: typecheck,
				lenient: []string{"--exit-zero"}, whole: sourceFolders,
			},
			{names: []string{"py_compile", "compileall"}, kind: build, traits: onlyComplains},
		},
		taskRunners: []tool{
			{names: []string{"poe", "invoke", "inv", "hatch"}, traits: oneTask},
		},
		output: []*pattern{
			line(runFailed, tests, "FAILED ", `^FAILED (?P<place>\S+\.py)(\S*::(?P<test>\w+))?`),
			line(runFailed, tests, "ERROR ", `^ERROR (?P<place>\S+\.py)(::|$| - )`),
			line(runFailed, tests, " FAILED", `^(?P<place>\S+\.py)\S*::(?P<test>\w+)\S* FAILED`),
			line(runFailed, tests, " in ", `^=* ?(\d+ \w+, )*[1-9]\d* (failed|errors?)\b.* in [\d.]+ ?s`).counted(),
			line(runPassed, tests, " passed",
				`^=* ?\d+ passed(, \d+ (skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests passed))* in [\d.]+ ?s`).
				counted().
				orElse("1 failed, 2 passed in 0.1s").
				last(),
			line(partPassed, tests, "[100%]", `^[.sx]*\.[.sx]* +\[100%\]$`),
			line(nothingFound, tests, " in ",
				`^=* ?(no tests ran|(\d+ (skipped|deselected|xfailed|warnings?)(, )?)+) in [\d.]+ ?s`).
				counted(),
			line(runFailed, tests, "Interrupt", `^!+ Interrupt`),

			line(runFailed, tests, "FAIL: ", `^FAIL: (?P<test>\w+) \((?P<place>\w+)`),
			line(runFailed, tests, "ERROR: ", `^ERROR: (?P<test>\w+) \((?P<place>\w+)`),
			line(testsRan, tests, "Ran ", `^Ran \d+ tests? in `).counted(),
			line(runPassed, tests, "OK", `^OK$`).orElse("FAILED (failures=1)").ambiguous(),
			line(runPassed, tests, "OK (", `^OK \(skipped=\d+`).counted().orElse("FAILED (failures=1)"),
			line(runPassed, tests, "OK (", `^OK \(expected failures`).ambiguous(),
			line(runFailed, tests, "FAILED (", `^FAILED \((failures|errors|unexpected)`).counted(),

			line(runFailed, lint, "Found ", `^Found [1-9]\d* errors?(\.$| \(\d+ fixed, [1-9])`).ambiguous(),
			line(listsFile, lint, "--> ", `^--> (?P<faulty>\S+\.pyi?):\d+`).ambiguous(),
			line(runFailed, lint, ".py:", `^(?P<place>\S+\.py):\d+:\d+: [A-Z]+\d+`),
			line(runPassed, lint, "All checks passed!", `^All checks passed!$`).orElse("Found 1 error.").last().ambiguous(),
			line(runPassed, lint, " 0 remaining)", `^Found \d+ errors? \(`),
			line(runPassed, lint, "rated at 10.00/10", `^Your code`),
			line(nothingFound, lint, "No Python files found", `^warning`),

			line(runFailed, typecheck, "error", `^(Found [1-9]\d* errors? in \d+ files? \(|[1-9]\d* errors?, \d+ warning)`),
			line(runFailed, typecheck, ": error: ", `^(?P<place>\S+\.pyi?):\d+(:\d+)?: error: `),
			line(runFailed, typecheck, " diagnostic", `^Found [1-9]\d* diagnostic`).ambiguous(),
			line(runPassed, typecheck, "Success: no issues", `^Success`).orElse("Found 1 error in 1 file").last(),
			line(runPassed, typecheck, "0 errors, ", `^0 errors, \d+ warning`).orElse("1 error, 0 warnings").last(),
			line(runPassed, typecheck, "All checks passed!", `^All checks passed!$`).ambiguous(),
			line(nothingFound, typecheck, "There are no .py", `^(mypy: )?There`),

			line(taskFailed, anyKind, "evaluation failed :(", `^evaluation`),
			line(runFailed, tests, ": FAIL code ", `^py[\w.-]*: FAIL`),
			line(notStarted, anyKind, "No module named", `^\S*python[\d.]*: No module named`),
			line(notStarted, anyKind, "Failed to ", `^error: Failed to (spawn|initialize cache)`),
			line(notStarted, tests, "not found: ", `^ERROR: (file or directory )?not found`),
		},
	}
}

func runsPythonSessions(program string) bool { return isOneOf(program, "tox", "nox") }

// withoutWholeSessions drops the arguments of tox and nox that leave no test out:
// those that choose an interpreter, as `-e py312` does, or the session of all tests, as `-s tests` does.
func withoutWholeSessions(args shell.Args) shell.Args {
	own, _, _ := args.CutAtDashes()
	kept := slices.DeleteFunc(slices.Clone(own), func(arg string) bool {
		return isOneOf(arg, "-e", "-s", "--session", "--sessions", "-q", "-r", "-R", "run") ||
			every(strings.Split(arg, ","), isWholeSession)
	})
	return append(kept, args[len(own):]...)
}

func isWholeSession(name string) bool {
	return isOneOf(strings.TrimRight(name, "0123456789.-"), "py", "pypy", "test", "tests")
}
