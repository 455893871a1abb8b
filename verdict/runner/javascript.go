package runner

import "slices"

func javascript() toolchain {
	valued := []string{
		"--reporter", "--reporters", "-R", "--maxWorkers", "--timeout", "--testTimeout", "--require",
		"-r", "--import", "--loader", "--test-reporter", "--outputFile", "--pool", "--env",
		"--workers", "--loglevel", "--preload", "--retries", "--browsers",
	}
	filters := []string{
		"-t=", "--testNamePattern=", "--testPathPattern=", "--testPathPatterns=",
		"--testPathIgnorePatterns=", "--onlyChanged", "-o", "--onlyFailures", "--changed",
		"--changedSince=", "--lastCommit", "--findRelatedTests", "--shard=", "--project=",
		"--selectProjects=", "--exclude=", "--dir=", "-g=", "--grep=", "--grep-invert=", "-f=",
		"--fgrep=", "--ignore=", "--spec=", "--test-name-pattern=", "--test-skip-pattern=",
		"--test-only", "--filter=", "--config=", "-c=", "--last-failed", "--only-changed",
		"--include=", "--testMatch=", "--testRegex=", "--rootDir=", "--root=",
	}
	inert := []string{
		"--listTests", "--list", "--showConfig", "--clearCache", "--init", "--dry-run", "--no-run",
		"list",
	}
	testTool := func(t tool) tool {
		t.kind, t.valued, t.filters, t.inert = tests, valued, filters, inert
		t.whole = append([]string{"run"}, testFolders...)
		return t
	}
	packageManager := func(t tool) tool {
		t.inert, t.traits = inert, t.traits|oneTask
		t.valued = []string{
			"--loglevel", "--reporter", "--maxWorkers", "--timeout", "--testTimeout", "--pool",
			"--workers",
		}
		t.dirs = []string{"--prefix", "-C", "--dir", "--cwd"}
		t.filters = append([]string{"-w=", "--workspace=", "-F="}, filters...)
		t.lenient = []string{"--if-present"}
		t.whole = []string{"run", "run-script"}
		return t
	}
	return toolchain{
		language:   JavaScript,
		extensions: []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"},
		manifests: []string{
			"package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock",
			"tsconfig.json",
		},
		tools: []tool{
			testTool(tool{names: []string{"jest", "vitest", "mocha", "ava", "jasmine", "tap"}}),
			testTool(tool{names: []string{"node", "tsx"}, verbs: []string{"--test"}, traits: verbAnywhere}),
			testTool(tool{names: []string{"bun", "deno", "ng", "react-scripts", "hardhat"}, verbs: []string{"test"}}),
			testTool(tool{names: []string{"playwright"}, verbs: []string{"test"}, suite: "e2e"}),
			testTool(tool{names: []string{"cypress"}, verbs: []string{"run"}, suite: "e2e"}),
			{
				names: []string{"tsc", "tsgo", "vue-tsc"}, kind: typecheck, also: build, traits: onlyComplains | readsTSConfig,
				valued: []string{
					"--outDir", "--pretty", "--target", "--module", "--moduleResolution", "--lib", "--jsx",
				},
				filters: []string{"-p=", "--project=", "--noCheck"},
				inert:   []string{"--init", "--showConfig", "--listFilesOnly", "-v", "--clean", "--dry"},
			},
			{names: []string{"deno", "astro"}, verbs: []string{"check"}, kind: typecheck},
			{names: []string{"nuxt", "nuxi"}, verbs: []string{"typecheck"}, kind: typecheck},
			{names: []string{"svelte-check"}, kind: typecheck, valued: []string{"--tsconfig", "--threshold", "--output"}},
			{
				names: []string{"next", "ng"}, verbs: []string{"build"}, kind: build, also: typecheck,
				valued: []string{"--configuration"},
			},
			{
				names: []string{"vite", "nuxt", "nuxi", "astro", "bun", "react-scripts"}, verbs: []string{"build"},
				kind: build, valued: []string{"--mode", "--target", "--outdir", "--outfile"},
			},
			{names: []string{"webpack", "tsup", "tsdown", "rollup"}, kind: build, valued: []string{"--mode", "--config"}},
			{
				names: []string{"eslint"}, kind: lint, whole: sourceFolders, traits: onlyComplains,
				valued:  []string{"--ext", "--max-warnings", "-f", "--format", "-c", "--config"},
				filters: []string{"--ignore-pattern=", "--rule=", "--no-config-lookup"},
				inert:   []string{"--print-config", "--init"},
			},
			{names: []string{"oxlint"}, kind: lint, valued: []string{"-c", "--config"}, whole: sourceFolders},
			{
				names: []string{"biome", "ultracite"}, verbs: []string{"lint", "ci", "check"}, kind: lint,
				filters: []string{"--changed", "--staged", "--only="}, whole: sourceFolders,
			},
			{
				names: []string{"deno", "next", "ng", "expo"}, verbs: []string{"lint"}, kind: lint,
				filters: []string{"--file=", "--dir="}, whole: sourceFolders,
			},
		},
		taskRunners: []tool{
			packageManager(tool{names: []string{"npm", "yarn"}}),
			packageManager(tool{names: []string{"pnpm", "bun"}, traits: reportsFailure}),
			packageManager(tool{names: []string{"node"}, verbs: []string{"--run"}}),
			{
				names:   []string{"turbo", "lerna"},
				filters: []string{"--filter=", "-F=", "--scope=", "--affected", "--since"},
				valued:  []string{"--concurrency"},
				inert:   []string{"--dry", "--dry-run"}, whole: []string{"run"},
			},
			{
				names: []string{"nx"}, taskOptions: []string{"-t", "--target", "--targets"},
				valued: []string{"--parallel", "--output-style", "-c", "--configuration", "--base", "--head"},
				filters: []string{
					"-p=", "--projects=", "--exclude=", "-t=", "--testFile=", "--testNamePattern=", "--testPathPattern=",
				},
				inert: []string{"--graph", "show"}, whole: []string{"run", "run-many"}, traits: oneTask,
			},
			{names: []string{"deno"}, verbs: []string{"task"}, traits: oneTask},
		},
		output: slices.Concat(javascriptTasks(), javascriptTests(), javascriptChecks()),
	}
}

