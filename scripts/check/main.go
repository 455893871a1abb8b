// Check enforces what no linter does: the direction of imports, and that the macOS code
// type-checks, cgo included, on a machine that cannot compile it. Given macOS's typings and headers,
// as `make lint-mac` gives them, it also looks up every name and number that this code takes on trust.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

const module = "telltale"

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	Imports           []string
	ImportMap         map[string]string
	DepOnly           bool
}

func main() {
	var against references
	flag.StringVar(&against.typings, "typings", "", "the folder of NativeScript's typings of macOS")
	flag.StringVar(&against.headers, "headers", "", "the folder of macOS's C headers")
	flag.Parse()
	problems, err := check(".", against)
	if err != nil {
		problems = append(problems, err.Error())
	}
	for _, problem := range problems {
		fmt.Fprintln(os.Stderr, problem)
	}
	if len(problems) > 0 {
		os.Exit(1)
	}
	fmt.Println("Imports follow the layout, and the macOS code type-checks.")
	if against.typings != "" {
		fmt.Println("Its selectors, functions and constants match what is published.")
	}
}

// check returns what is wrong with the module in dir.
func check(dir string, against references) ([]string, error) {
	linux, err := list(dir, "linux")
	if err != nil {
		return nil, err
	}
	mac, err := list(dir, "darwin")
	if err != nil {
		return nil, err
	}
	withTests, err := list(dir, "darwin", "-test")
	if err != nil {
		return nil, err
	}
	problems, sources := typeProblems(withTests)
	if len(problems) == 0 && against.typings != "" {
		if problems, err = macProblems(dir, sources, against); err != nil {
			return nil, err
		}
	}
	problems = slices.Concat(problems, importProblems(linux), importProblems(mac))
	slices.Sort(problems)
	return slices.Compact(problems), nil
}

// list returns the module's packages and all that they import, dependencies first.
func list(dir, system string, flags ...string) ([]listed, error) {
	cmd := exec.Command("go", slices.Concat([]string{"list", "-deps", "-json"}, flags, []string{"./..."})...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH=arm64", "CGO_ENABLED=1")
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("listing the packages for %s: %w", system, err)
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}
