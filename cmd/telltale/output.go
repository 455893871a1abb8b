package main

import (
	"encoding/json"
	"io"
)

// printJSON writes one document on one line.
func printJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
