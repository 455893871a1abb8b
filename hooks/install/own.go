package install

import (
	"bytes"
	"errors"

	"telltale/hooks/event"
)

// OwnFile is the Format of a file that is wholly Telltale's, such as a plugin.
type OwnFile struct {
	// Text is the whole file.
	Text func(Command) string
	// Mark is a text that every release's file has, by which it is told from someone else's of the same name.
	Mark string
	// Events are those that the file handles.
	Events []event.Name
}

// Entries implements Format.
func (o OwnFile) Entries(file []byte, _ Command) ([]Entry, error) {
	if !o.isOurs(file) {
		return nil, nil
	}
	var entries []Entry
	for _, name := range o.Events {
		entries = append(entries, Entry{Position: Position{Event: name}})
	}
	return entries, nil
}

// Add implements Format.
func (o OwnFile) Add(file []byte, hook Command) (Edit, error) {
	if len(bytes.TrimSpace(file)) > 0 && !o.isOurs(file) {
		return Edit{}, errors.New("it is not Telltale's file")
	}
	return Edit{File: []byte(o.Text(hook)), Defect: "it was edited, or is from another copy of Telltale"}, nil
}

// Remove implements Format.
func (o OwnFile) Remove(file []byte, _ Command) (Edit, error) {
	if !o.isOurs(file) {
		return Edit{File: file}, nil
	}
	return Edit{Bare: true}, nil
}

// Masked implements Format.
func (OwnFile) Masked(file []byte) string { return string(file) }

func (o OwnFile) isOurs(file []byte) bool { return bytes.Contains(file, []byte(o.Mark)) }
