package doctor

import (
	"telltale/hooks/guard"
	"telltale/internal/home"
)

// CheckSetting says why a setting cannot take a value as a person typed it, if it cannot.
func CheckSetting(key home.Key, value string) error {
	var trial home.Settings
	if err := key.Set(&trial, value); err != nil {
		return err
	}
	return guard.CheckIDs(trial.GuardAllow)
}
