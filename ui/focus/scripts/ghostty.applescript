on run {theVerb, theOwner, theId, theTitle}
	set {fieldEnd, recordEnd, theList} to {character id 31, character id 30, ""}
	tell application id "com.mitchellh.ghostty"
		if theVerb is "raise" then
			focus (first terminal whose id is theId)
			activate
			-- Ghostty has no term to restore a minimised window, so see whether it came. The quick terminal is in no window.
			set inWindow to false
			repeat with theWindow in (get every window)
				if (get id of every terminal of theWindow) contains theId then set inWindow to true
			end repeat
			if not inWindow then return
			repeat 20 times
				try
					if id of focused terminal of selected tab of front window is theId then return
				end try
				delay 0.05
			end repeat
			error "Ghostty kept another window in front. This one may be minimised."
		end if
		repeat with theTerminal in (get every terminal)
			set theDevice to ""
			try -- Ghostty 1.3 has no such property.
				set theDevice to tty of theTerminal
			end try
			set theList to theList & (id of theTerminal) & fieldEnd & theDevice & fieldEnd & (name of theTerminal) & recordEnd
		end repeat
	end tell
	return theList
end run
