// Package remote puts other machines' sessions on the board.
//
// The near side runs the user's own ssh, or their command, to start Telltale there. The far side
// runs the monitor, and sends whole boards on its standard output. Nothing that it says is trusted.
// docs/dev/remote.md describes the protocol.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"telltale/internal/home"
)

const (
	maxNameLength = 64
	// usualProgram is relative to the user's home there. It is also the copy that hooks run.
	usualProgram = ".telltale/bin/telltale"
)

// ErrNoMachine is the error for a name that is not in the list.
var ErrNoMachine = errors.New("no such machine; 'telltale machines' lists them")

// Machine is one entry of the user's list.
type Machine struct {
	Name string `json:"name"`
	// Command runs a program there with its input attached. If it is empty, Name is an ssh alias.
	Command []string `json:"command,omitempty"`
	// Program is where Telltale is kept there, if not in the usual place.
	Program string `json:"program,omitempty"`
	// Stopped is the fault after which no connection is tried until the user asks.
	Stopped *Fault `json:"stopped,omitempty"`
}

// Validate refuses what could be taken for an option, or could not be part of a session's id.
func (m Machine) Validate() error {
	switch {
	case m.Name == "":
		return errors.New("give the machine's name, as you give it to ssh")
	case len(m.Name) > maxNameLength:
		return fmt.Errorf("a machine's name may have at most %d characters", maxNameLength)
	case !isMadeOf(m.Name, "._-@") || strings.ContainsAny(m.Name[:1], ".-@"):
		return fmt.Errorf("%q cannot name a machine: start with a letter or digit, and go on with those or . _ - @; "+
			"put a port or other options in ~/.ssh/config", m.Name)
	case len(m.Command) > 0 && m.Command[0] == "":
		return errors.New("the command names no program")
	case m.Program != "" && !isProgramPath(m.Program):
		return fmt.Errorf("%q cannot be the program's path: give a file's absolute path, of letters, digits and . _ - + /", m.Program)
	}
	return nil
}

func isProgramPath(path string) bool {
	return strings.HasPrefix(path, "/") && !strings.HasSuffix(path, "/") && isMadeOf(path, "._-+/")
}

// isMadeOf reports whether a text has only ASCII letters, digits and the others given.
func isMadeOf(text, others string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		plain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !plain && !strings.ContainsRune(others, r)
	})
}

// ProgramPath is where Telltale is kept there, as people write it.
func (m Machine) ProgramPath() string { return cmp.Or(m.Program, "~/"+usualProgram) }

// isReachedLike reports whether two entries would make the same link.
func (m Machine) isReachedLike(other Machine) bool {
	return m.Name == other.Name && m.Program == other.Program && slices.Equal(m.Command, other.Command)
}

// list is the stored format.
type list struct {
	Machines []Machine `json:"machines"`
}

func listFile(dir home.Dir) home.File[list] {
	return home.File[list]{Path: dir.Path(home.MachinesFile), Version: 1}
}

func (l *list) index(name string) int {
	return slices.IndexFunc(l.Machines, func(m Machine) bool { return m.Name == name })
}

// List returns the machines, in the order that they were added.
func List(dir home.Dir) ([]Machine, error) {
	file := listFile(dir)
	stored, err := file.Load()
	if err != nil {
		return nil, err
	}
	for i, machine := range stored.Machines {
		if err := machine.Validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		if stored.index(machine.Name) != i {
			return nil, fmt.Errorf("%s lists %s twice", file.Path, machine.Name)
		}
	}
	return stored.Machines, nil
}

// Find looks a machine up by its name.
func Find(dir home.Dir, name string) (Machine, error) {
	machines, err := List(dir)
	if err != nil {
		return Machine{}, err
	}
	if i := (&list{machines}).index(name); i >= 0 {
		return machines[i], nil
	}
	return Machine{}, ErrNoMachine
}

// Completed fills in, from the list, what the user left out when adding a machine again.
func Completed(dir home.Dir, machine Machine) Machine {
	known, _ := Find(dir, machine.Name) // A new machine has nothing to take over.
	machine.Program = cmp.Or(machine.Program, known.Program)
	if len(machine.Command) == 0 {
		machine.Command = known.Command
	}
	return machine
}

// store adds a machine, or replaces the one of that name.
func store(dir home.Dir, machine Machine) error {
	// The token is what makes the folder a home that uninstall will empty.
	if _, err := dir.EnsureToken(); err != nil {
		return err
	}
	return listFile(dir).Update(func(stored *list) error {
		if i := stored.index(machine.Name); i >= 0 {
			stored.Machines[i] = machine
		} else {
			stored.Machines = append(stored.Machines, machine)
		}
		return nil
	})
}

// Forget takes a machine off the list, and leaves the machine as it is. A running monitor then ends its link.
func Forget(dir home.Dir, name string) error {
	return listFile(dir).Update(func(stored *list) error {
		i := stored.index(name)
		if i < 0 {
			return ErrNoMachine
		}
		stored.Machines = slices.Delete(stored.Machines, i, i+1)
		return nil
	})
}

// storeStop records a stop, or with nil its end, so that a new monitor does not try a refused login again.
func storeStop(dir home.Dir, machine Machine, stop *Fault) error {
	// Looking first spares a write at each connection, and brings back no home that was removed.
	known, err := Find(dir, machine.Name)
	if errors.Is(err, ErrNoMachine) || err == nil && known.Stopped == nil && stop == nil {
		return nil
	}
	return listFile(dir).Update(func(stored *list) error {
		if i := slices.IndexFunc(stored.Machines, machine.isReachedLike); i >= 0 {
			stored.Machines[i].Stopped = stop
		}
		return nil
	})
}
