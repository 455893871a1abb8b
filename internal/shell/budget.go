package shell

import (
	"errors"
	"fmt"
	"time"
)

// The limits of Parse. Nothing else caps what it reads, so no part of a line is dropped without an error.
const (
	// MaxSize is the longest line, in bytes.
	MaxSize = 2 << 20
	// MaxSteps bounds the statements and words visited, with loops unrolled and functions called.
	MaxSteps = 20_000
	// maxDepth is how far blocks, substitutions and wrappers may nest.
	maxDepth = 64
	// maxBraces is how many opening braces one word may have.
	maxBraces = 64
	// maxExpanded bounds the bytes copied.
	maxExpanded = 8 * MaxSize
	// partCost is what one part of a word counts for against maxExpanded, even if it is empty.
	partCost = 32
)

// errLimit is wrapped by the error for a line that is too long, too deep, too intricate or too slow to read.
var errLimit = errors.New("past the parser's limit")

func tooLong() error       { return fmt.Errorf("%w of %d MiB", errLimit, MaxSize>>20) }
func tooDeep() error       { return fmt.Errorf("%w of %d levels of nesting", errLimit, maxDepth) }
func tooIntricate() error  { return fmt.Errorf("%w of %d statements and words", errLimit, MaxSteps) }
func tooMuchText() error   { return fmt.Errorf("%w of %d MiB once expanded", errLimit, maxExpanded>>20) }
func tooManyBraces() error { return fmt.Errorf("%w of %d braces in a word", errLimit, maxBraces) }
func tooSlow() error       { return fmt.Errorf("%w of time", errLimit) }

// budget counts the work done on one line, and keeps the first error.
type budget struct {
	steps    int
	expanded int
	// deadline is zero where there is none.
	deadline time.Time
	err      error
}

// spend charges work to the budget, and reports whether to go on.
func (b *budget) spend(steps, bytes int) bool {
	b.steps += steps
	b.expanded += bytes
	var exceeded func() error
	switch {
	case b.steps > MaxSteps:
		exceeded = tooIntricate
	case b.expanded > maxExpanded:
		exceeded = tooMuchText
	case !b.deadline.IsZero() && time.Now().After(b.deadline):
		exceeded = tooSlow
	default:
		return true
	}
	if b.err == nil {
		b.err = exceeded()
	}
	return false
}

func (b *budget) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}
