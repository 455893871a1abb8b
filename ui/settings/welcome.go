package settings

// welcomeScreen is the first of the first run's two screens.
func (w *Window) welcomeScreen() screen {
	return screen{
		icon:  "app",
		title: "Welcome to Telltale",
		lead:  "Its panel shows which coding agent needs you, which is done, and whether “done” is true.",
		sections: []section{
			lampsSection("What the lamps mean", 2),
			{columns: 2, rows: []row{
				{title: "Click a session", lines: []line{soft("Its window or tab comes to the front.")}},
				{title: "Rest the pointer on it", lines: []line{soft("A card gives the details and the evidence.")}},
			}},
		},
		answers: []button{{label: "Continue", primary: true, do: func() { w.openDialog(w.setUpScreen) }}},
	}
}

func (w *Window) setUpScreen() screen {
	return screen{
		icon:  "app",
		title: "Set Telltale up",
		lead:  "All of this is optional, and is in Settings too. Nothing is installed until you have seen what it does.",
		sections: []section{
			w.hooksSection(),
			{heading: "On this computer", rows: []row{w.alertsRow(), w.hotKeyRow(), w.loginRow()}},
			w.permissionsSection(),
		},
		answers: []button{{label: "Back", do: w.closeDialog}, {label: "Done", primary: true, do: w.close}},
	}
}