func javascriptTasks() []*pattern {
	return []*pattern{
		line(notStarted, anyKind, "issing script", `Missing script`),
		line(notStarted, anyKind, "not found", `^(error:? (Script|Command)|ERR_PNPM\w+ +Command) .*not found`),
		line(notStarted, anyKind, "no test specified", `^Error: no test specified`),
		line(notStarted, anyKind, "npm ", `^npm (ERR!|error) (code E[A-Z_]{4,8}$|could not determine executable)`),
		line(notStarted, anyKind, "ERR_PNPM_", `^ERR_PNPM_(NO_|UNSUPPORTED_ENGINE)`),
		line(notStarted, anyKind, "This is not the tsc command", `This is not`),
		line(notStarted, anyKind, "Cannot find ", `^NX +Cannot find (target|project|configuration) `),
		line(notStarted, tests, "No version of Cypress is installed", `^No`),
		line(notStarted, lint, "ESLint couldn't find", `^ESLint`),

		line(taskFailed, anyKind, "npm ", "^npm (ERR!|error) (code \\d|Lifecycle script `(?P<task>[^`]*)|Test failed)"),
		line(taskFailed, anyKind, "ELIFECYCLE", `^\PL?ELIFECYCLE`),
		line(taskFailed, anyKind, "ERR_PNPM_RECURSIVE", `^\PL?ERR_PNPM_RECURSIVE_(RUN_FIRST_|EXEC_FIRST_|RUN_)?FAIL`),
		line(taskFailed, anyKind, "error Command failed", `^error`),
		line(taskFailed, anyKind, "error: script ", `^error: script "(?P<task>[^"]*)" (exited|was terminated)`),
		line(taskFailed, anyKind, "run failed", `^ERROR +run failed: `),
		line(taskFailed, anyKind, "Failed:", `^Failed: +\S+#(?P<task>[\w:-]+)`),
		line(taskFailed, anyKind, "Running target", `^NX +Running targets? .* failed`),
		line(taskPassed, anyKind, " successful, ", `^Tasks: +[1-9]\d* successful, `),
		line(taskPassed, anyKind, "Successfully ran target", `^NX +Successfully ran targets? (?P<tasks>.+?) for `),
		line(nothingFound, anyKind, " 0 successful, 0 total", `^Tasks: `),
		line(nothingFound, anyKind, "No tasks were run", `^NX `),
		line(nothingFound, anyKind, "No projects matched", `^No projects`),
		line(nothingFound, anyKind, "No packages found with", `^lerna `),
		line(nothingFound, anyKind, "None of the selected packages", `^None`),
	}
}

