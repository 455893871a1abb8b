package home

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"

	"telltale/internal/fsutil"
)

const (
	tokenFile = "token"
	maxToken  = 4 << 10
)

// Token reads the secret that proves a request comes from this user.
func (d Dir) Token() (string, error) {
	token, err := fsutil.Read(d.Path(tokenFile), maxToken)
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
	_ = os.Remove(d.Path(tokenFile)) // A replaced file would pass on its mode.
	if err := WriteFile(d.Path(tokenFile), []byte(token+"\n")); err != nil {
		return "", fmt.Errorf("cannot write the token: %w", err)
	}
	return token, nil
}
