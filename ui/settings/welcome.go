package settings

// welcomeScreen is the first of the first run's two screens.
func (w *Window) welcomeScreen() screen {
	return screen{
		icon:  "app",
		title: "Welcome to Telltale",
		lead: "The panel already follows your coding agents. " +
			"It shows who needs you, who is done, and whether “done” is true.",
		sections: []section{lampsSection("What the lamps mean")},
		answers:  []button{{label: "Continue", primary: true, do: func() { w.openDialog(w.setUpScreen) }}},
	}
}

func (w *Window) setUpScreen() screen {
	return screen{
		icon:  "app",
		title: "Set Telltale up",
		lead:  "All of this is optional, and is in Settings too. Nothing is installed until you have seen what it does.",
		sections: []section{
			w.hooksSection(),
			{heading: "On this computer", rows: append([]row{w.alertsRow(), w.hotKeyRow(), w.loginRow()}, w.permissionRows()...)},
		},
		answers: []button{{label: "Back", do: w.closeDialog}, {label: "Done", primary: true, do: w.close}},
	}
}
