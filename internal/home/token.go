package home

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"

	"github.com/google/renameio/v2"
)

const tokenFile = "token"

// Token reads the secret that proves a request comes from this user.
func (d Dir) Token() (string, error) {
	token, err := os.ReadFile(d.Path(tokenFile))
	return strings.TrimSpace(string(token)), err
}

// EnsureToken returns the token, after making a new one if there is none or others could read it.
func (d Dir) EnsureToken() (string, error) {
	if info, err := os.Stat(d.Path(tokenFile)); err == nil && info.Mode().Perm()&0o077 == 0 {
		if token, err := d.Token(); err == nil && token != "" {
			return token, nil
		}
	}
	if err := d.Create(); err != nil {
		return "", err
	}
	token := rand.Text()
	err := renameio.WriteFile(d.Path(tokenFile), []byte(token+"\n"), 0o600,
		renameio.WithTempDir(string(d)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return "", fmt.Errorf("cannot write the token: %w", err)
	}
	return token, nil
}
