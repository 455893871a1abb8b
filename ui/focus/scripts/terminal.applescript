on run {theVerb, theOwner, theId, theTitle}
	set {fieldEnd, recordEnd, theList} to {character id 31, character id 30, ""}
	tell application id "com.apple.Terminal"
		repeat with windowId in (get id of every window)
			set theTabs to {}
			try -- The settings window has no tabs.
				set theWindow to window id (contents of windowId)
				set theTabs to every tab of theWindow
			end try
			repeat with theTab in theTabs
				set theDevice to tty of theTab
				if theVerb is "list" then
					set theList to theList & theDevice & fieldEnd & theDevice & fieldEnd & (custom title of theTab) & recordEnd
				else if theDevice is theId then
					set miniaturized of theWindow to false
					set selected of theTab to true
					set index of theWindow to 1
					try -- Some versions ignore the index, and others may refuse this.
						set frontmost of theWindow to true
					end try
					activate
					repeat 20 times -- A change of Space takes a moment.
						try
							if tty of selected tab of front window is theId then return
						end try
						delay 0.05
					end repeat
					error "Terminal kept another window in front."
				end if
			end repeat
		end repeat
	end tell
	if theVerb is "raise" then error "The tab has closed."
	return theList
end run
