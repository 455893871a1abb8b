package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"telltale/sessions"
)

// Decode reads the JSON of a report that was made on another machine, and trusts none of it.
// Behind is what must be added to that machine's times.
func Decode(document []byte, id sessions.ID, agentTitle string, behind time.Duration) (*Report, error) {
	r := &Report{found: map[Code]bool{}}
	if err := json.Unmarshal(document, r); err != nil {
		return nil, fmt.Errorf("the report is damaged: %w", err)
	}
	if r.Schema != schema {
		return nil, errors.New("the report is of a kind that this Telltale does not know; upgrade it")
	}
	if !clean(reflect.ValueOf(r), behind) {
		return nil, errors.New("the report is damaged: one of its lists has an empty entry")
	}
	r.Session, r.Agent, r.AgentTitle = id, id.Agent(), agentTitle
	r.logIncomplete = len(r.Unread) > 0
	for _, finding := range r.Findings {
		r.found[finding.Code] = true
	}

	commands := map[int]*Command{}
	for _, command := range r.Commands {
		commands[command.Number] = command
		for i := range command.Runs {
			command.Runs[i].In = command
		}
	}
	for _, claim := range slices.Concat(r.Claims, r.Unclaimed) {
		for i, run := range claim.Runs {
			claim.Runs[i].In = commands[run.Number]
			if claim.Runs[i].In == nil {
				return nil, errors.New("the report is damaged: it cites a command that it does not list")
			}
		}
	}
	return r, nil
}

// clean masks every text below a value and moves every time, so that no new field can be forgotten.
// It reports whether the lists are free of nulls.
func clean(value reflect.Value, behind time.Duration) bool {
	switch {
	case !value.CanInterface():
	case value.Type() == reflect.TypeFor[time.Time]():
		if at := value.Interface().(time.Time); !at.IsZero() {
			value.Set(reflect.ValueOf(at.Add(behind)))
		}
	case value.Kind() == reflect.String:
		value.SetString(mask{}.text(value.String()))
	case value.Kind() == reflect.Pointer && !value.IsNil():
		return clean(value.Elem(), behind)
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			if !clean(field, behind) {
				return false
			}
		}
	case value.Kind() == reflect.Slice:
		for _, item := range value.Seq2() {
			isNull := item.Kind() == reflect.Pointer && item.IsNil()
			if isNull || !clean(item, behind) {
				return false
			}
		}
	}
	return true
}
