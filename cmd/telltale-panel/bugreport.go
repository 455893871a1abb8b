package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v3/host"

	"telltale/cmd/internal/release"
	"telltale/internal/textutil"
	"telltale/ui/native"
)

// A remark is a result that is neither a pass nor a failure. It holds only Telltale's own words.
type remark string

func (r remark) Error() string { return string(r) }

func isFailure(err error) bool {
	_, isRemark := errors.AsType[remark](err)
	return err != nil && !isRemark
}

// results are what the self-test found.
type results []native.Check

func (r results) failed() bool {
	return slices.ContainsFunc(r, func(check native.Check) bool { return isFailure(check.Err) })
}

// privateLine gives a result with all of its error, which may name a user, a host or a folder.
func privateLine(check native.Check) string {
	switch {
	case check.Err == nil:
		return "ok    " + check.Name
	case isFailure(check.Err):
		return "FAIL  " + check.Name + ": " + textutil.OneLine(check.Err.Error())
	default:
		return "note  " + check.Name + ": " + check.Err.Error()
	}
}

// publicLine keeps of an error only what is known to name nothing.
func publicLine(check native.Check) string {
	if !isFailure(check.Err) {
		return privateLine(check)
	}
	if reading, found := errors.AsType[native.Reading](check.Err); found {
		return privateLine(native.Check{Name: check.Name, Err: reading})
	}
	return "FAIL  " + check.Name
}

// bugReport is a block of Markdown to paste into an issue.
func (r results) bugReport(system string) string {
	lines := []string{"For a bug report, paste this block. It names no person, computer, folder or session.", "", "```", system}
	for _, check := range r {
		lines = append(lines, publicLine(check))
	}
	return strings.Join(lines, "\n") + "\n```\n"
}

func describeSystem() string {
	platform, _, version, _ := host.PlatformInformation() // What is unknown stays empty.
	parts := []string{
		fmt.Sprintf("Telltale %s on %s/%s (%s %s)", release.Version, runtime.GOOS, runtime.GOARCH, platform, version),
	}
	for _, variable := range []string{"TELLTALE_NATIVE", "TELLTALE_PARK"} {
		if value := os.Getenv(variable); value == "on" || value == "off" {
			parts = append(parts, variable+"="+value)
		}
	}
	return textutil.OneLine(strings.Join(parts, ", "))
}
