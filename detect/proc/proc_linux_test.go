package proc

import (
	"errors"
	"os"
	"strings"
	"testing"
)

const statSample = "77 (a) b (c) S 5 77 77 34819 77 4194304 1 0 0 0 0 0 0 0 20 0 1 0 135628 2400 200 184467\n"

func TestParseStat(t *testing.T) {
	want := Process{Parent: 5, Name: "a) b (c", Ticks: 135628, terminal: 34819}
	if got, err := parseStat([]byte(statSample)); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parseStat([]byte(statSample[:40])); err == nil || errors.Is(err, ErrGone) {
		t.Errorf("a short line gave %v", err)
	}
}

func TestAnExitingProcessIsGone(t *testing.T) {
	if _, err := parseStat([]byte(strings.Replace(statSample, "4194304", "4194308", 1))); !errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
}

func FuzzParseStat(f *testing.F) {
	f.Add([]byte(statSample))
	f.Add([]byte(") ("))
	f.Fuzz(func(t *testing.T, line []byte) {
		if p, err := parseStat(line); err == nil && len(p.Name) >= len(line) {
			t.Errorf("%q gave %+v", line, p)
		}
	})
}

func TestAnUpgradedProgramKeepsItsPath(t *testing.T) {
	program := copyOfSelf(t, "upgraded")
	child := startChild(t, program)
	must(t, os.Remove(program))
	if got, err := child.Executable(); err != nil || got != program {
		t.Errorf("got %q, %v", got, err)
	}
}