func javascriptTests() []*pattern {
	return []*pattern{
		// Jest and Vitest.
		line(runFailed, tests, "FAIL ", `^FAIL +(\S+ +)??(?P<place>\S+\.[cm]?[jt]sx?)\b(.* > (?P<test>.*))?`),
		line(runFailed, tests, "● ", `^● (.* › )(?P<test>.+)$`),
		line(testsRan, tests, "✕ ", `^✕ (?P<test>.+?)( \(\d+ ms\))?$`),
		line(runFailed, tests, " failed", `^(Tests|Test Suites|Test Files):? +[1-9]\d* failed`),
		line(runFailed, tests, "Errors ", `^Errors +[1-9]\d* error`),
		line(runPassed, tests, "Test Suites:", `^Test Suites: +(\d+ skipped, )?\d+ passed`).
			orElse("Test Suites: 1 failed, 1 passed, 2 total"),
		line(runPassed, tests, "Test Files ", `^Test Files +\d+ passed`).orElse(" Test Files  1 failed | 1 passed (2)"),
		line(testsRan, tests, "Tests:", `^Tests: +.*\d+ total`).counted(),
		line(testsRan, tests, "Tests ", `^Tests +\d+ \w+.*\(\d+\)$`).counted(),
		line(nothingFound, tests, "No test", `^(Error: |error: )?No test(s| files| modules) found`),

		// Nx, whose last lines are far below those of the project that failed.
		line(runFailed, tests, "Running target test for ", `^NX .* failed$`),

		// Node's own runner.
		line(runFailed, tests, " fail ", `^(#|ℹ) fail [1-9]\d*$`).counted(),
		line(runFailed, tests, "cancelled ", `^(#|ℹ) cancelled [1-9]`),
		line(runPassed, tests, " fail 0", `^(#|ℹ) fail 0$`).orElse("ℹ fail 1").ambiguous(),
		line(testsRan, tests, " pass ", `^(#|ℹ) pass \d+$`).counted(),
		line(testsRan, tests, " skipped ", `^(#|ℹ) skipped \d+$`).counted(),

		// Bun and Mocha.
		line(runFailed, tests, "(fail) ", `^\(fail\) (.* > )?(?P<test>.+?)( \[[\d.]+m?s\])?$`),
		line(runFailed, tests, " fail", `^[1-9]\d* fail(ing)?$`).counted(),
		line(runFailed, tests, " error", `^[1-9]\d* errors?$`).ambiguous(),
		line(runPassed, tests, "0 fail", `^0 fail$`).orElse(" 1 fail"),
		line(testsRan, tests, " pass", `^\d+ pass$`).counted(),
		line(testsRan, tests, " skip", `^\d+ skip$`).counted(),
		line(runPassed, tests, " passing", `^\d+ passing( \(|$)`).counted().orElse("  1 failing"),
		line(testsRan, tests, " pending", `^\d+ pending$`).counted().ambiguous(),

		// Playwright, Deno, AVA, Jasmine, Karma and Cypress.
		line(runFailed, tests, " failed", `^[1-9]\d* (tests? )?failed$`).counted(),
		line(runPassed, tests, " passed", `^\d+ passed \([\d.]+m?[sm]\)$`).
			counted().orElse("  1 failed").
			ambiguous().
			belowFailures(),
		line(runPassed, tests, " passed", `^\d+ tests? passed$`).counted().orElse("  1 test failed").ambiguous(),
		line(runFailed, tests, "FAILED | ", `^FAILED \| `).counted(),
		line(runPassed, tests, "ok | ", `^ok \| \d+ passed`).counted().orElse("FAILED | 1 passed | 1 failed"),
		line(runFailed, tests, " failure", `^\d+ specs?, [1-9]\d* failure`).counted(),
		line(runPassed, tests, " 0 failures", `^\d+ specs?, 0 failures`).counted(),
		line(runFailed, tests, "TOTAL: ", `^TOTAL: \d+ FAILED`),
		line(runPassed, tests, "TOTAL: ", `^TOTAL: [1-9]\d* SUCCESS`),
		line(runPassed, tests, "All specs passed!", `^✔`),
		line(runFailed, tests, " failed (", `^✖ +\d+ of \d+ failed`),
	}
}

