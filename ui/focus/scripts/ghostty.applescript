on run {theVerb, theOwner, theId, theTitle}
	set {fieldEnd, recordEnd, theList} to {character id 31, character id 30, ""}
	tell application id "com.mitchellh.ghostty"
		if theVerb is "raise" then
			focus (first terminal whose id is theId)
			activate
			return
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
