package verdict

// family is the language that a tool checks. It is empty for make and the like, which may run anything.
type family string

const (
	golang     family = "go"
	javascript family = "javascript"
	python     family = "python"
	rust       family = "rust"
	swift      family = "swift"
	java       family = "java"
	ruby       family = "ruby"
	php        family = "php"
	dotnet     family = "dotnet"
	clang      family = "c"
)

// runner describes a program that runs checks. Lists are separated by spaces.
// An option that is not listed costs only precision: its value is taken for a target, which narrows the run.
type runner struct {
	names string
	// verbs are the subcommands, or options, of which one must be given.
	verbs  string
	family family
	// kinds are the checks that it runs, the main one first.
	kinds string
	// valued options take a value that does not matter, and dirs one that is the folder to run in.
	valued, dirs string
	// filters leave something out and extras add something. In each, "=" ends an option that takes a value.
	filters, extras string
	// inert options make it list or plan, and check nothing. With skips it runs no tests, and with lenient ones it exits 0 regardless.
	inert, skips, lenient string
	// whole are the operands that by custom mean everything.
	whole string
	// named is set when operands are names and not paths.
	named bool
}

const (
	goValued = "-count -timeout -p -parallel -cpu -o -coverprofile -covermode -coverpkg -ldflags -gcflags -mod -vet -shuffle -benchtime -fuzztime " +
		"--format -f --junitfile"
	goFilters = "-run= -test.run= -skip= -short"
	goExtras  = "-tags= -race -fuzz= -bench="

	jsValued  = "--reporter --reporters -R --maxWorkers --timeout --testTimeout --require -r --import --loader --test-reporter --outputFile --pool --env --workers"
	jsFilters = "-t= --testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= --onlyChanged -o --onlyFailures --changed --changedSince= " +
		"--lastCommit --findRelatedTests --shard= --project= --selectProjects= --exclude= --dir= -g= --grep= --grep-invert= -f= --fgrep= --ignore= --spec= " +
		"--test-name-pattern= --test-skip-pattern= --test-only --filter= --config= -c= --last-failed --only-changed --include= --testMatch= --testRegex= --rootDir= --root="
	jsInert = "--listTests --list --showConfig --clearCache --init --dry-run list"

	cargoValued  = "-j --jobs --target --target-dir --profile --color --message-format --test-threads -D -W -A"
	cargoFilters = "-p= --package= --lib --bin= --bins --test= --doc --example= --exclude= --skip= --ignored --manifest-path= -E="
	cargoExtras  = "--features= -F= --all-features --ignored --include-ignored"

	mavenFilters  = "-Dtest= -Dit.test= -pl= --projects= -Dgroups= -DexcludedGroups= -rf= -f= -N"
	mavenSkips    = "-DskipTests -Dmaven.test.skip"
	mavenLenient  = "-Dmaven.test.failure.ignore -fn --fail-never"
	gradleFilters = "--tests= -x= --exclude-task="

	testFolders   = "test tests spec __tests__"
	sourceFolders = "src lib app test tests"
)

