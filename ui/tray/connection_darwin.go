package tray

import "context"

// watchConnection has nothing to watch: the menu bar lasts as long as the app.
func watchConnection(context.Context, func(), func()) {}