func javascriptChecks() []*pattern {
	return []*pattern{
		line(runFailed, build|typecheck, "error TS", `^((?P<place>\S+?)[(:]\d+[,:]\d+\)?:? (- )?)?error TS\d+: `),
		line(runFailed, build|typecheck, "Type error: ", `^Type error`),
		line(runFailed, typecheck, "svelte-check found", `found [1-9]\d* error`),
		line(runPassed, typecheck, "svelte-check found", `found 0 errors`).
			orElse("svelte-check found 1 error and 0 warnings").
			last(),

		line(runFailed, build, "uild", `^(error during build|.{0,4}Build (failed|error occurred))`),
		line(runFailed, build, "Failed to compile", `^Failed`),
		line(runFailed, build, " compiled with ", `^webpack .* compiled with \d+ error`),
		line(runPassed, build, "built in ", `^✓ built in `),
		line(runPassed, build, "[build] Complete!", `Complete!$`),
		line(runPassed, build, " compiled successfully", `^webpack `),
		line(runPassed, build, "(Static) ", `^○ +\(Static\)`),
		line(runPassed, build, "Application bundle generation complete", `^Application`),

		line(listsFile, lint, "/", `^(?P<faulty>\.?/\S+\.(?:[cm]?[jt]sx?|vue|svelte))$`).ambiguous(),
		line(listsFile, lint, ".", `^(?P<faulty>\S+\.\w+)(:\d+:\d+)? (lint/|assist/|format\b)`).ambiguous(),
		line(runFailed, lint, " problem", `\d+ problems? \([1-9]\d* errors?`),
		line(runFailed, lint, "too many warnings", `^ESLint found`),
		line(runPassed, lint, " (0 errors, ", `^✖ \d+ problems? \(0 errors`),
		line(runPassed, lint, "No ESLint warnings or errors", `^✔`).last(),
		line(runFailed, lint, "Found ", `^Found ([1-9]\d* (errors?|problems?)\.?|\d+ warnings? and [1-9]\d* errors?\.)$`).
			ambiguous(),
		line(runFailed, lint, "Exceeded maximum number of warnings", `^Exceeded`),
		line(runFailed, lint, "were emitted while", `^× Some (errors|warnings)`),
		line(runPassed, lint, " and 0 errors", `^Found 0 warnings and 0 errors\.`).orElse("Found 0 warnings and 1 error."),
		line(partPassed, lint, "Checked ", `^Checked [1-9]\d* files? in \w+\. (No fixes applied|Fixed \d+ files?)\.`).
			orElse("Found 1 error."),
		line(nothingFound, lint, "Checked 0 files", `^Checked`),
		line(nothingFound, lint, " on 0 files ", `^Finished in `),
	}
}