var runners = []runner{
	{names: "go", verbs: "test", family: golang, kinds: "tests", valued: goValued, dirs: "-C", filters: goFilters, extras: goExtras, inert: "-list -c -n -exec", whole: "all"},
	{names: "gotestsum", family: golang, kinds: "tests", valued: goValued, filters: goFilters, extras: goExtras},
	{names: "go", verbs: "build", family: golang, kinds: "build typecheck", valued: goValued, dirs: "-C", extras: goExtras, inert: "-n"},
	{names: "go", verbs: "vet", family: golang, kinds: "lint typecheck", dirs: "-C", extras: goExtras, inert: "-n"},
	{names: "golangci-lint", verbs: "run", family: golang, kinds: "lint", valued: "-c --config --timeout -j", lenient: "--issues-exit-code",
		filters: "-n --new --new-from-rev= --new-from-merge-base= --enable-only= --disable= -D= --disable-all --fast-only --no-config"},
	{names: "staticcheck", family: golang, kinds: "lint", filters: "-checks="},

	{names: "jest vitest mocha ava jasmine tap", family: javascript, kinds: "tests", valued: jsValued, filters: jsFilters, inert: jsInert, whole: "run " + testFolders},
	{names: "node tsx", verbs: "--test", family: javascript, kinds: "tests", valued: jsValued, filters: jsFilters, whole: testFolders},
	{names: "bun deno ng react-scripts playwright", verbs: "test", family: javascript, kinds: "tests", valued: jsValued, filters: jsFilters, inert: jsInert + " --no-run", whole: testFolders},
	{names: "cypress", verbs: "run", family: javascript, kinds: "tests", filters: jsFilters},
	{names: "tsc tsgo vue-tsc", family: javascript, kinds: "typecheck build", valued: "--outDir --pretty", filters: "-p= --project= --noCheck", inert: "--init --showConfig --listFilesOnly -v --clean --dry"},
	{names: "deno", verbs: "check", family: javascript, kinds: "typecheck"},
	{names: "vite next ng nuxt astro", verbs: "build", family: javascript, kinds: "build", valued: "--mode --configuration"},
	{names: "webpack", family: javascript, kinds: "build", valued: "--mode"},
	{names: "eslint oxlint", family: javascript, kinds: "lint", valued: "--ext --max-warnings -f --format -c --config", filters: "--ignore-pattern= --rule= --no-config-lookup",
		inert: "--print-config --init", whole: sourceFolders},
	{names: "biome deno next", verbs: "lint ci", family: javascript, kinds: "lint", filters: "--changed --staged --only=", whole: sourceFolders},
	{names: "biome", verbs: "check", family: javascript, kinds: "lint", filters: "--changed --staged", whole: sourceFolders},

	{names: "pytest py.test", family: python, kinds: "tests", whole: testFolders,
		valued:  "-n -p -W -r --tb --maxfail --cov --cov-report --cov-fail-under --junitxml --timeout --durations --rootdir --color --log-level --basetemp",
		filters: "-k= -m= --lf --last-failed --deselect= --ignore= --ignore-glob= --sw --stepwise --testmon --picked -c= -o=",
		inert:   "--collect-only --co --collectonly --fixtures --markers --setup-only --setup-plan"},
	{names: "unittest nose2", family: python, kinds: "tests", valued: "-t --top-level-directory", filters: "-k= -p= --pattern=", whole: "discover " + testFolders},
	{names: "manage.py django-admin", verbs: "test", family: python, kinds: "tests", valued: "-v --verbosity --parallel --settings", filters: "-k= --tag= --exclude-tag=", named: true},
	{names: "ruff", verbs: "check", family: python, kinds: "lint", valued: "--output-format --config", filters: "--select= --ignore= --exclude=", lenient: "--exit-zero -e --fix-only", whole: sourceFolders},
	{names: "flake8 pylint", family: python, kinds: "lint", valued: "--max-line-length --config --rcfile", filters: "--select= --ignore= --disable= -E --errors-only", lenient: "--exit-zero", whole: sourceFolders},
	{names: "mypy pyright basedpyright", family: python, kinds: "typecheck", valued: "--config-file --python-version", filters: "-p= -m= -c= --exclude=", whole: sourceFolders},
	{names: "ty pyrefly", verbs: "check", family: python, kinds: "typecheck", lenient: "--exit-zero", whole: sourceFolders},

	{names: "cargo", verbs: "test t nextest", family: rust, kinds: "tests", valued: cargoValued, filters: cargoFilters, extras: cargoExtras, inert: "--no-run --list list", whole: "run", named: true},
	{names: "cargo", verbs: "build b", family: rust, kinds: "build typecheck", valued: cargoValued, filters: cargoFilters, extras: cargoExtras},
	{names: "cargo", verbs: "check c", family: rust, kinds: "typecheck build", valued: cargoValued, filters: cargoFilters, extras: cargoExtras},
	{names: "cargo", verbs: "clippy", family: rust, kinds: "lint typecheck", valued: cargoValued, filters: cargoFilters, extras: cargoExtras},

	{names: "swift", verbs: "test", family: swift, kinds: "tests", valued: "-c --configuration", dirs: "--package-path", filters: "--filter= --skip= --skip-build", inert: "list -l --list-tests"},
	{names: "swift", verbs: "build", family: swift, kinds: "build typecheck", valued: "-c --configuration", dirs: "--package-path", filters: "--target= --product=", inert: "--show-bin-path"},
	{names: "xcodebuild", verbs: "test", family: swift, kinds: "tests build", valued: xcodeValued, filters: "-only-testing= -skip-testing= -testPlan=", whole: "clean build", named: true},
	{names: "xcodebuild", verbs: "build", family: swift, kinds: "build typecheck", valued: xcodeValued, whole: "clean", named: true},
	{names: "xcodebuild", family: swift, kinds: "build", valued: xcodeValued, inert: "-list -version -showBuildSettings -showdestinations -showsdks", named: true},
	{names: "swiftlint", family: swift, kinds: "lint", valued: "--config --reporter", inert: "version rules", lenient: "--lenient", whole: "lint Sources"},

	{names: "mvn mvnw", verbs: "test", family: java, kinds: "tests build", valued: "-T -s", filters: mavenFilters, extras: "-P=", skips: mavenSkips, lenient: mavenLenient, whole: "clean compile", named: true},
	{names: "mvn mvnw", verbs: "verify package install", family: java, kinds: "build tests", valued: "-T -s", filters: mavenFilters, extras: "-P=", skips: mavenSkips, lenient: mavenLenient, whole: "clean", named: true},
	{names: "mvn mvnw", verbs: "compile test-compile", family: java, kinds: "build typecheck", valued: "-T -s", filters: mavenFilters, whole: "clean", named: true},
	{names: "mvn mvnw", verbs: "checkstyle:check spotless:check pmd:check spotbugs:check", family: java, kinds: "lint", filters: mavenFilters, named: true},
	{names: "gradle gradlew", verbs: "build check", family: java, kinds: "build tests", valued: "--console", dirs: "-p", filters: "--tests=", skips: "-x --exclude-task", inert: "-m --dry-run", whole: "clean test", named: true},
	{names: "gradle gradlew", verbs: "test", family: java, kinds: "tests", valued: "--console", dirs: "-p", filters: gradleFilters, inert: "-m --dry-run", whole: "clean", named: true},

	{names: "rspec", family: ruby, kinds: "tests", valued: "-f --format --seed --order -r --require -I", inert: "--dry-run --init", whole: testFolders,
		filters: "-e= --example= -t= --tag= --only-failures -n --next-failure -P= --pattern= --exclude-pattern="},
	{names: "rails", verbs: "test", family: ruby, kinds: "tests", filters: "-n= --name= -e= --exclude=", whole: testFolders},
	{names: "rubocop standardrb", family: ruby, kinds: "lint", valued: "-f --format -c --config", filters: "--only= --except=", whole: sourceFolders},

	{names: "phpunit pest paratest", family: php, kinds: "tests", valued: "-c --configuration --log-junit", filters: phpFilters, inert: "--list-tests --list-suites --list-groups", whole: testFolders},
	{names: "artisan", verbs: "test", family: php, kinds: "tests", filters: phpFilters, inert: "--list-tests", whole: testFolders},
	{names: "phpstan psalm", family: php, kinds: "typecheck lint", valued: "-c --configuration -l --level --memory-limit", whole: "analyse analyze " + sourceFolders},
	{names: "phpcs", family: php, kinds: "lint", whole: sourceFolders},
	{names: "pint", verbs: "--test", family: php, kinds: "lint", filters: "--dirty"},

	{names: "dotnet", verbs: "test", family: dotnet, kinds: "tests", valued: "-c --configuration -v --verbosity -l --logger --results-directory --collect", filters: "--filter= --no-build", inert: "--list-tests -t"},
	{names: "dotnet", verbs: "build", family: dotnet, kinds: "build typecheck", valued: "-c --configuration -v --verbosity"},
	{names: "ctest", family: clang, kinds: "tests", valued: "-j -C --test-dir", filters: "-R= -E= -L= --rerun-failed", inert: "-N"},
	{names: "cmake", verbs: "--build", family: clang, kinds: "build", valued: "-j --config", filters: "--target= -t=", whole: "build"},
}

