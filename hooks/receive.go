package hooks

import (
	"fmt"
	"io"

	"telltale/hooks/event"
)

const maxPayload = 64 << 20

func receive(agent event.Agent, input io.Reader) (event.Event, error) {
	payload, err := io.ReadAll(io.LimitReader(input, maxPayload+1))
	if err != nil {
		return event.Event{}, err
	}
	if len(payload) > maxPayload {
		_, _ = io.Copy(io.Discard, input) // Otherwise the agent would see a broken pipe.
		return event.Event{}, fmt.Errorf("the payload is over %d MiB", maxPayload>>20)
	}
	return agent.Decode(payload, "")
}
