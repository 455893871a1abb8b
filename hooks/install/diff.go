package install

import (
	"github.com/aymanbagabas/go-udiff"
	"github.com/tailscale/hujson"

	"telltale/internal/secrets"
	"telltale/internal/textutil"
)

// Diff shows the change as a unified diff that is safe to display: secrets are masked, and control characters gone.
func (c *Change) Diff() string {
	return udiff.Unified(c.before.label(c.Target), c.after.label(c.Target), c.before.masked(), c.after.masked())
}

func (c content) label(target Target) string {
	if !c.exists {
		return "/dev/null"
	}
	return target.String()
}

func (c content) masked() string {
	d, err := c.parse()
	if err != nil || len(c.raw) == 0 {
		return ""
	}
	// These hold credentials of every shape, so no pattern is trusted to find them.
	for value := range d.root.All() {
		for _, key := range []string{"env", "headers"} {
			variables := members(member(value, key))
			for n := range variables {
				variables[n].Value.Value = hujson.String("***")
			}
		}
	}
	return textutil.Printable(secrets.Mask(string(d.root.Pack())))
}