const (
	xcodeValued = "-scheme -project -workspace -destination -configuration -sdk -derivedDataPath -resultBundlePath"
	phpFilters  = "--filter= --testsuite= --group= --exclude-group= --exclude-filter= --dirty"
)

// taskRunners run a task that the project defines, which is known only by its name.
var taskRunners = []runner{
	{names: "npm pnpm yarn bun", family: javascript, valued: "--loglevel --reporter --maxWorkers --timeout --testTimeout", dirs: "--prefix -C --dir --cwd", filters: "-w= --workspace= -F= " + jsFilters,
		inert: jsInert, lenient: "--if-present", whole: "run run-script", named: true},
	{names: "turbo nx lerna deno", family: javascript, filters: "--filter= -F= --scope= --affected --since", inert: "--dry --dry-run", whole: "run task", named: true},
	{names: "composer", family: php, dirs: "-d --working-dir", filters: phpFilters, whole: "run run-script", named: true},
	{names: "rake", family: ruby, inert: "-n --dry-run -T", named: true},
	{names: "gradle gradlew", family: java, valued: "--console", dirs: "-p", filters: gradleFilters, inert: "-m --dry-run", whole: "clean", named: true},
	{names: "make gmake just task mage", valued: "-j --jobs", dirs: "-C --directory", filters: "-f= --file=", inert: "-n --dry-run --just-print -q -t --list",
		lenient: "-i --ignore-errors", whole: "clean", named: true},
}
